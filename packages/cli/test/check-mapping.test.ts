import { expect, it } from "vitest";
import { topo } from "./run-topo";
import { scriptSite, siteXml, tableSite } from "./site-xml";

const workers = "192.0.2.1\n192.0.2.2\n";
const scriptOf = (cases) => `#!/bin/sh\nfor host do case $host in ${cases} esac; done\n`;
const sound = scriptOf("*.1) echo /r1;; *.2) echo /r2;; *) echo /default-rack;;");

async function check(args, files) {
  const { exit, stdout } = await topo(`check ${args} --json`, { files: { workers, ...files } });
  return [exit, ...JSON.parse(stdout).findings.map(({ code }) => code)];
}

it.each([
  [[0], sound],
  [[1, "script-answer-count"], scriptOf("*.1) printf /r1;; *) printf /r2;;")],
  [[1, "script-failed"], "#!/bin/sh\nexit 1\n"],
  [[1, "mixed-depth"], scriptOf("*.2) echo /r2;; *) echo /d1/r1;;")],
  [[0, "single-rack"], scriptOf("*) echo /r1;;")],
])("gives %j for a script", async (expected, script) => {
  const found = await check("--script racks.sh --hosts workers", { "racks.sh": script });
  expect(found.slice(0, 2)).toEqual(expected);
});

it("tries a script on sample addresses when it has no hosts", async () => {
  const glued = { "racks.sh": scriptOf("*) printf /r1;;") };
  expect(await check("--script racks.sh", glued)).toEqual([1, "script-answer-count", "no-hosts"]);
  expect(await check("--script racks.sh", { "racks.sh": sound })).toEqual([0, "no-hosts"]);
});

it("takes the hosts of a configuration from its workers file", async () => {
  const files = {
    "core-site.xml": scriptSite,
    "racks.sh": sound,
    workers: `${workers}192.0.2.3\n`,
  };
  expect(await check("--conf .", files)).toEqual([1, "unmapped-host"]);
});

it("fails a configured table that Hadoop would read otherwise", async () => {
  const withTable = (racks) => check("--conf .", { "core-site.xml": tableSite, racks });
  expect(await withTable("192.0.2.1 /r1\n192.0.2.2 /r2\n")).toEqual([0]);
  expect(await withTable("192.0.2.1 /r1\n")).toContain("unmapped-host");
  const commented = await withTable("192.0.2.1 /r1\n192.0.2.2 /r2 # new\n");
  expect(commented).toEqual(expect.arrayContaining([1, "hadoop-differs"]));
});

it("fails a configuration with no mapping", async () => {
  expect(await check("--conf .", { "core-site.xml": siteXml({}) })).toEqual([1, "no-mapping"]);
});
