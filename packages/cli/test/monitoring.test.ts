import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fsckText } from "../../audit/test/support";
import { folderWith, topo } from "./run-topo";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const hadoop2 = (name) => read(`packages/audit/test/fixtures/hadoop2/${name}`);

const files = {
  healthy: hadoop2("healthy/fsck-racks.txt"),
  degraded: hadoop2("degraded/fsck-racks.txt"),
  "rack-down": hadoop2("rack-down/fsck-racks.txt"),
  "no-racks": hadoop2("healthy/fsck-racks.txt").replace(/\/dc1\/rack\d/g, "/default-rack"),
  cut: hadoop2("healthy/fsck-racks.txt").slice(0, -50),
  "old.json": read("packages/audit/test/fixtures/baselines/v0-degraded.json"),
  topics: read("examples/kafka-grown/topics.txt"),
  brokers: read("examples/kafka-grown/brokers.txt"),
};
const audit = (args, io) => topo(`audit ${args}`, { files, ...io });

describe("--format nagios", () => {
  test.each([
    ["healthy", 0, "OK - HEALTHY"],
    ["degraded", 1, "WARNING - AT RISK: 2 under-replicated, 37 mis-replicated"],
    ["no-racks", 1, "WARNING - UNVERIFIED"],
    ["healthy --fail /dc1/rack3 127.0.0.13", 1, "WARNING - HEALTHY"],
    ["degraded --baseline old.json", 0, "OK - AT RISK"],
    ["rack-down", 2, "CRITICAL - DATA MISSING: 41 missing"],
    ["rack-down --baseline old.json", 2, "CRITICAL"],
    ["cut", 3, "UNKNOWN - cut: The listing was cut short"],
    ["absent", 3, "UNKNOWN - absent: Cannot read it"],
    ["healthy --baseline old.json", 3, "UNKNOWN - old.json: The baseline is of another cluster"],
    ["healthy --tabel x", 3, "UNKNOWN - Unknown option '--tabel'"],
    ["healthy --json", 3, "UNKNOWN - Give --json or --format nagios"],
    ["healthy --out no/such/folder", 3, "UNKNOWN - no/such/folder: Cannot write it"],
    ["--all", 3, "UNKNOWN - topo audit needs LISTING"],
    ["a|b\nc", 3, "UNKNOWN - a\\x7cb\\x0ac"],
  ])("%j exits %i with one line", async (args, status, start) => {
    const { stdout, stderr, exit } = await audit(`${args} --format=nagios`);
    expect([exit, stderr]).toEqual([status, ""]);
    expect(stdout.slice(0, 5 + start.length)).toBe(`TOPO ${start}`);
    expect(stdout).toMatch(status < 3 ? /^[^|\n]+\|( \w+=\d+;\d*;\d*;0)+\n$/ : /^[^|\n]+\n$/);
  });

  test("stays short enough for NRPE, with its performance data whole", async () => {
    const path = `/${"é|".repeat(900)}`;
    const stdin = files.healthy.replace("path / ", `path ${path} `).replace("'/'", `'${path}'`);
    const { stdout } = await audit("- --format nagios", { stdin });
    expect(stdout).toMatch(/^[^|]+é[^|]+\| blocks=41;[^|]+\n$/);
    expect(Buffer.byteLength(stdout)).toBeLessThan(1024);
  });

  test("turns UNKNOWN, in its file too, when the listing is too old", async () => {
    const cwd = folderWith(files);
    const check = () =>
      audit("topics --brokers brokers --max-age 26 --format nagios --out status", { cwd });
    const status = () => readFileSync(join(cwd, "status"), "utf8");
    expect([(await check()).exit, status()]).toEqual([0, expect.stringMatching(/^TOPO OK/)]);
    const then = new Date(Date.now() - 27 * 3_600_000);
    utimesSync(join(cwd, "topics"), then, then);
    expect([(await check()).exit, status()]).toEqual([3, expect.stringMatching(/27 hours ago/)]);
  });
});

describe("--format prometheus", () => {
  test("has series for hosts only when asked", async () => {
    const { stdout, exit } = await audit("degraded --format prometheus --cluster east");
    expect(exit).toBe(1);
    expect(stdout).toContain(
      '\ntopo_audit_mis_replicated_blocks{system="hdfs",cluster="east"} 37\n',
    );
    expect(stdout).not.toContain("127.0.0.1");
    const all = await audit("topics --brokers brokers --format prometheus --all");
    expect(all.stdout).toMatch(/^topo_audit_host_leaders\{system="kafka",host="1",.*\} 30$/m);
    expect(all.stdout).not.toContain("_bytes");
  });
});

describe("--baseline", () => {
  test.each([
    ["degraded", 0, "No change since the baseline"],
    ["rack-down", 1, "worse  missing 0 → 41"],
    ["degraded --fail /dc1/rack1", 1, "NO, that loses"],
    ["rack-down --format html", 1, "missing 0 → 41"],
    ["rack-down --format prometheus", 1, 'topo_audit_worse_than_baseline{system="hdfs"} 1'],
  ])("with %s exits %i", async (args, status, text) => {
    const { stdout, exit } = await audit(`${args} --baseline old.json`);
    expect([exit, stdout]).toEqual([status, expect.stringContaining(text)]);
  });

  describe("as tonight's output too", () => {
    const night = (listing, cwd) =>
      audit(`${listing} --baseline last.json --json --out last.json`, { cwd });

    test("must be JSON", async () => {
      expect((await audit("degraded --baseline old.json --out old.json")).exit).toBe(2);
    });

    test("is first written by a healthy night", async () => {
      const cwd = folderWith(files);
      const first = await night("degraded", cwd);
      expect([first.exit, first.stderr]).toEqual([1, expect.stringContaining("was not written")]);
      expect(readdirSync(cwd)).not.toContain("last.json");
      expect((await night("healthy", cwd)).exit).toBe(0);
      expect((await night("healthy", cwd)).exit).toBe(0);
      expect(JSON.parse(readFileSync(join(cwd, "last.json"), "utf8")).baseline.worse).toBe(false);
    });

    test("reports a lasting fault every night, until it is mended", async () => {
      const cwd = folderWith({ ...files, "last.json": files["old.json"] });
      for (const _ of [1, 2]) {
        const { exit, stdout } = await night("rack-down", cwd);
        expect([exit, stdout]).toEqual([1, expect.stringContaining("missing 0 → 41")]);
      }
      expect((await night("degraded", cwd)).exit).toBe(0);
      expect(JSON.parse(readFileSync(join(cwd, "last.json"), "utf8")).version).toBe(1);
    });
  });

  test("may have been saved by PowerShell, as UTF-16", async () => {
    const stdin = Buffer.from(`\uFEFF${files["old.json"].replaceAll("\n", "\r\n")}`, "utf16le");
    expect((await audit("degraded --baseline -", { stdin })).exit).toBe(0);
  });
});

describe("--out", () => {
  test("replaces the file with what would have been printed, without colours", async () => {
    const cwd = folderWith({ ...files, report: "old" });
    const before = statSync(join(cwd, "report")).ino;
    const { stdout } = await audit("degraded --out report", { cwd, isTTY: true });
    expect([stdout, readFileSync(join(cwd, "report"), "utf8")]).toEqual([
      "",
      (await audit("degraded")).stdout,
    ]);
    expect(statSync(join(cwd, "report")).ino).not.toBe(before);
    expect(readdirSync(cwd)).toHaveLength(Object.keys(files).length + 1);
  });

  test.each(["cut --out healthy", "healthy --out healthy --format prometheus"])(
    "%s leaves the file alone",
    async (args) => {
      const { exit, cwd } = await audit(args);
      expect([exit, readFileSync(join(cwd, "healthy"), "utf8")]).toEqual([2, files.healthy]);
    },
  );

  test("replaces last night's metrics when the audit fails", async () => {
    const cwd = folderWith(files);
    const samples = async (listing) => {
      await audit(`${listing} --format prometheus --cluster east --out x.prom`, { cwd });
      return readFileSync(join(cwd, "x.prom"), "utf8").match(/^topo_audit_(ok|failed).*/gm);
    };
    expect(await samples("healthy")).toEqual([
      'topo_audit_failed{system="hdfs",cluster="east"} 0',
      'topo_audit_ok{system="hdfs",cluster="east"} 1',
    ]);
    expect(await samples("cut")).toEqual(['topo_audit_failed{cluster="east"} 1']);
  });
});

describe("the text report", () => {
  test("shows the range of leaders, and points to topo plan for empty brokers", async () => {
    const { stdout } = await audit("topics --brokers brokers");
    expect(stdout).toContain("Leaders on a live broker: from 0 (broker 7) to 30 (broker 1)");
    expect(stdout).toContain(
      "3 brokers hold no replicas (7 8 9). Plan a rebalance with topo plan.",
    );
    expect((await audit("healthy")).stdout).not.toContain("topo plan");
  });

  test("shows how full each rack is, and points to topo plan for an empty one", async () => {
    const host = (rack) =>
      `Name: 10.0.0.${rack}:9866 (dn${rack})\nHostname: dn${rack}\nRack: /r${rack}\nDecommission Status : Normal\nConfigured Capacity: 1000 (1000 B)\nDFS Used: ${rack === 8 ? 0 : 950} (950 B)\nDFS Remaining: ${rack === 8 ? 1000 : 50} (50 B)\nLast contact: Sun Jan 03 14:25:48 UTC 2027\n\n`;
    const report = `Live datanodes (8):\n\n${[1, 2, 3, 4, 5, 6, 7, 8].map(host).join("")}`;
    const blocks = [1, 2, 3, 4, 5, 6, 7].map((rack) => ({
      replicas: [`/r${rack}/10.0.0.${rack}:9866`],
    }));
    const listing = fsckText([{ path: "/f", replication: 1, blocks }]);
    const { stdout } = await audit("listing --report report", { files: { listing, report } });
    expect(stdout).toMatch(/How full each rack is:\n {2}\/r1 95.0%, .*\/r8 0.0%\n/);
    expect(stdout).toContain("95.0% full, but /r8 only 0.0%. Plan a rebalance with topo plan.");
  });

  test("gives a range for a rack that hosts of unknown rack may stand in", async () => {
    const stdin = files.healthy.replaceAll("/dc1/rack3", "/default-rack");
    expect((await audit("-", { stdin })).stdout).toMatch(/^\/dc1\/rack1 .* 2 to 13 /m);
  });
});
