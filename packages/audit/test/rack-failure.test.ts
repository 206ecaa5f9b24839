// What the views say of one rack's failure, and what may be left out of it.
import { describe, expect, test } from "vitest";
import {
  auditListing,
  compareWithBaseline,
  describeReport,
  planChange,
  planRepair,
  readBaseline,
  reportHtml,
  reportMetrics,
  reportNagios,
} from "../src/index";
import { sourceOf } from "../src/input";
import { audit, brokersIn, CELL, codeOf, fsckText, restart, table, topicText } from "./support";

const topic = (sets, minIsr, name = "t") =>
  topicText(
    sets.map((set) => (Array.isArray(set[0]) ? set : [set])),
    { name, configs: minIsr ? `min.insync.replicas=${minIsr}` : "" },
  );
const twoZones = await brokersIn(["a", "a", "a", "b", "b", "b"]);
const threeZones = await brokersIn(["a", "a", "a", "b", "b", "c", "c"]);
const headlines = (report) => describeReport(report).headlines.join("\n");
const codesOf = (problems) => problems.map(({ code }) => code);

describe("a partition whose writes would stop with a rack", () => {
  test.each([
    [[1, 2, 3, 4], 2, twoZones],
    [[1, 2, 3, 4, 6], 3, threeZones],
  ])("on %j with a minimum of %i is one move from safe", async (set, minIsr, brokers) => {
    const report = await audit(topic([set], minIsr), { brokers });
    expect(report).toMatchObject({ verdict: "at-risk", misReplicated: 1, toCopy: { replicas: 1 } });
  });

  test.each([
    [[1, 2, 4], 2, twoZones, "Add brokers in another rack"],
    [[1, 4, 6], 3, threeZones, "Raise the replication factor"],
  ])(
    "on %j with a minimum of %i is healthy, and each view gives the cure",
    async (set, minIsr, brokers, cure) => {
      const report = await audit(topic([set], minIsr), { brokers });
      expect(report).toMatchObject({ ok: true, unwritableIfRackFails: { "/a": 1 } });
      for (const text of [headlines(report), reportHtml(report), reportNagios(report).line]) {
        expect(text).toContain("Losing /a would stop writes to 1 partition.");
        expect(text).toContain(cure);
      }
      expect(reportMetrics(report)).toContain(
        'unwritable_blocks{system="kafka",domain="/a",kind="rack"} 1',
      );
    },
  );

  test("under some minimum is unverified while the minimum is not known", async () => {
    const uneven = await audit(topic([[1, 2, 3, 4]]), { brokers: twoZones });
    expect([uneven.verdict, codesOf(uneven.doubts)]).toEqual(["unverified", ["unknown-min-isr"]]);
    const { leftovers } = await planRepair(topic([[1, 2, 3, 4]]), { brokers: twoZones });
    expect(codesOf(leftovers)).toEqual(["unknown-min-isr"]);
    const even = await audit(topic([[1, 2, 4, 5]]), { brokers: twoZones });
    expect(even.verdict).toBe("healthy");
    expect(headlines(even)).toMatch(/is known to stop writes.*min.insync.replicas is not known/s);
  });
});

test("a partition that refuses writes is critical, even with every replica in sync", async () => {
  const report = await audit(topic([[1, 4]], 3), { brokers: twoZones });
  expect(report).toMatchObject({ ok: false, belowMinIsr: 1, underReplicated: 0 });
  expect(reportNagios(report)).toMatchObject({
    status: 2,
    line: expect.stringContaining("below_min_isr=1"),
  });
});

describe("a minimum above the replication factor", () => {
  const listed = (elr, set = [1]) => topic([set], 2).replace(/Isr: .*/, `$&\tElr: ${elr}`);
  const options = { brokers: twoZones };

  test.each([
    ["", 0],
    ["N/A", 2],
  ])("with Elr %j gives Nagios status %i", async (elr, status) => {
    expect(reportNagios(await audit(listed(elr), options)).status).toBe(status);
  });

  test("is capped at the replicas that there are, and no lower", async () => {
    const copying = listed("").replace(
      "Replicas: 1\tIsr: 1",
      "Replicas: 4,1\tIsr: 1\tAdding Replicas: 4\tRemoving Replicas: 1",
    );
    expect((await audit(copying, options)).belowMinIsr).toBe(1);
    const pair = listed("", [1, 4]).replace("replicas=2", "replicas=3");
    const { failure, restart } = await audit(pair, { ...options, fail: ["1"] });
    expect([codesOf(failure.doubts), restart.blocked]).toEqual([["below-min-isr"], ["1", "4"]]);
  });

  test("keeps a plan from a copy that would stop writes", async () => {
    const plan = await planChange(listed(""), { ...options, drain: ["1"] });
    expect([plan.moves, codesOf(plan.obstacles)]).toEqual([[], ["min-isr-capped"]]);
  });
});

test("while a minimum is not known, no view counts 0 writes", async () => {
  const [known, unknown] = await Promise.all(
    [2, undefined].map((minIsr) => audit(topic([[1, 4]], minIsr), { brokers: twoZones })),
  );
  expect(JSON.stringify(unknown)).not.toMatch(/"(belowMinIsr|unwritable|readOnly)":0/);
  expect([unknown.unknownMinimum, unknown.unwritableIfRackFails]).toEqual([1, {}]);
  expect(reportMetrics(unknown)).not.toMatch(/below_min_isr|unwritable|read_only/);
  expect(reportNagios(unknown).line).toMatch(/below_min_isr=U;.* unwritable_with_worst_rack=U;/);
  const { changes } = compareWithBaseline(unknown, readBaseline(known));
  expect(changes).toMatchObject([{ code: "new-doubt", worse: true }]);
  expect(compareWithBaseline(unknown, readBaseline(unknown)).changes).toEqual([]);
});

test("an observer is held by its broker, but stands for no rack", async () => {
  const text = topic(
    [
      [
        [1, 2, 4],
        [1, 2],
      ],
    ],
    1,
  ).replace(/Isr: .*/, "$&\tObservers: 4");
  const { misReplicated, hosts } = await audit(text, { brokers: twoZones });
  expect([misReplicated, hosts[3].replicas]).toEqual([1, 1]);
  expect((await restart(text)).batches.flat()).toContain("4");
  const offline = text.replace("\tObservers", "\tOffline: 4$&");
  expect((await restart(offline)).batches.flat()).not.toContain("4");
});

test.each([1, 10_000])("%i partitions with CR line ends are refused for that", async (count) => {
  const text = topic(Array(count).fill([1, 4]), 1).replaceAll("\n", "\r");
  await expect(audit(text)).rejects.toThrow("lone carriage return");
});

test("a repair is not complete while the rack that it needs can take no replica", async () => {
  const text = topic(
    [
      [1, 2],
      [[1, 3], [1]],
    ],
    1,
  );
  const { leftovers } = await planRepair(text, { brokers: await brokersIn(["a", "a", "b"]) });
  expect(leftovers).toMatchObject([{ code: "rack-down", blocks: 1 }]);
});

test("with no broker list, a broker that is in sync for nothing is in no batch", async () => {
  const { batches, warnings } = await restart(
    topic(
      [
        [
          [1, 2, 3],
          [1, 2],
        ],
      ],
      1,
    ),
  );
  expect([batches, codesOf(warnings)]).toEqual([[["1"], ["2"]], ["hosts-down"]]);
});

test.each([
  ["at-risk", 6, undefined],
  ["healthy", 5, "crowded-parts"],
  ["unverified", 5, "crowded-parts", 6],
])(
  "a group at 3, 1 and 1 is %s with %i hosts in sight",
  async (verdict, seen, warning, liveHosts = seen) => {
    const hosts = [11, 12, 13, 21, 31, 22].map(
      (at) => `/r${Math.floor(at / 10)}/192.0.2.${at}:9866`,
    );
    const replicas = hosts.slice(0, 5).map((host, part) => ({ host, part }));
    const files = [
      { path: "/ec", coding: [3, 2], blocks: [{ bytes: 3 * CELL, replicas }] },
      { path: "/f", replication: 2, blocks: [{ replicas: [hosts[0], hosts[seen - 1]] }] },
    ];
    const report = await audit(fsckText(files, { liveHosts, racks: 3 }));
    expect([report.verdict, report.warnings[0]?.code]).toEqual([verdict, warning]);
  },
);

test("a former replica in sync puts its partition in doubt, and is no copy", async () => {
  const text = topic(
    [
      [
        [1, 4],
        [1, 4, 6],
      ],
      [
        [2, 5],
        [2, 6],
      ],
      [3, 7],
    ],
    1,
  );
  const report = await audit(text, { brokers: threeZones });
  expect(report).toMatchObject({ blocks: 3, unverified: 2, underReplicated: 1 });
  expect(report.doubts[0].message).toMatch(/t-0.*holds no replica/);
});

test.each([[[1, 4]], [[1, 4, 9]]])(
  "a stopped broker is dead and in no batch, with %j in sync",
  async (inSync) => {
    const text = topic([[[1, 4, 9], inSync]], 1);
    const report = await audit(text, { brokers: twoZones });
    expect([report.ok, describeReport(report).states]).toEqual([false, ["dead: 9"]]);
    expect(JSON.stringify(report)).not.toContain("broker.rack");
    const plan = await restart(text, { brokers: twoZones });
    expect([plan.batches.flat().includes("9"), codesOf(plan.warnings)]).toEqual([
      false,
      ["hosts-down"],
    ]);
  },
);

test("leaders that are off their preferred replicas need an election and no plan", async () => {
  const sets = [2, 3, 5, 6].flatMap((first) =>
    Array(5).fill([
      [first, 1],
      [1, first],
    ]),
  );
  const brokers = await brokersIn(["a", "b", "b", "b", "b", "b"]);
  const { advice } = describeReport(await audit(topic([...sets, [4, 1]], 1), { brokers }));
  expect(advice).toEqual([expect.stringMatching(/20 partitions.*kafka-leader-election/)]);
});

test("the disk space of brokers shows how full each rack is", async () => {
  const space = new Map([
    ["1", { capacity: 100, used: 90 }],
    ["4", { capacity: 100, used: 10 }],
  ]);
  const source = await sourceOf(topic([[1, 4]], 1), {});
  const identities = (inputs) => source.system.identities({ ...inputs, space });
  const report = await auditListing(
    { ...source, system: { ...source.system, identities } },
    { brokers: twoZones },
  );
  expect(describeReport(report).advice).toEqual([
    expect.stringContaining("/a is 90.0% full, but /b only 10.0%"),
  ]);
});

test("a controller on a broker of unknown rack may stop with any rack", async () => {
  const quorums = [{ name: "the controllers", hosts: ["1", "2", "3"], down: [] }];
  const options = { brokers: await brokersIn(["a", "b", "null"]), fail: ["/a"] };
  const { failure } = await auditListing([{ chunks: topic([[1, 2]], 1), quorums }], options);
  expect(failure).toMatchObject({ safe: false, doubts: [{ code: "controller-quorum" }] });
});

describe("except", () => {
  const [a, b] = ["/r1/192.0.2.1:9866", "/r2/192.0.2.2:9866"];
  const paths = ["/data/f", "/tmp/x/f", "/tmpfile", "/user/ann/.staging/f", "/user/ann/f"];
  const listing = fsckText(
    paths.map((path) => ({
      path,
      replication: 2,
      blocks: [{ replicas: path === "/data/f" ? [a, b] : [a] }],
    })),
  );

  test.each([
    [["/tmp/"], 1],
    [["/tmp*"], 2],
    [["/user/*/.*"], 1],
    [["*/.*", ""], 1],
    [["/tmp", "/tmpfile", "/user"], 4],
  ])("%j leaves out %i files", async (except, files) => {
    const report = await audit(listing, { except });
    expect(report).toMatchObject({
      leftOut: { files },
      blocks: 5 - files,
      underReplicated: 4 - files,
    });
    expect(headlines(report)).toContain(`Left out: ${files} block`);
  });

  test("is named in a yes and in a restart's promise", async () => {
    const text = topic([[1, 4]], 1) + topic([[1]], 1, "scratch-1");
    const options = { brokers: twoZones, fail: ["1"] };
    const answer = async (more) =>
      describeReport(await audit(text, { ...options, ...more })).failure.answer;
    expect(await answer({})).toMatch(/^NO/);
    expect(await answer({ except: ["scratch.*"] })).toMatch(/^YES.*except scratch\.\*/);
    expect(await answer({ ignoreSingleReplica: true })).toMatch(
      /^YES.*except those with one replica/,
    );
    const plan = await restart(text, { brokers: twoZones, except: ["scratch-*", "typo"] });
    expect([plan.blocked, codesOf(plan.warnings)]).toEqual([[], ["unused-exception"]]);
    expect(plan.promise).toContain("except scratch-*");
  });

  test("may not leave out everything", async () => {
    expect(await codeOf(audit(listing, { except: ["/*"] }))).toBe("invalid-option");
  });
});

describe("a baseline", () => {
  const night = (text, options) => audit(text, { brokers: twoZones, ...options });
  const compare = async (before, after) =>
    compareWithBaseline(await after, readBaseline(JSON.stringify(await before)));
  const base = topic(
    [
      [1, 2, 4],
      [1, 4, 5],
    ],
    2,
  );
  const scratch = (...ids) =>
    base +
    topic(
      ids.map((id) => [id]),
      1,
      "tmp",
    );

  test("minds how many blocks have one replica, and not where they are", async () => {
    expect((await compare(night(scratch(1)), night(scratch(6)))).changes).toEqual([]);
    expect((await compare(night(scratch(1)), night(scratch(1, 6)))).worse).toBe(true);
    const ignoring = night(scratch(1, 6), { ignoreSingleReplica: true });
    expect((await compare(night(base), ignoring)).worse).toBe(false);
  });

  test("minds writes that would newly stop, and not growth", async () => {
    const { changes } = await compare(night(base.replace("replicas=2", "replicas=1")), night(base));
    expect(changes[0]).toMatchObject({
      worse: true,
      message: "/a now stops writes if it fails: 0 → 1 partitions",
    });
    const grown =
      base +
      topic(
        [
          [1, 2, 4],
          [1, 4, 5],
        ],
        2,
        "u",
      );
    expect((await compare(night(base), night(grown))).worse).toBe(false);
  });

  test.each([{ policy: "hdfs" }, { spreadDepth: 1 }, { except: ["tmp"] }])(
    "is refused unless both or neither have %o",
    async (rule) => {
      const [plain, ruled] = [night(scratch(1)), night(scratch(1), rule)];
      await expect(compare(plain, ruled)).rejects.toThrow(Object.keys(rule)[0]);
      await expect(compare(ruled, plain)).rejects.toThrow(`${Object.values(rule)[0]}`);
      expect((await compare(ruled, ruled)).changes).toEqual([]);
    },
  );
});

describe("names", async () => {
  const rows = [
    "k1.east.example 1",
    "k1.west.example 2",
    "k2 use1-az1",
    "k2.east.example use1-az1",
  ];
  const brokers = await table(
    rows
      .map((row, at) => row.replace(/ (.*)/, `:9092 (id: ${at + 1} rack: $1) -> (\n)\n`))
      .join(""),
  );
  const text = topic(
    [
      [2, 3],
      [1, 4],
    ],
    1,
  );
  const stopped = async (name) =>
    (await audit(text, { brokers, fail: [name] })).failure.hosts.toSorted();
  const done = async (name) => (await restart(text, { brokers, done: [name] })).done.toSorted();

  test.each([
    ["2-4", ["2", "3", "4"]],
    ["use1-az1", ["3", "4"]],
    ["k1.east", ["1"]],
  ])("%s stands for brokers %j", async (name, ids) => {
    expect([await stopped(name), await done(name)]).toEqual([ids, ids]);
  });

  test("that fit several hosts stop them all, but drain and skip none", async () => {
    expect(await stopped("k1")).toEqual(["1", "2"]);
    await expect(done("k1")).rejects.toThrow(/k1.east.example.*k1.west.example/);
    expect(await codeOf(planChange(text, { brokers, drain: ["k1"] }))).toBe("invalid-host");
    expect(await done("k2")).toEqual(["3"]);
  });

  test("of a rack in two data centres are no less ambiguous", async () => {
    const listing = fsckText([
      { path: "/f", blocks: [{ replicas: ["/a/r1/192.0.2.1:1", "/b/r1/192.0.2.2:1"] }] },
    ]);
    await expect(restart(listing, { done: ["r1"] })).rejects.toThrow("/a/r1, /b/r1");
    expect((await restart(listing, { done: ["b/r1"] })).done).toEqual(["192.0.2.2:1"]);
  });

  test.each(["3-5", "4-2", "1-999999999"])("in the range %s must all exist", async (name) => {
    expect(await codeOf(stopped(name))).toBe("unknown-host");
  });
});
