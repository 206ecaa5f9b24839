// Names go with --no-lookup here, so that no test asks DNS; interop/test/dns.test.ts covers that.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { folderWith, topo } from "./run-topo";
import { scriptSite, siteXml, tableSite } from "./site-xml";

const bin = fileURLToPath(new URL("../bin/topo.cjs", import.meta.url));
const racks = "192.0.2.1 dn1 /d1/r1\n192.0.2.2 dn2 /d1/r2\n";
const script = `#!/bin/sh
for host do case $host in *1) echo /d1/r$#;; *) echo /default-rack;; esac; done
`;
const files = { racks, "racks.sh": script };

describe("with a table", () => {
  it("marks and reports each use of the fallback", async () => {
    const { stdout, stderr, exit } = await topo("resolve --table racks --json dn9 dn1", { files });
    expect(JSON.parse(stdout).hosts).toEqual([
      { name: "dn9", location: "/default-dc/default-rack", fallback: true },
      { name: "dn1", location: "/d1/r1", fallback: false },
    ]);
    expect(stderr).toMatch(/^warning: .* dn9, .* \/default-dc\/default-rack\.\n$/);
    expect(exit).toBe(0);
  });

  it("takes a stated default, and more hosts from standard input", async () => {
    const args = "resolve --table racks --default /d1/spare dn2 --hosts -";
    expect((await topo(args, { files, stdin: "dn9\ndn1\n" })).stdout).toBe(
      "/d1/r2\n/d1/spare\n/d1/r1\n",
    );
  });

  it("loads no code for processes, DNS, watching or XML", () => {
    const list = `process.on("exit", () => {
      const sources = Object.keys(require.cache).map((file) => require("fs").readFileSync(file));
      require("fs").writeFileSync("loaded", sources.slice(1).join(""));
    });`;
    const cwd = folderWith({ racks, "list.cjs": list });
    const args = ["-r", "./list.cjs", bin, ..."resolve --table racks dn1".split(" ")];
    execFileSync(process.execPath, args, { cwd });
    const loaded = readFileSync(join(cwd, "loaded"), "utf8");
    expect(loaded).toContain("No single row of");
    expect(loaded.match(/child_process|node:dns|settledChanges|XmlElement/)?.[0]).toBeUndefined();
  });

  it("only warns of mixed depth", async () => {
    const result = await topo("resolve --table - dn3", { stdin: `${racks}dn3 /r3\n` });
    expect(result).toMatchObject({
      exit: 0,
      stdout: "/r3\n",
      stderr: expect.stringContaining("stdin:3"),
    });
  });
});

describe("with a script", () => {
  it("runs a file in this folder, in batches, and deepens its default", async () => {
    const args = "resolve --script racks.sh --no-lookup --batch-size 2 dn1 dn9 192.0.2.1";
    const { stdout, stderr } = await topo(args, { files });
    expect(stdout).toBe("/d1/r2\n/default-dc/default-rack\n/d1/r1\n");
    expect(stderr).toContain("dn9");
  });

  it("ends it when topo itself is interrupted", async () => {
    const cwd = folderWith({ "slow.sh": "#!/bin/sh\nexec 3> pipe\nkill -INT $PPID\nsleep 600\n" });
    execFileSync("mkfifo", ["pipe"], { cwd });
    const args = [bin, ..."resolve --script slow.sh --timeout 600 192.0.2.1".split(" ")];
    const exit = once(spawn(process.execPath, args, { cwd }), "exit");
    // The pipe ends only when every process that holds it open has ended.
    expect(await readFile(join(cwd, "pipe"), "utf8")).toBe("");
    expect(await exit).toEqual([null, "SIGINT"]);
  });

  it("stops it at --timeout", async () => {
    const slow = { "slow.sh": "#!/bin/sh\n/bin/sleep 600\n" };
    const { stderr } = await topo("resolve --script slow.sh --timeout 0.1 192.0.2.1", {
      files: slow,
    });
    expect(stderr).toContain("./slow.sh: It gave no answer in 0.1 s");
  });
});

describe("with a configuration", () => {
  const resolveWith = (site, args, more) =>
    topo(`resolve --conf . --no-lookup ${args}`, {
      files: { ...files, "core-site.xml": site, ...more },
    });

  it("warns where Hadoop's own table reader would answer otherwise, and only there", async () => {
    const more = { racks: "192.0.2.1 dn1 /d1/r1\n192.0.2.2 /d1/r2/\n192.0.2.3 d1/r3\n" };
    const { stdout, stderr } = await resolveWith(tableSite, "192.0.2.1 192.0.2.2 192.0.2.3", more);
    expect(stdout).toBe("/d1/r1\n/d1/r2\n/d1/r3\n");
    expect(stderr.match(/Hadoop itself.*/g)).toEqual([
      "Hadoop itself would answer /default-rack for 192.0.2.1, not /d1/r1.",
      "Hadoop itself would answer d1/r3 for 192.0.2.3, not /d1/r3.",
    ]);
  });

  it("warns that Hadoop would take a script's shallow default", async () => {
    const { stderr } = await resolveWith(scriptSite, "192.0.2.1 192.0.2.9");
    expect(stderr.match(/Hadoop itself.*/g)).toEqual([
      "Hadoop itself would answer /default-rack for 192.0.2.9, not /default-dc/default-rack.",
    ]);
  });

  it("answers the default rack when no mapping is set, and says why", async () => {
    const { stdout, stderr } = await resolveWith(siteXml({}), "dn1");
    expect(stdout).toBe("/default-rack\n");
    expect(stderr).toContain("net.topology.script.file.name is not set");
  });
});

it("reads a naming template", async () => {
  const args =
    "resolve --dns-template {host}.{cage}.{site} --dns-location /{site}/{cage} dn1.c7.ams";
  expect((await topo(args)).stdout).toBe("/ams/c7\n");
});

it.each([
  ["resolve dn1", "Name a source"],
  ["resolve --table racks", "needs HOST"],
  ["resolve --table racks --script racks.sh dn1", "not both --table and --script"],
  ["resolve --table racks --strict dn1 dn9", "fits dn9"],
  ["resolve --table absent dn1", "absent: Cannot read"],
  ["resolve --script racks.sh --timeout soon 192.0.2.1", "--timeout takes"],
  ["resolve --conf . dn1", "no core-site.xml"],
  ["resolve --dns-txt _rack dn1", "needs {host}"],
])("refuses %s", async (args, cause) => {
  const result = await topo(args, { files });
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining(cause) });
});
