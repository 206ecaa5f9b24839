import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { folderWith, topo } from "./run-topo";

const racks = "192.0.2.1 dn1 /d1/r1\n192.0.2.2 dn2 /d1/r2\n";
const WRITE = "script --table racks --out topology.sh";

const textOf = (cwd, file) => readFileSync(join(cwd, file), "utf8");
const admittedIn = (cwd) => textOf(cwd, "dfs.hosts").split("\n").slice(1, -1);
const ask = (cwd, ...hosts) => execFileSync(join(cwd, "topology.sh"), hosts, { encoding: "utf8" });

it("writes a script that runs and its include file, and prints the settings", async () => {
  const { cwd, stdout, stderr } = await topo(WRITE, { files: { racks } });
  expect(stderr).toBe("");
  expect(ask(cwd, "192.0.2.2", "dn1")).toBe("/d1/r2\n/d1/r1\n");
  expect(admittedIn(cwd)).toEqual(["192.0.2.1", "192.0.2.2"]);
  expect(stdout).toContain(
    `<name>net.topology.script.file.name</name>\n    <value>${cwd}/topology.sh<`,
  );
  expect(stdout).toContain(`<name>dfs.hosts</name>\n    <value>${cwd}/dfs.hosts<`);
  expect(stdout).toContain("hdfs dfsadmin -refreshNodes");
});

it("prints settings that are XML whatever the path holds", async () => {
  const cwd = folderWith({ racks, "a&<b/keep": "" });
  const { stdout } = await topo("script --table racks --out a&<b/topology.sh", { cwd });
  const properties = stdout.match(/<property>.*?<\/property>/gs).join("");
  writeFileSync(join(cwd, "core-site.xml"), `<configuration>${properties}</configuration>`);
  expect((await topo("resolve --conf . 192.0.2.1", { cwd })).stdout).toBe("/d1/r1\n");
});

it("admits only the hosts of --hosts", async () => {
  const { cwd, stdout } = await topo(`${WRITE} --hosts workers --json`, {
    files: { racks, workers: "dn2\n" },
  });
  expect(admittedIn(cwd)).toEqual(["192.0.2.2"]);
  expect(JSON.parse(stdout)).toMatchObject({ admitted: 1, includeFile: "dfs.hosts" });
});

it.each([
  [`${racks}192.0.2.3 dn3 /r3\n`, "racks:3"],
  [`${racks}192.0.2.3\n`, "racks:3"],
  ["dn1 /d1/r1\n", "--lookup"],
  ["", "no hosts"],
])("refuses %j and keeps the old files", async (table, cause) => {
  const { cwd } = await topo(WRITE, { files: { racks } });
  const before = [textOf(cwd, "topology.sh"), textOf(cwd, "dfs.hosts")];
  writeFileSync(join(cwd, "racks"), table);
  expect(await topo(WRITE, { cwd })).toMatchObject({
    exit: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
  expect([textOf(cwd, "topology.sh"), textOf(cwd, "dfs.hosts")]).toEqual(before);
});

it("replaces a hand-kept dfs.hosts only with --force, and says who drops out", async () => {
  const cwd = folderWith({ racks, "dfs.hosts": "192.0.2.1\n192.0.2.7\n" });
  expect((await topo(WRITE, { cwd })).stderr).toContain("--force");
  expect(readdirSync(cwd).sort()).toEqual(["dfs.hosts", "racks"]);
  expect((await topo(`${WRITE} --force`, { cwd })).stderr).toContain("no longer lists 192.0.2.7.");
});

it.each([
  ["script --table racks", "--out FILE"],
  ["script --table racks --out ./racks", "already an input"],
  ["script --table racks --out dfs.hosts", "already an input or output"],
  ["script --table racks --out .", "not a regular file"],
  ["script --table racks --out absent/topology.sh", "Cannot write"],
  ["script --table racks --out racks/topology.sh", "Cannot write"],
  ["script --table - --out topology.sh --watch", "--watch needs"],
])("refuses %s", async (args, cause) => {
  const result = await topo(args, { files: { racks } });
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining(cause) });
  expect(textOf(result.cwd, "racks")).toBe(racks);
});

it("with --watch, writes each good edit and reports each bad one", async () => {
  const cwd = folderWith({ racks });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  let said = "";
  const stderr = { write: (text) => (said += text) };
  const running = topo(`${WRITE} --watch`, { cwd, stderr, signal: stop.signal });
  const hears = (text) => vi.waitFor(() => expect(said).toContain(text), 60_000);
  await hears("Watching racks");

  writeFileSync(join(cwd, "racks"), "dn1 /d1/r9\n");
  await hears("The last good script stays");
  expect(ask(cwd, "dn1")).toBe("/d1/r1\n");

  writeFileSync(join(cwd, "racks"), `${racks}192.0.2.3 dn3 /d1/r3\n`);
  await hears("(3 addresses)");
  expect(ask(cwd, "192.0.2.3")).toBe("/d1/r3\n");
  expect(admittedIn(cwd)).toContain("192.0.2.3");

  stop.abort();
  expect((await running).exit).toBe(0);
});
