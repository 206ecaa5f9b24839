import { expect, test } from "vitest";
import { auditListing, describeReport, mayStop, planRestart } from "../src/index";
import { dice } from "./random-cluster";

const at = (n) => `/r${n}/192.0.2.${n}:9866`;

/** A file is `[path, id, hosts, replication?]`, and anything else a directory. */
function listing(entries, path = "/") {
  const files = entries.filter(Array.isArray);
  const lines = entries.map((entry) => {
    if (!Array.isArray(entry)) return `${entry} <dir>`;
    const [name, id, hosts, replication = hosts.length] = entry;
    return `${name} 1 bytes, replicated: replication=${replication}, 1 block(s):  OK
0. BP-1-192.0.2.9-1:blk_${id}_7 len=1 Live_repl=${hosts.length}  [${hosts.map(at).join(", ")}]`;
  });
  return `FSCK started by hdfs\n${lines.join("\n")}\nStatus: HEALTHY
 Total files:\t${files.length}\n Total blocks (validated):\t${files.length}
The filesystem under path '${path}' is HEALTHY\n`;
}

const KEPT = ["/d/kept", 1, [1, 2]];
const IN_SNAPSHOTS = [
  "/d/.snapshot",
  ...["s1", "s2"].flatMap((name) => [
    [`/d/.snapshot/${name}/kept`, 1, [1, 2]],
    [`/d/.snapshot/${name}/gone`, 2, [3]],
  ]),
];

test.each([
  ["one saved listing", listing([...IN_SNAPSHOTS, KEPT])],
  ["one saved on Windows", listing([...IN_SNAPSHOTS, KEPT]).replaceAll("\n", "\r\n")],
  [
    "a live read",
    [listing([KEPT]), listing(IN_SNAPSHOTS, "/d/.snapshot")].map((chunks) => ({
      chunks,
      snapshots: "included",
    })),
  ],
])("%s counts once a block that only snapshots hold", async (_, input) => {
  const report = await auditListing(input, { fail: ["/r3"] });
  expect(report).toMatchObject({ blocks: 2, files: 2, lost: 1, scope: { paths: ["/"] } });
  expect(report.scope.caveat).toBeUndefined();
  expect((await planRestart(input)).blocked).toEqual(["192.0.2.3:9866"]);
});

test("leaving the snapshots out leaves out no file that still exists", async () => {
  const input = listing([...IN_SNAPSHOTS, KEPT]);
  const { loss } = await mayStop(input, ["/r1", "/r2", "/r3"], { except: ["/d/.snapshot"] });
  expect(loss.blocks).toBe(1);
});

test("a file is judged by its present replication", async () => {
  const input = listing(["/d/.snapshot", ["/d/.snapshot/s/f", 1, [1], 1], ["/d/f", 1, [1], 3]]);
  expect((await mayStop(input, ["/r1"], { ignoreSingleReplica: true })).safe).toBe(false);
});

test("no two ids are taken for one", async () => {
  const { below, one } = dice(1);
  const bases = [0n, 2n ** 30n, 10n ** 18n - 1000n, 2n ** 63n - 3000n, -(2n ** 63n), -2000n];
  const ids = Array.from({ length: 5000 }, () => one(bases) + BigInt(below(3000)));
  const files = ids.map((id, index) => [`/.snapshot/s/f${index}`, id, [1, 2]]);
  expect((await auditListing(listing(["/.snapshot", ...files]))).blocks).toBe(new Set(ids).size);
});

test("a yes from a listing without snapshots says so", async () => {
  const answer = async (input) =>
    describeReport(await auditListing(input, { fail: ["/r1"] })).failure;
  expect((await answer(listing([KEPT]))).answer).toMatch(/^YES.*not counting snapshots/);
  expect((await answer([{ chunks: listing([KEPT]), snapshots: "none" }])).answer).toBe(
    "YES, no block under / is lost",
  );
});

test.each([
  ["blocks", { blocks: 2 }, { blocks: 1 }],
  ["bytes", { used: 2 ** 31 }, { used: 2 ** 20 }],
])("a report that shows more %s than such a listing is a doubt", async (_, more, same) => {
  const status = [more, same].map((held, index) => ({
    address: `192.0.2.${index + 1}:9866`,
    state: "live",
    ...held,
  }));
  const saved = listing([KEPT]);
  expect((await mayStop(saved, ["/r1"], { status })).obstacles).toMatchObject([
    { code: "unlisted-replicas", hosts: ["192.0.2.1:9866"] },
  ]);
  expect((await mayStop(saved, ["/r2"], { status })).safe).toBe(true);
  expect((await planRestart(saved, { status })).blocked).toEqual(["192.0.2.1:9866"]);
  expect((await mayStop(listing(["/d/.snapshot", KEPT]), ["/r1"], { status })).safe).toBe(true);
});
