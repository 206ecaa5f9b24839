import { describe, expect, test } from "vitest";
import { planFiles, planSummary, readHostStatus } from "../src/index";
import {
  coded,
  codesOf,
  file,
  MiB,
  name,
  plan,
  planOn,
  reportOf,
  roomy,
} from "./hdfs-plan-support";
import { withReplicate } from "./repair-support";
import { audit, codeOf, fixture, fsckText, table } from "./support";

describe("a decommission", () => {
  const FILES = [file("/a", 10, [11, 21, 22]), file("/b", 5, [12, 21, 23])];
  const HOSTS = roomy(11, 12, 21, 22, 23);

  test("copies what the host holds, to hosts that keep the policy", async () => {
    const found = await plan(FILES, HOSTS, { drain: [name(11)], throttle: 10 * MiB });
    expect(found).toMatchObject({
      feasible: true,
      spaceJudged: true,
      bytes: 1000 * MiB,
      lowerBound: 10,
      seconds: 100,
    });
    expect(found.hosts.map(({ after }) => after.replicas)).toEqual([0, 15, 15, 10, 5]);
    expect(found.racks.map(({ before, after }) => [before.fullness, after.fullness])).toEqual([
      [0.0075, 0.015],
      [0.01, 0.01],
    ]);
    const [exclude, ...others] = planFiles(found);
    expect(exclude).toEqual({ name: "exclude-1.txt", text: `${name(11)}\n` });
    expect(others.map(({ name }) => name)).toEqual(["summary.txt", "hdfs-plan.json"]);
  });

  test("is refused when the rack that the blocks need is full, though the cluster is not", async () => {
    const found = await plan(FILES, { ...HOSTS, 12: 12 }, { drain: [name(11)] });
    expect(found).toMatchObject({
      feasible: false,
      obstacles: [{ code: "no-room", blocks: 4, files: ["/a"] }],
    });
    expect(found.racks[0].after.fullness).toBe(1.25);
    expect(planFiles(found)).toEqual([{ name: "blocking-files.txt", text: "no-room /a\n" }]);
  });

  test("counts the room that other under-replicated blocks will take", async () => {
    const files = [file("/short", 10, [21, 22], { replication: 3 }), ...FILES];
    const capacities = { ...HOSTS, 11: 10, 12: 20 };
    expect((await plan(FILES, capacities, { drain: [name(11)] })).feasible).toBe(true);
    const found = await plan(files, capacities, { drain: [name(11)] });
    expect([codesOf(found.obstacles), codesOf(found.warnings)]).toEqual([["no-room"], ["backlog"]]);
  });

  test("counts data that the report shows and the listing does not", async () => {
    const snapshots = { 11: { used: 500_000 * MiB } };
    const found = await plan(FILES, HOSTS, { drain: [name(11)] }, snapshots);
    expect(codesOf(found.obstacles)).toEqual(["unlisted-data"]);
  });

  test("without a report says that space was not judged", async () => {
    const found = await plan(FILES, undefined, { drain: [name(11)] });
    expect(found).toMatchObject({ feasible: true, spaceJudged: false, bytes: 1000 * MiB });
    expect(planSummary(found).join("\n")).toContain("Free space was not checked");
  });

  test.each(["dead", "stale", "leaving", "decommissioned", "maintenance"])(
    "sends nothing to a host that is %s",
    async (state) => {
      const found = await plan(
        [FILES[0]],
        roomy(11, 12, 13, 21, 22),
        { drain: [name(11)] },
        { 13: { state } },
      );
      expect(found.hosts.map(({ after }) => after.replicas)).toEqual([0, 10, 0, 10, 10]);
    },
  );

  test("names the files that need more hosts than are left", async () => {
    const hosts = [11, 12, 13, 21, 22, 23, 31, 32, 33];
    const files = [...FILES, file("/jar", 1, hosts), coded("/ec", hosts)];
    const { obstacles } = await plan(files, roomy(...hosts), { drain: [name(33)] });
    expect(obstacles).toMatchObject([{ code: "too-few-hosts", files: ["/jar", "/ec"] }]);
  });

  test("finishes over a file that asks for more than dfs.replication, if it keeps that many", async () => {
    const hosts = [11, 12, 21, 22, 23];
    const files = [file("/job.jar", 1, hosts, { replication: 10 })];
    const drainWith = (usual, changes) =>
      planOn(
        fsckText(files).replace(" Total files", ` Default replication factor:\t${usual}\n$&`),
        {
          status: reportOf(files, roomy(...hosts), changes),
          drain: [name(23)],
        },
      );
    expect(await drainWith(4)).toMatchObject({
      feasible: true,
      bytes: 0,
      warnings: [{ code: "fewer-replicas", files: ["/job.jar"] }],
    });
    expect(codesOf((await drainWith(5)).obstacles)).toEqual(["too-few-hosts"]);
    const { obstacles } = await drainWith(4, { 12: { state: "maintenance" } });
    expect(codesOf(obstacles)).toEqual(["too-few-hosts"]);
  });

  test("keeps a dead host excluded only if it was, and agrees with the audit on its rack", async () => {
    const changes = { 13: { state: "dead", excluded: true }, 14: { state: "dead" } };
    const status = reportOf(FILES, { ...HOSTS, ...roomy(13, 14) }, changes);
    const found = await planOn(fsckText(FILES), { status, drain: [name(11)] });
    expect(planFiles(found)[0].text).toBe(`${name(13)}\n${name(11)}\n`);
    const [{ used, capacity }] = (await audit(fsckText(FILES), { status })).domains;
    expect(found.racks[0].before.fullness).toBeCloseTo(used / capacity, 9);
  });

  test("is refused when data would no longer survive the loss of a rack", async () => {
    const [lastRack] = (await plan(FILES, HOSTS, { drain: ["/r1"] })).obstacles;
    expect(lastRack).toMatchObject({ code: "fault-tolerance", blocks: 15 });
    const hosts = [11, 12, 13, 21, 22, 23, 31, 32, 33];
    const withSpare = (spare) =>
      plan([coded("/ec", hosts)], roomy(...hosts, spare), { drain: [name(33)] });
    expect(codesOf((await withSpare(14)).obstacles)).toEqual(["fault-tolerance"]);
    expect(await withSpare(34)).toMatchObject({ feasible: true, bytes: MiB });
  });

  test("is refused when the only other replica may be down", async () => {
    const files = [file("/a", 1, [11, 21], { replication: 1 })];
    const { obstacles } = await plan(
      files,
      HOSTS,
      { drain: [name(11)] },
      { 21: { state: "stale" } },
    );
    expect(codesOf(obstacles)).toEqual(["undependable-hosts"]);
  });

  test("of a rack is refused while a host of unknown rack may stand in it", async () => {
    const files = [file("/a", 1, [11, 21, 31]), file("/b", 1, [41, 21, 31])];
    const rows = [11, 21, 22, 31].map((host) => `192.0.2.${host} /r${Math.floor(host / 10)}\n`);
    const options = { inventory: await table(rows.join("")) };
    const drain = async (...drain) =>
      codesOf((await plan(files, roomy(11, 21, 22, 31, 41), { ...options, drain })).obstacles);
    expect([await drain("/r1"), await drain(name(11))]).toEqual([["unplaced-hosts"], []]);
  });

  test("is refused on a listing of part of the cluster, or with files left out", async () => {
    const text = fsckText(FILES);
    const obstaclesIn = async (text) =>
      codesOf((await planOn(text, { drain: [name(11)] })).obstacles);
    expect(await obstaclesIn(text.replace("path / ", "path /a ").replace("'/'", "'/a'"))).toEqual([
      "partial-listing",
    ]);
    const open = text.replace(
      "Total files:\t2",
      "Total files:\t2 (Files currently being written: 1)",
    );
    expect(await obstaclesIn(open)).toEqual(["unlisted-open-files"]);
  });

  test("of a dead host waits for every missing block", async () => {
    const text = fixture("hadoop2/rack-down/fsck-racks.txt");
    const status = await readHostStatus(fixture("hadoop2/rack-down/report.txt"));
    const drain = [status.find(({ state }) => state === "dead").address];
    const { obstacles } = await planOn(text, { status, drain });
    expect(obstacles).toContainEqual(expect.objectContaining({ code: "missing", blocks: 41 }));
  });

  test("in stages keeps earlier hosts excluded, and counts what is copied twice", async () => {
    const files = [file("/a", 60, [11, 21, 31]), file("/b", 60, [12, 22, 32])];
    const capacities = roomy(11, 12, 13, 21, 22, 31, 32, 33);
    const options = { drain: [name(11), name(12)] };
    const leaving = { 33: { state: "leaving", hostname: "old" } };
    for (const batch of [{ batchHosts: 1 }, { batchSize: 7000 * MiB }, { batchMoves: 100 }]) {
      const found = await plan(files, capacities, { ...options, ...batch }, leaving);
      expect(found.stages.map(({ replicas }) => replicas)).toEqual([60, 70]);
      expect([found.lowerBound, found.bytes]).toEqual([120, 13_000 * MiB]);
      const excludes = planFiles(found).filter(({ name }) => name.startsWith("exclude-"));
      expect(excludes.map(({ text }) => text.trim().split("\n"))).toEqual([
        [`${name(33)} # old`, name(11)],
        [`${name(33)} # old`, name(11), name(12)],
      ]);
    }
  });

  test("of a name that matches nothing is an error", async () => {
    expect(await codeOf(plan(FILES, HOSTS, { drain: ["/r9"] }))).toBe("unknown-host");
  });
});

describe("the balancer", () => {
  const FILES = [
    file("/a", 60, [11, 21, 22]),
    file("/b", 60, [11, 12, 21]),
    file("/c", 60, [12, 22]),
  ];
  const hundreds = (...hosts) => Object.fromEntries(hosts.map((host) => [host, 200]));
  const arrivalsOf = ({ balancer }) =>
    balancer.arrivals.map(({ bytes, heldBack }) =>
      [bytes, heldBack].map((size) => Math.round(size / 100 / MiB)),
    );

  test("fills a new rack to within the threshold", async () => {
    const found = await plan(FILES, hundreds(11, 12, 21, 22, 31, 32), {
      tolerance: 5,
      throttle: MiB,
    });
    // 480 replicas make 80 for each host, and 5% of a host is 10.
    expect(arrivalsOf(found)).toEqual([
      [-70, 0],
      [-70, 0],
      [140, 0],
    ]);
    expect(found).toMatchObject({ feasible: true, lowerBound: 140, seconds: 7000 });
    expect(planFiles(found)[0].text).toBe(
      `#!/bin/sh\nhdfs dfsadmin -setBalancerBandwidth ${MiB} && hdfs balancer -threshold 5\n`,
    );
  });

  test("cannot take the last replica of a block out of a small rack", async () => {
    const found = await plan(FILES, hundreds(11, 12, 21, 22, 23, 24, 25, 26, 27, 28));
    // /r1 keeps one replica of each of the 180 blocks, where 100 are within the threshold.
    expect(arrivalsOf(found)[0]).toEqual([-60, -80]);
    expect(arrivalsOf(found)[1][0]).toBe(60);
    expect(found.feasible).toBe(false);
  });

  test("stays within each rack where a move between two could cost a group its rack tolerance", async () => {
    const hosts = [11, 12, 13, 21, 22, 23, 31, 32, 33];
    const files = Array.from({ length: 400 }, (_, at) => coded(`/${at}`, hosts));
    const sized = (...hosts) => Object.fromEntries(hosts.map((host) => [host, 10]));
    const found = await plan(files, sized(...hosts, 14));
    expect(found.obstacles).toMatchObject([{ code: "crowds-parts", blocks: 400 }]);
    expect(found.balancer.command).toBe(
      `hdfs balancer -threshold 1 -include ${[11, 12, 13, 14].map(name)}`,
    );
    expect(
      found.racks.map(({ before, after }) => Math.round((after.bytes - before.bytes) / MiB)),
    ).toEqual([0, 0, 0]);
    expect((await plan(files, sized(...hosts, 14, 24, 34))).feasible).toBe(true);
  });

  test("is refused, and stays within each rack, while the listing may hide such a group", async () => {
    const partial = fsckText(FILES).replace("path '/'", "path '/data'");
    const status = reportOf(FILES, hundreds(11, 12, 13, 21, 22, 31, 32));
    const found = await planOn(partial, { status });
    expect([found.obstacles, found.warnings].map(codesOf)).toEqual([["partial-listing"], []]);
    expect(found.balancer.command).toBe(
      `hdfs balancer -threshold 1 -include ${[11, 12, 13].map(name)}`,
    );
    expect(planSummary(found)[0]).toBe("The listing does not show whether the balancer may run.");
  });

  test("warns of replicas that the listing lacks", async () => {
    const found = await plan(FILES, hundreds(11, 12, 21, 22, 31, 32), {}, { 11: { blocks: 900 } });
    expect(codesOf(found.warnings)).toContain("unlisted-replicas");
  });

  test("stays within each rack where it would take two moves to crowd a group", async () => {
    const hosts = [11, 12, 21, 22, 31, 32, 41, 42, 51];
    const files = Array.from({ length: 400 }, (_, at) => coded(`/${at}`, hosts));
    const withNew = (...added) =>
      plan(files, Object.fromEntries([...hosts, ...added].map((host) => [host, 10])));
    expect(codesOf((await withNew(13, 14)).obstacles)).toEqual(["crowds-parts"]);
    // No rack has the four hosts that it would take.
    expect((await withNew(13)).balancer.command).toBe("hdfs balancer -threshold 1");
  });

  describe("with other files on a disk", () => {
    const HOSTS = hundreds(11, 12, 21, 22, 31, 32);
    const planWith = async (free, edit = withReplicate) => {
      const status = reportOf(FILES, HOSTS, { 32: { remaining: free * 100 * MiB } });
      const found = await planOn(edit(fsckText(FILES)), { status, tolerance: 5 });
      const gains = found.hosts.slice(4).map(({ after }) => Math.round(after.bytes / 100 / MiB));
      return [gains, codesOf(found.obstacles), codesOf(found.warnings)];
    };

    test("counts them from Hadoop 3.4 on, and says what 3.3 would do", async () => {
      // 480 replicas and 60 of other use make 90 for each host.
      expect(await planWith(140)).toEqual([[80, 20], [], ["older-balancer"]]);
      expect(await planWith(140, String)).toEqual([[70, 70], [], []]);
    });

    test("gives a host no more than it has free, and takes no more than its blocks", async () => {
      expect(await planWith(20, String)).toEqual([[80, 20], ["non-dfs-use"], []]);
      expect(await planWith(20)).toEqual([[40, 0], ["non-dfs-use"], ["older-balancer"]]);
    });
  });

  test("moves nothing between storage types", async () => {
    const hosts = [11, 12, 21, 22, 23, 31, 32];
    const rows = hosts.map(
      (host) => `192.0.2.${host},/r${Math.floor(host / 10)},${host > 30 ? "ARCHIVE" : ""}\n`,
    );
    const inventory = await table(`address,location,storage types\n${rows.join("")}`);
    const found = await plan(FILES, hundreds(...hosts), { inventory });
    expect(arrivalsOf(found).map(([bytes]) => Math.sign(bytes))).toEqual([-1, 1, 0]);
  });

  test("takes a host that only the table names for a new one", async () => {
    const rows = [11, 12, 21, 22, 31, 32].map(
      (host) => `192.0.2.${host} /r${Math.floor(host / 10)}\n`,
    );
    const found = await plan(FILES, hundreds(11, 12, 21, 22), {
      inventory: await table(rows.join("")),
      tolerance: 5,
    });
    expect([arrivalsOf(found)[2], codesOf(found.warnings)]).toEqual([[140, 0], ["planned-hosts"]]);
  });

  test("has nothing to do on an even cluster", async () => {
    const found = await plan(FILES, hundreds(11, 12, 21, 22));
    expect([found.feasible, found.bytes, planFiles(found)]).toEqual([true, 0, []]);
  });

  test("is kept off hosts that may be down or have no known rack", async () => {
    const changes = { 32: { state: "stale" }, 33: { location: "/default-rack" } };
    const found = await plan(FILES, hundreds(11, 12, 21, 22, 31, 32, 33), {}, changes);
    expect(found.balancer.command).toBe(
      `hdfs balancer -threshold 1 -exclude ${name(33)},${name(32)}`,
    );
  });
});

test.each([
  [{ replication: 2 }, "-setrep"],
  [{ topics: ["t"] }, "for Kafka"],
  [{ balance: ["leaders"] }, "no leaders"],
  [{ batchHosts: 2 }, "needs `drain`"],
  [{ drain: ["/r1"], balance: ["bytes"] }, "Decommission first"],
])("%j gets an answer, and is not ignored", async (options, answer) => {
  await expect(plan([file("/a", 1, [11, 21])], undefined, options)).rejects.toThrow(answer);
});
