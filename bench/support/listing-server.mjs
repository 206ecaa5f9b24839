// `listing-server.mjs LISTING` plays a NameNode's web port on loopback, and prints its address.
import { createReadStream } from "node:fs";
import { createServer } from "node:http";

const status = {
  State: "active",
  HostAndPort: "127.0.0.1:8020",
  BlockPoolId: "BP-1",
  Safemode: "",
};
const lists = { LiveNodes: "{}", DeadNodes: "{}", NameJournalStatus: "[]" };
const beans = [{ ...status, ...lists, SnapshottableDirectories: [] }];
const server = createServer(({ url }, response) => {
  if (url?.startsWith("/fsck")) createReadStream(process.argv[2]).pipe(response);
  else response.end(JSON.stringify({ beans, properties: [] }));
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${Object(server.address()).port}`));
