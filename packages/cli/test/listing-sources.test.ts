// Names go with --no-lookup or a naming template here, so that no test asks DNS.
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, topo } from "./run-topo";
import { scriptSite } from "./site-xml";

const example = (name) =>
  readFileSync(new URL(`../../../examples/${name}`, import.meta.url), "utf8");

const listing = example("fsck.txt").replace(/\/\w+\/rack\d\//g, "");
const rackOf = (address) => ({ "2.1": "a", "2.2": "b" })[address.slice(6, 9)] ?? "c";
const addresses = [...new Set(listing.match(/[\d.]+(?=:9866)/g))];
const entries = addresses.map(
  (address, at) =>
    `Name: ${address}:9866\nHostname: dn${at}.${rackOf(address)}\nDecommission Status : Normal\nLast contact: Sun Jan 03 12:00:00 UTC 2027\n\n`,
);
const files = {
  "fsck.txt": listing,
  "report.txt": `Live datanodes (${entries.length}):\n\n${entries.join("")}`,
  "racks.sh": `#!/bin/sh
for host do case $host in 192.0.2.1?|k[12].*) echo /a;; 192.0.2.2?|k[34].*) echo /b;; *) echo /c;; esac; done
`,
  "core-site.xml": scriptSite,
  "topics.txt": example("kafka-topics.txt"),
  "brokers.txt": example("kafka-brokers.txt").replace(/rack: \w/g, "rack: null"),
};

async function json(args, io) {
  const { stdout, stderr } = await topo(`${args} --json`, { files, ...io });
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

it.each([
  "fsck.txt --script racks.sh",
  "- --script racks.sh",
  "- --script racks.sh --report report.txt",
  "fsck.txt --conf .",
  "fsck.txt --report report.txt --dns-template {host}.{rack}",
])("audit %s gets the racks", async (args) => {
  expect(await json(`audit ${args}`, { stdin: listing })).toMatchObject({
    blocks: 12,
    misReplicated: 3,
    lostIfRackFails: { "/a": 3, "/b": 0, "/c": 0 },
  });
});

it("asks a script about the hosts of a broker list", async () => {
  const report = await json("audit topics.txt --brokers brokers.txt --script racks.sh --no-lookup");
  expect(report).toMatchObject({ misReplicated: 1, unknownRackHosts: [] });
});

it("reads a pipe again for a repair, and leaves no copy behind", async () => {
  const TMPDIR = folderWith();
  const plan = await json("repair - --script racks.sh", { stdin: listing, env: { TMPDIR } });
  expect([plan.lowerBound, readdirSync(TMPDIR)]).toEqual([4, []]);
});

it("says so when a pipe cannot be kept", async () => {
  const result = await topo("audit - --script racks.sh", {
    files,
    stdin: listing,
    env: { TMPDIR: "/absent" },
  });
  expect(result).toMatchObject({ exit: 2, stderr: expect.stringContaining("set TMPDIR") });
});

it("takes --default with no table, and --min-isr", async () => {
  const stdin = files["topics.txt"].replace("min.insync.replicas=2", "");
  const ask = (flags) => json(`audit - --brokers brokers.txt --fail 1${flags}`, { stdin });
  expect(await ask("")).toMatchObject({ verdict: "unverified", failure: { safe: false } });
  expect((await ask(" --default /rack1 --min-isr 2")).ok).toBe(true);
});

it("dates a Kafka listing by its file", async () => {
  const cwd = folderWith(files);
  utimesSync(join(cwd, "topics.txt"), 86_400, 86_400);
  const { listedAt } = await json("audit topics.txt --brokers brokers.txt", { cwd });
  expect(listedAt).toBe("1970-01-02T00:00:00.000Z");
});
