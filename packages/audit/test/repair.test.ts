import { describe, expect, test } from "vitest";
import { repairFile, repairView } from "../src/index";
import { blocksOf, isIn, randomCluster } from "./random-cluster";
import { withReplicate } from "./repair-support";
import { audit, fixture, fsckText, repair } from "./support";

function applied(replicas, { from, to, part }, topology) {
  const kept = replicas.filter(({ host }) => !host.endsWith(`/${from}`));
  return [...kept, { host: topology.get(to).path, part }];
}

/** The fewest new replicas that mend a block and expose it to no new failure, found by trying every set of hosts. */
function fewestByBruteForce({ block, target, isPlaced, survives }, { hosts, topology }) {
  const held = block.replicas.map(({ host }) => host);
  const survived = topology.domains().filter(({ path }) => survives([path]));
  let fewest = Infinity;
  for (let bits = 0; bits < 1 << hosts.length; bits++) {
    const chosen = hosts.filter((_, at) => bits & (1 << at));
    if (chosen.length !== Math.max(target, held.length)) continue;
    const replicas = chosen.map((host) => ({ host }));
    if (!isPlaced(replicas) || !survived.every(({ path }) => survives([path], replicas))) continue;
    fewest = Math.min(fewest, chosen.filter((host) => !held.includes(host)).length);
  }
  return fewest;
}

describe("on random clusters", () => {
  async function* cases(shape) {
    for (let seed = 0; seed < 500; seed++) {
      const cluster = randomCluster(seed, { maxHosts: 8, maxFiles: 3, ...shape });
      const plan = await repair(
        withReplicate(fsckText(cluster.files, { details: true })),
        cluster.options,
      );
      const movesOf = ({ name }) => plan.moves.filter(({ block }) => block === name);
      yield {
        cluster,
        plan,
        movesOf,
        blocks: blocksOf(cluster).filter((block) => block.survives([])),
      };
    }
  }

  test("a block that can be mended takes as few moves as brute force finds", async () => {
    let mended = 0;
    for await (const { cluster, plan, movesOf, blocks } of cases({ twins: false })) {
      const fewest = blocks.map((block) => fewestByBruteForce(block, cluster));
      const mendable = blocks.filter((_, at) => fewest[at] < Infinity);
      expect(mendable.map((block) => movesOf(block).length)).toEqual(
        fewest.filter(Number.isFinite),
      );
      const isWhole = mendable.length === blocks.length && plan.moves.length === plan.lowerBound;
      expect({ complete: plan.complete, isWhole }).not.toEqual({ complete: true, isWhole: false });
      mended += fewest.filter((count) => count > 0 && count < Infinity).length;
    }
    expect(mended).toBeGreaterThan(200);
  });

  test("no step lowers a block's safety, and a second plan finds nothing to do", async () => {
    for await (const { cluster, plan, movesOf, blocks } of cases()) {
      const { topology, files, options } = cluster;
      const paths = [...topology.domains().slice(1), ...topology.hosts()].map(({ path }) => path);
      for (const entry of blocks) {
        const { block, survives, copies } = entry;
        for (const move of movesOf(entry)) {
          const after = applied(block.replicas, move, topology);
          const spanned = (replicas) =>
            paths.filter((path) => replicas.some(({ host }) => isIn(host, path)));
          expect(new Set(after.map(({ host }) => host)).size).toBe(after.length);
          expect(copies(after)).toBe(copies() + Number(move.kind !== "move"));
          expect(spanned(after).length).toBeGreaterThanOrEqual(spanned(block.replicas).length);
          expect(paths.filter((path) => survives([path]) && !survives([path], after))).toEqual([]);
          block.replicas = after;
        }
      }
      const after = fsckText(files, { details: true });
      const { ok } = await audit(after, options);
      expect(await repair(after, options)).toMatchObject({ moves: [], complete: ok });
      // The moves of a file to write again are made here, though no NameNode would make them.
      const isMended = plan.leftovers.every(({ code }) => code === "rewrite");
      expect({ isMended, ok }).not.toEqual({ isMended: true, ok: false });
    }
  });
});

describe("targets", () => {
  const held = ["/r1/192.0.2.1:1", "/r1/192.0.2.2:1"];
  const text = fsckText([
    { path: "/f", replication: 2, blocks: Array(90).fill({ replicas: held }) },
  ]);
  const reported = (number, location, extra) => ({
    address: `192.0.2.${number}:1`,
    location,
    state: "live",
    capacity: 1e5,
    used: 0,
    ...extra,
  });

  async function movesBy(field, ...others) {
    const status = [1, 2].map((number) => reported(number, "/r1"));
    status.push(...others.map((extra, at) => reported(3 + at, "/r2", extra)));
    const { moves } = await repair(text, { status });
    return status.map(({ address }) => moves.filter((move) => move[field] === address).length);
  }

  test("share the load, as do the sources", async () => {
    expect(await movesBy("to", {}, {}, {})).toEqual([0, 0, 30, 30, 30]);
    expect(await movesBy("from", {})).toEqual([45, 45, 0]);
  });

  test("fill evenly by capacity, the emptier first", async () => {
    expect(await movesBy("to", {}, { capacity: 2e5 })).toEqual([0, 0, 30, 60]);
    expect(await movesBy("to", {}, { used: 5e4 })).toEqual([0, 0, 90, 0]);
  });

  test("are in service and have room", async () => {
    const unfit = ["dead", "stale", "leaving", "decommissioned", "maintenance"].map((state) => ({
      state,
    }));
    expect(await movesBy("to", { remaining: 250 }, ...unfit)).toEqual([0, 0, 2, 0, 0, 0, 0, 0]);
  });
});

describe("for HDFS", () => {
  test("the recorded degraded cluster takes one move for each misplaced block", async () => {
    const plan = await repair(fixture("hadoop2/degraded/fsck-racks.txt"));
    expect([plan.moves.length, plan.lowerBound]).toEqual([37, 37]);
    // One file asks for ten replicas on six hosts.
    expect(plan.leftovers).toMatchObject([{ code: "no-host", blocks: 2 }]);
    expect(plan.steps.flatMap(({ files }) => files).sort()).toEqual([...plan.files].sort());
    expect(plan.commands.filter((line) => !line.includes("-setrep"))).toEqual([]);
  });

  test("a file with a missing block gets no command that would wait for ever", async () => {
    const plan = await repair(fixture("hadoop2/rack-down/fsck-racks.txt"));
    expect(plan.leftovers).toContainEqual(expect.objectContaining({ code: "missing", blocks: 41 }));
    expect(plan.files).toContain("/etl/events.orc");
    expect(plan.commands.join()).not.toContain("/etl/events.orc");
    expect(plan.leftovers).toContainEqual(expect.objectContaining({ code: "no-command" }));
  });

  test("fsck is given the directory above a name that it cannot look up", async () => {
    const blocks = [{ replicas: ["/r1/192.0.2.1:1", "/r1/192.0.2.2:1"] }];
    const files = ["/a b/it's/1", "/a b/R&D", "/c/$x", "/<d>"].map((path) => ({
      path,
      replication: 2,
      blocks,
    }));
    const { commands } = await repair(withReplicate(fsckText(files, { racks: 2 })));
    expect(commands).toEqual(
      ["'/a b'", "'/c/$x'", "/"].map((path) => `hdfs fsck ${path} -replicate`),
    );
  });

  const host = (rack, number) => `/r${rack}/192.0.2.${rack}${number}:1`;
  const crowded = (path) => ({
    path,
    replication: 2,
    blocks: [{ replicas: [host(1, 1), host(1, 2)] }],
  });
  const statusOf = (hosts, state = "live") =>
    hosts.map((path) => ({ address: path.slice(4), location: path.slice(0, 3), state }));

  test("an erasure-coded group on one rack is spread evenly over three", async () => {
    const nine = (rack) => Array.from({ length: 9 }, (_, at) => host(rack, at));
    const replicas = nine(1).map((host, part) => ({ host, part }));
    const text = fsckText([{ path: "/ec", coding: [6, 3], blocks: [{ bytes: 6144, replicas }] }]);
    const status = statusOf([1, 2, 3].flatMap(nine));
    const plan = await repair(withReplicate(text), { status });
    expect(
      plan.moves
        .map(({ toLocation }) => toLocation)
        .sort()
        .join(""),
    ).toBe("/r2/r2/r2/r3/r3/r3");
    expect(new Set(plan.moves.map(({ part }) => part)).size).toBe(6);
    expect(plan).toMatchObject({ lowerBound: 6, complete: false, rewrite: ["/ec"], steps: [] });
    // Hadoop 3.1 and 3.2 have no command that moves a part.
    expect(await repair(text, { status })).toMatchObject({ commands: [], complete: false });
  });

  test.each([
    [[7, 1, 1], 3, ["/ec"]],
    [[5, 4], 6, ["/ec"]],
    // With seven racks, one part in each leaves at most three in the first.
    [[5, 4], 7, []],
  ])(
    "a group at %j on %i racks has these files written again: %j",
    async (parts, racks, rewrite) => {
      const inRack = (count, rack) => Array.from({ length: count }, (_, at) => host(rack + 1, at));
      const replicas = parts.flatMap(inRack).map((host, part) => ({ host, part }));
      const text = fsckText([{ path: "/ec", coding: [6, 3], blocks: [{ bytes: 6144, replicas }] }]);
      const status = statusOf(Array(racks).fill(9).flatMap(inRack));
      const plan = await repair(withReplicate(text), { status });
      expect(plan).toMatchObject({ rewrite, complete: rewrite.length === 0 });
      expect(plan.steps).toHaveLength(1 - rewrite.length);
      expect([...repairView(plan)].includes("  /ec")).toBe(!plan.complete);
      expect(repairFile(plan).text.includes("\ncomplain /ec\n")).toBe(!plan.complete);
    },
  );

  test("a group that two racks cannot hold safely is not written again, nor called repaired", async () => {
    const nine = (rack) => Array.from({ length: 9 }, (_, at) => host(rack, at));
    const replicas = nine(1).map((host, part) => ({ host, part }));
    const text = fsckText([{ path: "/ec", coding: [6, 3], blocks: [{ bytes: 6144, replicas }] }]);
    const plan = await repair(withReplicate(text), { status: statusOf([1, 2].flatMap(nine)) });
    expect(plan).toMatchObject({ rewrite: [], leftovers: [{ code: "no-host" }] });
  });

  test("the replication is never raised above the hosts in service", async () => {
    const text = fsckText([crowded("/f")], { racks: 2 });
    const stepsWith = async (state) => {
      const status = [...statusOf([host(1, 1), host(1, 2)]), ...statusOf([host(2, 1)], state)];
      return (await repair(text, { status })).steps;
    };
    expect(await stepsWith("live")).toEqual([
      { method: "setrep", files: ["/f"], replication: 2, raised: 3 },
    ]);
    for (const state of ["stale", "leaving", "dead"]) expect(await stepsWith(state)).toEqual([]);
  });

  test("nothing is moved on a guess about an unknown rack", async () => {
    const blocks = [{ replicas: [host(1, 1), "/default-rack/192.0.2.99:1"] }];
    const status = statusOf([host(1, 1), host(2, 1)]);
    status.push({ address: "192.0.2.99:1", location: "/default-rack", state: "live" });
    const plan = await repair(fsckText([{ path: "/f", replication: 2, blocks }]), { status });
    expect(plan).toMatchObject({ moves: [], commands: [], leftovers: [{ code: "unverified" }] });
  });

  test("directories stand for many files, but never for files past the limit", async () => {
    const paths = ["/a/x", "/a/y", "/b"].flatMap((folder) =>
      Array.from({ length: 25 }, (_, at) => `${folder}/${at}`),
    );
    const text = withReplicate(fsckText(paths.map(crowded)));
    const status = statusOf([host(1, 1), host(1, 2), host(2, 1)]);
    const pathsIn = async (limit) =>
      (await repair(text, { status, limit })).steps.map(({ path }) => path);
    expect(await pathsIn(75)).toEqual(["/a", "/b"]);
    expect(await pathsIn(27)).toEqual(["/a/x", "/a/y/0", "/a/y/1"]);
  });

  test("a limit stops the plan and counts what is left", async () => {
    const plan = await repair(fixture("hadoop2/degraded/fsck-racks.txt"), { limit: 10 });
    expect(plan.moves).toHaveLength(10);
    expect(plan.leftovers).toContainEqual(expect.objectContaining({ code: "limit", blocks: 27 }));
  });
});
