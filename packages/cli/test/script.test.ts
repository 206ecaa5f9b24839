// biome-ignore-all lint/suspicious/noTemplateCurlyInString: shell variables look the same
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

const filesIn = (cwd) => [textOf(cwd, "topology.sh"), textOf(cwd, "dfs.hosts")];
const third = "192.0.2.3 dn3.example /d1/r2\n";

/** Deploys three hosts, then runs again on an edited table. */
async function afterEdit(table, flags = "") {
  const { cwd } = await topo(WRITE, { files: { racks: racks + third } });
  const before = filesIn(cwd);
  writeFileSync(join(cwd, "racks"), table);
  return { before, ...(await topo(`${WRITE} ${flags}`.trim(), { cwd })) };
}

it.each([
  ["a deleted row", racks, ""],
  [
    "a blank address cell",
    "ip,host,rack\n192.0.2.1,dn1,/d1/r1\n192.0.2.2,dn2,/d1/r2\n,dn3,/d1/r2\n",
    "",
  ],
  ["a changed address", racks + third.replace(".3 ", ".33 "), ""],
  ["rows replaced by a CIDR row", "192.0.2.0/24 /d1/r1\n", ""],
  ["--force", racks, "--force"],
  ["--remove of another host", "192.0.2.1 dn1 /d1/r1\n", "--remove dn2"],
  ["--remove of a rack with a shorter name", racks, "--remove /d1/r"],
])("lets no DataNode leave dfs.hosts by %s", async (_, table, flags) => {
  const { cwd, before, exit, stdout, stderr } = await afterEdit(table, flags);
  expect({ exit, stdout }).toEqual({ exit: 2, stdout: "" });
  expect(stderr).toContain("192.0.2.3 (dn3.example in /d1/r2)");
  expect(stderr).toMatch(/decommission it first, then name it with --remove/);
  expect(filesIn(cwd)).toEqual(before);
});

it.each(["dn2 DN3", "192.0.2.2,dn3.example:9866", "/d1/r2", "/d1/r2/dn2 --remove 192.0.2.3"])(
  "removes the hosts of --remove %s",
  async (names) => {
    const { cwd, stdout, stderr } = await afterEdit("192.0.2.1 dn1 /d1/r1\n", `--remove ${names}`);
    expect(stderr).toBe("");
    expect(stdout).toContain("Removed: 192.0.2.2, 192.0.2.3.");
    expect(stdout).not.toContain("Restart");
    expect(admittedIn(cwd)).toEqual(["192.0.2.1"]);
  },
);

it.each([
  [racks + third, "--remove dn3", "still admits 192.0.2.3"],
  ["192.0.2.0/24 /d1/r1\n", "--remove /d1", "left empty"],
])("refuses a removal that would not do what it says", async (table, flags, cause) => {
  const { cwd, before, stderr } = await afterEdit(table, flags);
  expect(stderr).toContain(cause);
  expect(filesIn(cwd)).toEqual(before);
});

it("replaces a hand-kept dfs.hosts only with --force, and drops only whom --remove names", async () => {
  const kept = "dn1\n192.0.2.2:9866\n192.0.2.7\nold.example\n";
  const cwd = folderWith({ racks, "dfs.hosts": kept });
  expect((await topo(WRITE, { cwd })).stderr).toContain("--force");
  expect((await topo(`${WRITE} --force`, { cwd })).stderr).toContain(": 192.0.2.7, old.example. ");
  expect(readdirSync(cwd).sort()).toEqual(["dfs.hosts", "racks"]);
  expect(textOf(cwd, "dfs.hosts")).toBe(kept);
  await topo(`${WRITE} --force --remove 192.0.2.7 old`, { cwd });
  expect(admittedIn(cwd)).toEqual(["192.0.2.1", "192.0.2.2"]);
});

it.each([
  [`${racks}10.0.0.0/8 /d1/r3\n`, "CIDR"],
  ["10.0.0.0/8 /d1/r3\n", "CIDR"],
  [`${racks}dn3 /d1/r3\n`, "No address is known for dn3"],
])("writes the script alone for %j, and says why", async (table, cause) => {
  const { cwd, exit, stdout, stderr } = await topo(WRITE, { files: { racks: table } });
  expect(exit).toBe(0);
  expect(readdirSync(cwd).sort()).toEqual(["racks", "topology.sh"]);
  expect(stdout).toContain("net.topology.script.file.name");
  expect(stdout).not.toContain("dfs.hosts");
  expect(stderr).toContain(cause);
});

it("does not take one short name for two hosts of a hand-kept dfs.hosts", async () => {
  const files = { racks, "dfs.hosts": "dn1.east.example\ndn2.east.example\ndn2.west.example\n" };
  const { exit, stderr } = await topo(`${WRITE} --force`, { files });
  expect(exit).toBe(2);
  expect(stderr).toMatch(/2 hosts would leave this file: dn2.east.example .*, dn2.west.example/);
});

it("asks for a restart and a repair when a host's rack changes", async () => {
  const { stdout } = await afterEdit(racks + third.replace("r2", "r7"));
  expect(stdout).toMatch(
    /dn3.example from \/d1\/r2 to \/d1\/r7.*Restart each NameNode.*topo repair/s,
  );
  expect(stdout).not.toContain("-refreshNodes");
});

it.each([
  ["10.0.0.0/8 /d1/r4\n", "10.0.0.0/8"],
  ["10.0.0.0/8 /d1/r3\n10.1.0.0/16 /d1/r4\n", "10.1.0.0/16"],
  ["10.0.0.0/8 /d1/r3\n10.0.1.9 dn9 /d1/r4\n", "dn9"],
])("sees that %j moves hosts out of a CIDR row", async (table, name) => {
  const { cwd } = await topo(WRITE, { files: { racks: `${racks}10.0.0.0/8 /d1/r3\n` } });
  writeFileSync(join(cwd, "racks"), racks + table);
  const { changes } = JSON.parse((await topo(`${WRITE} --json`, { cwd })).stdout);
  expect(changes.moved).toEqual([{ name, from: "/d1/r3", to: "/d1/r4" }]);
});

it("gives the changes and the warnings as JSON", async () => {
  const table = "192.0.2.1 dn1 /d1/r9\n192.0.2.2 dn2 /d1/r2\n192.0.2.4 dn4 /d1/r2\ndn5 /d1/r2\n";
  expect(JSON.parse((await afterEdit(table, "--json --remove dn3")).stdout)).toMatchObject({
    changes: {
      added: ["192.0.2.4"],
      removed: ["192.0.2.3"],
      moved: [{ name: "dn1", from: "/d1/r1", to: "/d1/r9" }],
    },
    warnings: [{ code: "not-admitted", line: 4, fix: expect.stringContaining("--lookup") }],
  });
});

it("takes the racks from another script, unless that does not know a DataNode", async () => {
  const old =
    '#!/bin/sh\nfor h; do case $h in *.9) echo /default/rack ;; *) echo "/d/r${h##*.}" ;; esac; done\n';
  const cwd = folderWith({ "old.sh": old, two: "192.0.2.1\n192.0.2.2\n", stranger: "192.0.2.9\n" });
  const write = (hosts) =>
    topo(`script --script old.sh --hosts ${hosts} --out topology.sh`, { cwd });
  expect(await write("stranger")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("192.0.2.9"),
  });
  await write("two");
  expect(ask(cwd, "192.0.2.2")).toBe("/d/r2\n");
  expect(admittedIn(cwd)).toEqual(["192.0.2.1", "192.0.2.2"]);
});

it.each([
  ["script --table racks", "--out FILE"],
  ["script --table racks --out ./racks", "already an input"],
  ["script --table racks --out dfs.hosts", "already an input or output"],
  ["script --table racks --out .", "not a regular file"],
  ["script --table racks --out absent/topology.sh", "Cannot write"],
  ["script --table racks --out racks/topology.sh", "Cannot write"],
  ["script --table - --out topology.sh --watch", "--watch needs"],
  ["script --table racks --out topology.sh --watch --remove dn1", "never removes"],
  ["script --table racks --out topology.sh --include-file -", "can be -"],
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

  writeFileSync(join(cwd, "racks"), racks);
  await hears("would leave this file: 192.0.2.3");
  expect(admittedIn(cwd)).toContain("192.0.2.3");

  stop.abort();
  expect((await running).exit).toBe(0);
});
