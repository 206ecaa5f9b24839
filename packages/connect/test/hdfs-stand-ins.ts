// NameNodes' web ports on loopback, for the states that a real one will not stage.
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { auditListing } from "@topo/audit";
import { onTestFinished } from "vitest";
import { openHdfs } from "../src/index";

export const FSCK = readFileSync(new URL("../../../examples/fsck.txt", import.meta.url), "utf8");
export const HOSTS = [...new Set(FSCK.match(/\/\w+\/rack\d\/[\d.]+:9866/g))].map((path) => ({
  xferaddr: path.split("/")[3],
  location: path.replace(/\/[^/]*$/, ""),
  lastContact: 0,
}));

export async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://host");
    requests.push(url);
    answer(url, response, request);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const address = `127.0.0.1:${server.address().port}`;
  return { address, url: `http://${address}`, requests, stop };
}

/** `before` sees each request first, and returns true if it has answered. */
export function nameNode({ pool = "BP-1", hosts = HOSTS, conf = {}, fsck, before, ...bean } = {}) {
  const LiveNodes = JSON.stringify(
    Object.fromEntries(hosts.map((host) => [host.name ?? host.xferaddr, host])),
  );
  const beans = [
    {
      State: "active",
      HostAndPort: "nn:8020",
      Safemode: "",
      BlockPoolId: pool,
      LiveNodes,
      DeadNodes: "{}",
      DecomNodes: "{}",
      ClusterId: "CID-1",
      FSState: "Operational",
      NameJournalStatus: "[]",
      SnapshottableDirectories: [],
      ...bean,
    },
  ];
  const properties = Object.entries(conf).map(([key, value]) => ({ key, value }));
  return serve((url, response, request) => {
    const { pathname } = url;
    if (before?.(url, response, request, beans[0])) return;
    if (pathname !== "/fsck") response.end(JSON.stringify({ beans, properties }));
    else if (fsck) fsck(response);
    else response.end(FSCK.replaceAll("BP-1", pool));
  });
}

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "topo-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  return folder;
}

export function confWith(settings) {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property name="${name}" value="${value}"/>`,
  );
  return folderWith({ "hdfs-site.xml": `<configuration>${properties.join("")}</configuration>` });
}

export const read = async (target, options) =>
  (await openHdfs([target].flat(), { env: { USER: "me" }, ...options })).read();

export async function audit(target, options) {
  const { listings, status } = await read(target, options);
  return auditListing(listings, { status });
}

export const codes = ({ doubts }) => doubts.map(({ code }) => code);
