import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readHostStatus } from "../src/index";
import { audit, codeOf, fixture, restart, table } from "./support";

const subsetsOf = (items) =>
  Array.from({ length: 2 ** items.length - 1 }, (_, bits) =>
    items.filter((_, at) => (bits + 1) & (1 << at)),
  );
const doubtsOf = ({ listings }) => listings.flatMap(({ doubts }) => doubts.map(({ code }) => code));

describe.each(["2.7.7", "2.10.2", "3.1.4", "3.5.0"])("HDFS %s", (release) => {
  const recorded = (name) => fixture(`hdfs-${release}/${name}.txt`);
  const showsOpenBlocks = release !== "2.10.2";

  test("well, it is healthy and says what the release can do", async () => {
    const report = await audit(recorded("well"));
    expect(report).toMatchObject({ ok: true, blocks: 6, files: 5, warnings: [] });
    expect(report.listings).toMatchObject([
      {
        hadoop: Number(release[0]),
        canReplicate: release === "3.5.0",
        time: expect.stringMatching(/^2027-01-04T0[34]:\d\d:\d\d.000Z$/),
        doubts: [],
      },
    ]);
  });

  test("open files that are left out forbid a yes", async () => {
    const report = await audit(recorded("open-unlisted"), { fail: ["127.0.0.22"] });
    expect(report).toMatchObject({ lost: 0, failure: { safe: false } });
    expect(report.listings).toMatchObject([{ unlistedFiles: 2 }]);
    expect(doubtsOf(report)).toEqual(["unlisted-open-files"]);
  });

  test("a block being written is not missing, and stopping its hosts is refused", async () => {
    const report = await audit(recorded("open"), { fail: ["127.0.0.13", "127.0.0.21"] });
    expect(report).toMatchObject({ missing: 0, underReplicated: 0, failure: { safe: false } });
    expect(report.lost).toBe(showsOpenBlocks ? 1 : 0);
    expect(report.unknownRackHosts).toEqual([]);
    const one = await audit(recorded("open"), { fail: ["127.0.0.22"] });
    expect(one.failure.safe).toBe(showsOpenBlocks);
    if (!showsOpenBlocks)
      expect(one.failure.doubts[0].message).toContain("/apps/first, /logs/long");
  });

  const forms = ["unwell", "unwell-locations", ...(release === "2.7.7" ? [] : ["unwell-details"])];

  test.each(forms)("%s: every yes leaves each block on some live disk", async (form) => {
    const holders = new Map();
    for (const [, host, block] of recorded("disks").matchAll(/(\S+) (\S+)\n/g)) {
      if (host !== "127.0.0.11") holders.set(block, [...(holders.get(block) ?? []), host]);
    }
    const loses = (hosts) =>
      [...holders.values()].some((held) => held.every((host) => hosts.includes(host)));
    const status = readHostStatus(recorded("report"));
    const live = [12, 13, 21, 22, 31, 32].map((id) => `127.0.0.${id}`);
    let allowed = 0;
    for (const options of form === "unwell-locations" ? [{ status }] : [{}, { status }]) {
      const { batches } = await restart(recorded(form), options);
      expect(batches.filter((batch) => loses(batch.map((name) => name.split(":")[0])))).toEqual([]);
      for (const fail of subsetsOf(live)) {
        // Hadoop 2.7 does not name the decommissioning host at all.
        const result = audit(recorded(form), { ...options, fail });
        if (release === "2.7.7" && (await codeOf(result)) === "unknown-host") continue;
        const { failure } = await result;
        if (!failure.safe) continue;
        expect(loses(fail), `${fail}`).toBe(false);
        allowed++;
      }
    }
    // Hadoop 2 hides replicas here, so only Hadoop 3 can give a yes.
    expect(allowed > 0).toBe(release[0] === "3");
  });

  test("unwell, its counts are right or doubted", async () => {
    const report = await audit(recorded("unwell"));
    const expected = {
      "2.7.7": { missing: 3, underReplicated: 1, doubts: ["hidden-replicas"] },
      "2.10.2": { missing: 1, underReplicated: 2, doubts: ["unlisted-open-blocks"] },
    }[release] ?? { missing: 1, underReplicated: 2, doubts: [] };
    expect({ ...report, doubts: doubtsOf(report) }).toMatchObject({ ok: false, ...expected });
  });
});

test("Hadoop 2.7 calls a block on a decommissioning host missing, and the doubt names it", async () => {
  const { listings } = await audit(fixture("hdfs-2.7.7/unwell.txt"));
  expect(listings[0].doubts).toMatchObject([
    { line: 10, message: expect.stringMatching(/of \/data\/both, blk_\d+ of \/data\/leaving\. /) },
  ]);
});

test("an erasure-coded group that is committed but not reported is read, and doubted", async () => {
  const listing = fixture("hdfs-3.5.0/committed-unreported.txt");
  const unreported = await audit(listing);
  expect([unreported.ok, unreported.missing]).toEqual([false, 0]);
  expect(doubtsOf(unreported)).toContain("hidden-replicas");

  const reported = listing
    .replace("MISSING! Live_repl=0", "Live_repl=3")
    .replace("is CORRUPT", "is HEALTHY");
  const report = await audit(reported, { fail: ["127.0.0.22", "127.0.0.32"] });
  expect([report.open, report.lost, doubtsOf(report)]).toEqual([2, 2, []]);
});

test("a listing of many buffers, with each block in 63 snapshots", async () => {
  const packed = readFileSync(new URL("fixtures/hdfs-3.5.0/large.txt.gz", import.meta.url));
  expect(await audit(packed)).toMatchObject({
    ok: true,
    blocks: 500,
    files: 100,
    listings: [{ snapshots: "included" }],
    singleReplica: { files: 2, blocks: 10 },
  });
});

describe("a Router", () => {
  const recorded = (name) => fixture(`router-3.4.1/${name}.txt`);

  test("lists each name service in turn", async () => {
    const report = await audit(recorded("whole"));
    expect(report).toMatchObject({ ok: true, blocks: 3, warnings: [] });
    expect(report.listings).toMatchObject([{ nameService: "ns0" }, { nameService: "ns1" }]);
    expect((await audit(recorded("whole"), { fail: ["127.0.0.13", "127.0.0.32"] })).lost).toBe(1);
  });

  test("is no failure where a name service lacks the path", async () => {
    expect(await audit(recorded("one-path"))).toMatchObject({ ok: true, blocks: 2 });
  });

  test.each([
    ["cannot-query", "silent-name-service", "ns1"],
    ["skipped", "single-name-service", "ns0"],
  ])("%s: half a listing is not healthy and gives no yes", async (name, code, service) => {
    const doubts = [{ code, message: expect.stringContaining(service) }];
    expect(await audit(recorded(name))).toMatchObject({ ok: false, listings: [{ doubts }] });
    expect((await audit(recorded(name), { fail: ["127.0.0.22"] })).failure.safe).toBe(false);
  });

  test("is refused wherever its listing is cut", async () => {
    const lines = recorded("whole").trimEnd().split("\n");
    for (let count = 0; count < lines.length; count++) {
      expect(await codeOf(audit(lines.slice(0, count).join("\n")))).not.toBe("accepted");
    }
  });

  test.each([
    [
      "loses a NameNode halfway",
      (text) => text.replace(/^1\. BP.*/m, "Cannot query r->ns0:nn1:h:1-ACTIVE: reset"),
    ],
    ["fails itself", (text) => `${text}Timed out\n\n\nFsck Timed out`],
    ["reaches no name service", (text) => text.replace(/^FSCK started.*?is HEALTHY$/gms, "")],
  ])("that %s is refused", async (_, edit) => {
    expect(await codeOf(audit(edit(recorded("whole"))))).toBe("failed-listing");
  });
});

describe("Kafka 4.4.0", () => {
  const auditOf = async (state, options) =>
    audit(fixture(`kafka-4.4.0/${state}-topics.txt`), {
      brokers: await table(fixture(`kafka-4.4.0/${state}-brokers.txt`)),
      ...options,
    });

  test("well, it is healthy", async () => {
    expect(await auditOf("well")).toMatchObject({
      ok: true,
      blocks: 7,
      listings: [{ topics: ["orders", "scratch", "events"], topicsWithoutMinIsr: [], doubts: [] }],
    });
  });

  test("with a broker dead and one lagging, neither counts as a replica", async () => {
    expect(await auditOf("unwell")).toMatchObject({ ok: false, missing: 1, underReplicated: 3 });
    const { failure } = await auditOf("unwell", { fail: ["1", "2", "5"], listLost: true });
    expect(failure.lostBlocks.map(({ file, block }) => `${file}-${block}`)).toEqual([
      "orders-1",
      "scratch-1",
      "events-1",
    ]);
    const allowed = [];
    for (const fail of subsetsOf(["1", "2", "3", "4", "5"])) {
      if ((await auditOf("unwell", { fail })).failure.safe) allowed.push(fail.join());
    }
    expect(allowed).toEqual(["4", "5", "4,5"]);
  });
});
