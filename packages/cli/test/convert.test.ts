import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, topo } from "./run-topo";
import { scriptSite, tableSite } from "./site-xml";

const files = { t: "192.0.2.1 n01 /east/r1\n192.0.2.2 n02 /east/r1\n", bad: "n01\n", out: "old" };

it("prints the other format and warns of what it lacks", async () => {
  expect(await topo("convert --table t --to slurm", { files })).toMatchObject({
    exit: 0,
    stdout:
      "SwitchName=east-r1 Nodes=n[01-02]\nSwitchName=east Switches=east-r1\nSwitchName=root Switches=east\n",
    stderr: "warning: The slurm format cannot hold addresses; left out for n01, n02.\n",
  });
});

it("replaces a file, but not from a broken table", async () => {
  const outputOf = async (table) => {
    const { cwd, exit } = await topo(`convert --table ${table} --to table --out out`, { files });
    return [exit, readFileSync(join(cwd, "out"), "utf8")];
  };
  expect([await outputOf("t"), await outputOf("bad")]).toEqual([
    [0, files.t],
    [2, "old"],
  ]);
});

it.each(["./t", "link"])("does not write %s over the table that it reads", async (out) => {
  const cwd = folderWith(files);
  symlinkSync("t", join(cwd, "link"));
  const { exit, stderr } = await topo(`convert --table t --to workers --out ${out}`, { cwd });
  expect([exit, readFileSync(join(cwd, "t"), "utf8")]).toEqual([2, files.t]);
  expect(stderr).toContain("already an input");
});

it.each([
  ["convert --conf conf --to table --out racks", tableSite],
  ["convert --conf conf --hosts workers --no-lookup --to table --out racks.sh", scriptSite],
  ["convert --conf conf --no-lookup --to table --out conf/workers", scriptSite],
  ["audit fsck --conf conf --format prometheus --out racks", tableSite],
  ["audit fsck --conf conf --max-age never --format prometheus --out racks.sh", scriptSite],
  ["convert --table racks --hosts workers --to table --out workers", ""],
  ["repair fsck --script racks.sh --out racks.sh", ""],
  ["repair --bootstrap-server 127.0.0.1:0 --command-config workers --out workers", ""],
])("%s keeps the file that it reads", async (line, site) => {
  const own = { racks: files.t, "racks.sh": "#!/bin/sh\necho /r1", workers: "192.0.2.1\n" };
  own["conf/workers"] = own.workers;
  const { cwd, stderr } = await topo(line, { files: { ...own, "conf/core-site.xml": site } });
  const out = line.split(" ").at(-1);
  expect(stderr).toContain("already an input");
  expect(readFileSync(join(cwd, out), "utf8")).toBe(own[out]);
});

it("does not let a failed export empty a file", async () => {
  const { cwd, exit } = await topo("convert --table - --to table --out out", { files });
  expect([exit, readFileSync(join(cwd, "out"), "utf8")]).toEqual([2, "old"]);
});

it("passes on the flags that say how to read", async () => {
  const stdin = "Asset;Hall;Cab;Kind\nn01;h;1;a\nn02;h;2;b\nn03;h;3;c\n";
  const flags = "--column name=Asset --levels Hall,Cab --where Kind=a --where Kind=c";
  expect((await topo(`convert --table - --to table ${flags}`, { stdin })).stdout).toBe(
    "n01 /h/1\nn03 /h/3\n",
  );
});

it.each(["", " --to yaml", " --to kubernetes --labels one"])(
  "refuses convert --table t%s",
  async (flags) => {
    expect(await topo(`convert --table t${flags}`, { files })).toMatchObject({
      exit: 2,
      stdout: "",
    });
  },
);
