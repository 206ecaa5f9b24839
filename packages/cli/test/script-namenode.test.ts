import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { topo } from "./run-topo";

const node = (host, adminState) => ({ xferaddr: `${host}:9866`, lastContact: 0, adminState });
const BEAN = {
  State: "active",
  HostAndPort: "nn:8020",
  BlockPoolId: "BP-1",
  Safemode: "",
  NameJournalStatus: "[]",
  SnapshottableDirectories: [],
  LiveNodes: JSON.stringify({
    "dn1:9866": node("192.0.2.1", "In Service"),
    "dn2:9866": node("192.0.2.2", "Decommissioned"),
  }),
  DeadNodes: "{}",
};

test.for([
  ["is well", { properties: [], beans: [BEAN] }, 0, /from its web port/],
  ["hides the other name services", { beans: [BEAN] }, 2, /\/conf could not be read/],
  ["is in safe mode", { properties: [], beans: [{ ...BEAN, Safemode: "ON" }] }, 2, /safe mode/],
])("script --remove, by the word of a NameNode that %s", async ([, page, exit, cause]) => {
  const server = createServer((_, response) => response.end(JSON.stringify(page)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const script = "script --table table --out topology.sh";
  const { cwd } = await topo(script, { files: { table: "192.0.2.1 /r1\n192.0.2.2 /r2\n" } });
  writeFileSync(join(cwd, "table"), "192.0.2.1 /r1\n");
  const live = `--namenode 127.0.0.1:${server.address().port}`;
  const result = await topo(`${script} --remove 192.0.2.2 ${live}`, { cwd });
  expect(result).toMatchObject({ exit, stderr: expect.stringMatching(cause) });
  expect(readFileSync(join(cwd, "dfs.hosts"), "utf8").includes("192.0.2.2")).toBe(exit !== 0);
});
