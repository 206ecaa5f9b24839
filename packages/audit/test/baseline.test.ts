import { describe, expect, test } from "vitest";
import { compareWithBaseline, passes, readBaseline } from "../src/index";
import { dice } from "./random-cluster";
import { audit, brokersIn, fixture, fsckText, table, topicText } from "./support";
import { CASES, forEachCase } from "./truth/truth";

const stored = (name) => readBaseline(fixture(`baselines/${name}.json`));
const hadoop2 = (folder) => audit(fixture(`hadoop2/${folder}/fsck-racks.txt`));
const messages = ({ changes }, isWorse) =>
  changes.filter(({ worse }) => worse === isWorse).map(({ message }) => message);

describe.each(["v0", "v1"])("the JSON of %s", (version) => {
  test.each(["healthy", "degraded"])("shows no change in the %s listing", async (folder) => {
    const report = await hadoop2(folder);
    const comparison = compareWithBaseline(report, stored(`${version}-${folder}`));
    expect([comparison.changes, passes(report, comparison)]).toEqual([[], true]);
  });

  test("shows what a rack's failure changed", async () => {
    const comparison = compareWithBaseline(
      await hadoop2("rack-down"),
      stored(`${version}-degraded`),
    );
    expect(messages(comparison, true)).toEqual([
      "missing 0 → 41",
      "under-replicated 2 → 26",
      "3 hosts whose failure now loses data: 127.0.0.14:50010, 127.0.0.15:50010, 127.0.0.16:50010",
      "/dc1/rack2 now loses data if it fails: 0 → 14 blocks",
      "/dc1/rack3 now loses data if it fails: 0 → 4 blocks",
    ]);
    expect(messages(comparison, false)).toEqual([
      "mis-replicated 37 → 18",
      "blocks with one replica 4 → 0",
      "3 hosts removed: 127.0.0.11:50010, 127.0.0.12:50010, 127.0.0.13:50010",
      "1 domain removed: /dc1/rack1",
    ]);
  });

  test("tells Kafka clusters apart by their brokers' host names", async () => {
    const compare = async (list) => {
      const report = await audit(fixture("baselines/topics.txt"), { brokers: await table(list) });
      return compareWithBaseline(report, stored(`${version}-kafka`));
    };
    const list = fixture("baselines/brokers.txt");
    expect((await compare(list)).changes).toEqual([]);
    await expect(compare(list.replaceAll(".example", ".test"))).rejects.toThrow("another cluster");
  });

  test("is refused for another cluster, system or path", async () => {
    const report = await hadoop2("healthy");
    const compare =
      (name, now = report) =>
      () =>
        compareWithBaseline(now, stored(`${version}-${name}`));
    expect(compare("degraded")).toThrow("another cluster");
    expect(compare("kafka")).toThrow("is of kafka");
    const text = fixture("hadoop2/healthy/fsck-racks.txt");
    const part = await audit(
      text.replace("for path / ", "for path /tmp ").replace("path '/'", "path '/tmp'"),
    );
    expect(compare("healthy", part)).toThrow("covers other paths (/) than the listing (/tmp)");
  });

  test("once damaged is refused, or read as it was", () => {
    const text = fixture(`baselines/${version}-degraded.json`);
    const { below, one } = dice(1);
    const values = [...text.matchAll(/(?<=": ?)(\d+|"[^"]*"|\[\])/g)];
    for (let round = 0; round < 500; round++) {
      const { index, 0: value } = one(values);
      const damaged = one([
        text.slice(0, below(text.length - 2)),
        text.slice(0, index) + one(["null", "-1", "{}", "true"]) + text.slice(index + value.length),
      ]);
      let read;
      try {
        read = readBaseline(damaged);
      } catch (error) {
        expect(error.code).toBe("invalid-baseline");
        continue;
      }
      expect(read).toEqual(readBaseline(text));
    }
  });
});

test("JSON that has no rules and no counts of writes shows no change, until `except` is given", async () => {
  const brokers = await table(fixture("baselines/zones-brokers.txt"));
  const compare = async (name, more) =>
    compareWithBaseline(
      await audit(fixture("baselines/zones-topics.txt"), { brokers, ...more }),
      stored(name),
    );
  expect((await compare("v1-zones")).changes).toEqual([]);
  await expect(compare("v1-zones", { except: ["scratch"] })).rejects.toThrow(
    "made with no `except`",
  );
});

test("a count that the first release made on a guess hides nothing", async () => {
  const comparison = compareWithBaseline(await hadoop2("degraded"), stored("v0-unmapped"));
  expect(messages(comparison, true)[0]).toMatch(/^mis-replicated 37; the baseline.* no figure/);
});

test("nor does one that it made with Cloudera's placeholder taken for a rack", async () => {
  const old = fixture("baselines/v0-degraded.json").replaceAll("/dc1/rack3", "/default/rack");
  const comparison = compareWithBaseline(await hadoop2("degraded"), readBaseline(old));
  expect(messages(comparison, true)[0]).toMatch(/^mis-replicated 37; the baseline.* no figure/);
});

test.each(Object.keys(CASES))(
  "no %s cluster, however unwell, differs from itself",
  async (system) => {
    await forEachCase(system, {}, async ({ text, options }) => {
      const report = await audit(text, options);
      expect(compareWithBaseline(report, readBaseline(JSON.stringify(report))).changes).toEqual([]);
    });
  },
);

test("a doubt that the first release did not know is a worsening", async () => {
  const text = fixture("hadoop2/healthy/fsck-racks.txt").replace(/\/rack[23]\//g, "/default-rack/");
  const { changes } = compareWithBaseline(await audit(text), stored("v0-healthy"));
  const worse = changes.filter((change) => change.worse).map(({ code }) => code);
  expect(worse).toEqual(expect.arrayContaining(["unverified", "new-doubt", "unknown-rack"]));
});

test.each([
  ["", "it is empty"],
  ["HEALTHY: 41 blocks", "it is not JSON"],
  ["null", '"missing" is absent'],
  ['{"version":2}', "Upgrade topo"],
])("%j is no baseline", (text, cause) => {
  expect(() => readBaseline(text, { file: "old.json" })).toThrow(cause);
});

describe("from one night to the next", () => {
  const host = (centre, rack, number = 1) =>
    `/d${centre}/r${rack}/10.${centre}.${rack}.${number}:9866`;
  const APART = [host(1, 1), host(1, 1, 2), host(2, 1)];
  const IN_ONE_CENTRE = [host(1, 1), host(1, 1, 2), host(1, 2)];
  const IN_ONE_RACK = [host(1, 1), host(1, 1, 2), host(1, 1, 3)];
  const night = (sets, options) =>
    audit(fsckText([{ path: "/f", blocks: sets.map((replicas) => ({ replicas })) }]), options);
  const compare = async (before, after) =>
    compareWithBaseline(await after, readBaseline(await before));

  test("growth is no worsening", async () => {
    const sets = [APART, IN_ONE_CENTRE];
    const comparison = await compare(night(sets), night([...sets, ...sets]));
    expect(comparison.worse).toBe(false);
    expect(messages(comparison, false)).toContain("blocks 2 → 4");
  });

  test("more of the data in one data centre is", async () => {
    const comparison = await compare(
      night([APART, APART, IN_ONE_CENTRE]),
      night([APART, IN_ONE_CENTRE, IN_ONE_CENTRE]),
    );
    expect(messages(comparison, true)).toEqual(["/d1 loses more if it fails: 1 → 2 blocks"]);
  });

  test("so is a misplaced block, but not its repair", async () => {
    const [good, bad] = [night([APART, APART]), night([APART, IN_ONE_RACK])];
    expect(messages(await compare(good, bad), true)).toContain("mis-replicated 0 → 1");
    expect((await compare(bad, good)).worse).toBe(false);
  });

  test("a failure that is not safe never passes", async () => {
    const report = await night([APART, IN_ONE_RACK], { fail: ["/d1"] });
    const comparison = await compare(report, report);
    expect([comparison.worse, passes(report, comparison)]).toEqual([false, false]);
  });

  test("a broker that stops answering is worse, and a new topic is not", async () => {
    const topic = (name) => topicText([[[1, 2]]], { name, configs: "min.insync.replicas=1" });
    const before = audit(topic("a"), { brokers: await brokersIn(["a", "b"]) });
    const comparison = await compare(
      before,
      audit(topic("a") + topic("b"), { brokers: await brokersIn(["a"]) }),
    );
    expect(messages(comparison, true)).toContain("1 broker now dead: 2");
    expect(messages(comparison, false)).toContain("1 topic added: b");
    const other = audit(topic("c"), { brokers: await brokersIn(["a", "b"]) });
    await expect(compare(before, other)).rejects.toThrow("covers other topics");
  });
});

describe("a fault that takes another's place", () => {
  const compare = async (then, now, options) =>
    compareWithBaseline(
      await audit(now, options),
      readBaseline(JSON.stringify(await audit(then, options))),
    );
  const hosts = [1, 2, 3].map((at) => `/r${at}/10.0.0.${at}:9866`);
  const PATHS = ["/a", "/logs/a", "/logs/web/1/a", "/logs/web/2/a", "/logs/web2/a"];
  const lacking = (faulty) =>
    fsckText(
      PATHS.map((path) => ({ path, blocks: [{ replicas: hosts.slice(path === faulty ? 1 : 0) }] })),
    );

  test.each([
    ["/a", "/"],
    ["/logs/a", "/logs"],
    ["/logs/web2/a", "/logs/web2"],
  ])("is worse in %s", async (path, directory) => {
    expect(messages(await compare(lacking("/logs/web/1/a"), lacking(path)), true)).toEqual([
      `more under-replicated blocks in ${directory} 0 → 1`,
    ]);
  });

  test("is no change below the second level", async () => {
    const { changes } = await compare(lacking("/logs/web/1/a"), lacking("/logs/web/2/a"));
    expect(changes).toEqual([]);
  });

  test("is worse in another topic, whatever its name", async () => {
    const lagging = (faulty) =>
      ["orders", "constructor", "__proto__"]
        .map((name) =>
          topicText([[[1, 2, 3], name === faulty ? [1] : [1, 2, 3]]], {
            name,
            configs: "min.insync.replicas=2",
          }),
        )
        .join("");
    const brokers = await brokersIn(["a", "b", "c"]);
    for (const name of ["constructor", "__proto__"]) {
      expect(messages(await compare(lagging("orders"), lagging(name), { brokers }), true)).toEqual([
        `more below-min-isr partitions in ${name} 0 → 1`,
        `more under-replicated partitions in ${name} 0 → 1`,
      ]);
    }
  });
});

test.each(Object.keys(CASES))("the counts by directory of a %s cluster add up", async (system) => {
  await forEachCase(system, {}, async ({ text, options }) => {
    const report = await audit(text, options);
    for (const [fault, counts] of Object.entries(report.byDirectory)) {
      expect(Object.values(counts).reduce((a, b) => a + b, 0)).toBe(report[fault] ?? 0);
    }
  });
});

test("a disk that has become nearly full is worse, once", async () => {
  const then = await hadoop2("healthy");
  const fullestDisk = { path: "/data2", capacity: 100, used: 99, tooFull: true };
  const now = { ...then, hosts: [{ ...then.hosts[0], fullestDisk }, ...then.hosts.slice(1)] };
  expect(compareWithBaseline(now, readBaseline(then)).changes).toMatchObject([
    { code: "full-disk", worse: true, names: [then.hosts[0].name] },
  ]);
  expect(compareWithBaseline(now, readBaseline(now)).changes).toEqual([]);
});

test("so is a second one on the same host", async () => {
  const healthy = await hadoop2("healthy");
  const withFull = (fullDisks) => ({ ...healthy, fullDisks });
  const worseAt = (then, now) =>
    messages(compareWithBaseline(withFull(now), readBaseline(withFull(then))), true);
  expect(worseAt(1, 2)).toEqual(["nearly full disks 1 → 2"]);
  expect([worseAt(2, 1), worseAt(undefined, 1)]).toEqual([[], []]);
});

test("a hidden topic that was accepted does not cover the next", async () => {
  const healthy = await hadoop2("healthy");
  const hiding = (...files) => ({
    ...healthy,
    doubts: [{ code: "hidden-topics", message: `${files}`, files }],
  });
  const then = readBaseline(JSON.stringify(hiding("h")));
  expect(compareWithBaseline(hiding("h"), then).changes).toEqual([]);
  expect(messages(compareWithBaseline(hiding("h", "u"), then), true)).toEqual(["new doubt: h,u"]);
});
