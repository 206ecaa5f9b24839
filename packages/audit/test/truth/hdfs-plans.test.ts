// What a plan for HDFS promises must hold in the true cluster, whatever its inputs hide.
import { expect, test } from "vitest";
import { planChange } from "../../src/index";
import { blockName, repair } from "../support";
import {
  copiesIn,
  forEachCase,
  hostsNamed,
  isLive,
  racksOf,
  SEEDS,
  shownHosts,
  upgradeDomainsOf,
} from "./truth";

const TIMEOUT = 60_000 + SEEDS.length * 20;

const drain = (text, options) => planChange(() => [{ chunks: text }], options);
const isInService = ({ isUp, condition }) => isUp && condition !== "leaving";

/** Hadoop asks for three, so a fourth may be given up for a rack. */
const neededUpgradeDomains = (replicas) => Math.min(3, upgradeDomainsOf(replicas));

/** Hosts whose trouble shows in no input, or only in the replicas that they hold. */
function mayLookWell({ condition, name }, { view, text }) {
  if (condition === "up" || (view.report && condition !== "failed")) return condition === "up";
  const isMarked = ["DECOMMISSIONING", "STALE_NODE", "IN MAINTENANCE"].some((mark) =>
    text.includes(`${name}(${mark})`),
  );
  return condition !== "failed" && !isMarked;
}

test("no move of a repair lowers a block's live replicas, racks or upgrade domains", {
  timeout: TIMEOUT,
}, async () => {
  let moves = 0;
  await forEachCase("hdfs", {}, async (cluster) => {
    const { text, options, hosts, blocks } = cluster;
    const plan = await repair(text, options);
    for (const block of blocks) {
      let { replicas } = block;
      const name = blockName(block, block.serial);
      for (const { from, to, part } of plan.moves.filter((move) => move.block === name)) {
        const host = hosts.find(({ name }) => name === to || name.startsWith(`${to}:`));
        expect(mayLookWell(host, cluster), `the target ${to}`).toBe(true);
        // The NameNode deletes a replica only once its replacement is complete.
        if (!host.isUp) continue;
        const before = replicas.filter(isLive);
        replicas = [...replicas.filter(({ host }) => host.name !== from), { host, part }];
        for (const measure of [copiesIn, racksOf, neededUpgradeDomains]) {
          if (measure === neededUpgradeDomains && block.coding) continue;
          expect(measure(replicas.filter(isLive)), `${name} to ${to}`).toBeGreaterThanOrEqual(
            measure(before),
          );
        }
        moves++;
      }
    }
  });
  expect(moves).toBeGreaterThan(SEEDS.length / 10);
});

test("a repair's steps exist in the release, and name no file that is open or lost", {
  timeout: TIMEOUT,
}, async () => {
  await forEachCase("hdfs", {}, async ({ text, options, files, view }) => {
    for (const step of (await repair(text, options)).steps) {
      expect(step.method).toBe(/^(2\.|3\.1)/.test(view.release) ? "setrep" : "replicate");
      for (const { isOpen, coding, blocks } of files.filter(({ path }) =>
        step.files?.includes(path),
      )) {
        expect([isOpen, coding]).toEqual([false, undefined]);
        expect(blocks.every(({ replicas }) => replicas.some(isLive))).toBe(true);
      }
    }
  });
});

test("a clean cluster needs no repair", { timeout: TIMEOUT }, async () => {
  await forEachCase("hdfs", { clean: true }, async ({ text, options, blocks }) => {
    const { moves, steps, complete } = await repair(text, options);
    const isShort = blocks.some(({ replicas, target }) => replicas.length < target);
    expect({ moves, steps, complete }).toEqual({ moves: [], steps: [], complete: !isShort });
  });
});

function someNames(cluster) {
  const { roll } = cluster;
  const hosts = shownHosts(cluster);
  const listed = roll.some(hosts, 1 + roll.below(2));
  return roll.below(4) === 0 ? [listed[0].location] : listed.map(({ name }) => name);
}

/** The blocks on the hosts to drain, and the hosts that would be left in service. */
function outcomeOf(cluster, names) {
  const gone = hostsNamed(cluster, names);
  const isHeld = ({ replicas }) =>
    replicas.some((replica) => isLive(replica) && gone.includes(replica.host));
  const left = cluster.hosts.filter((host) => !gone.includes(host));
  return { gone, left, held: cluster.blocks.filter(isHeld) };
}

test("after a decommission that is allowed, every block can be as safe as before", {
  timeout: TIMEOUT,
}, async () => {
  let allowed = 0;
  await forEachCase("hdfs", {}, async (cluster) => {
    const names = someNames(cluster);
    const plan = await drain(cluster.text, { ...cluster.options, drain: names });
    if (!plan.feasible) return;
    allowed++;
    const { gone, left, held } = outcomeOf(cluster, names);
    for (const { name } of gone.filter((host) =>
      held.some(({ replicas }) =>
        replicas.some((replica) => replica.host === host && isLive(replica)),
      ),
    )) {
      expect(plan.drained).toContain(name);
    }
    for (const { replicas, target, needed, open } of held) {
      const live = replicas.filter(isLive);
      const kept = live.filter(({ host }) => left.includes(host));
      expect(copiesIn(open ? kept : live)).toBeGreaterThanOrEqual(needed);
      if (open) continue;
      const able = left.filter((host) => isInService(host) || mayLookWell(host, cluster));
      const serving = live.filter(({ host }) => isInService(host));
      expect(able.length).toBeGreaterThanOrEqual(Math.min(target, copiesIn(serving)));
    }
  });
  expect(allowed).toBeGreaterThan(SEEDS.length / 10);
});

test("a cluster that outlasts any data centre still does after any choice of the NameNode's", {
  timeout: TIMEOUT,
}, async () => {
  const centreOf = ({ location }) => location.split("/")[1];
  const centres = (hosts) => new Set(hosts.map(centreOf)).size;
  const hostsOf = ({ replicas }) => replicas.map(({ host }) => host);
  let allowed = 0;
  await forEachCase("hdfs", { clean: true }, async (cluster) => {
    const names = someNames(cluster);
    const plan = await drain(cluster.text, { ...cluster.options, drain: names });
    const isSpread = cluster.blocks.every((block) => !block.coding && centres(hostsOf(block)) > 1);
    if (!plan.feasible || !isSpread || !cluster.view.report) return;
    allowed++;
    const { left, held } = outcomeOf(cluster, names);
    const exposed = held.filter((block) => {
      const kept = hostsOf(block).filter((host) => left.includes(host));
      return left.some((one) => {
        const inside = left.filter((host) => centreOf(host) === centreOf(one));
        const fits = inside.length >= block.target && racksOf(inside.map((host) => ({ host }))) > 1;
        return fits && kept.every((host) => inside.includes(host));
      });
    });
    expect(exposed).toEqual([]);
  });
  expect(allowed).toBeGreaterThan(SEEDS.length / 100);
});

test("in a clean cluster, a host may go if the replicated blocks have hosts and racks to spare", {
  timeout: TIMEOUT,
}, async () => {
  let allowed = 0;
  await forEachCase("hdfs", { clean: true }, async (cluster) => {
    const names = someNames(cluster);
    const plan = await drain(cluster.text, { ...cluster.options, drain: names });
    const { gone, left, held } = outcomeOf(cluster, names);
    // A host that holds nothing and is in no report may as well be dead.
    const known = left.filter(({ name }) => cluster.view.report || cluster.text.includes(name));
    const racksIn = (hosts) => racksOf(hosts.map((host) => ({ host })));
    const hasSpare = ({ target, coding }) =>
      !coding && known.length >= target && racksIn(known) > 1;
    if (!held.every(hasSpare)) return;
    // A block that needs these hosts for its second data centre is a reason of its own.
    const centres = (replicas) =>
      new Set(replicas.map(({ host }) => host.location.split("/")[1])).size;
    const needsCentre = held.some(
      ({ replicas }) =>
        centres(replicas) > 1 && centres(replicas.filter(({ host }) => left.includes(host))) < 2,
    );
    const reasons = needsCentre ? ["left-to-chance", "fault-tolerance"] : [];
    expect(plan.obstacles.filter(({ code }) => !reasons.includes(code))).toEqual([]);
    const leaving = held.flatMap(({ replicas, bytes }) =>
      replicas.filter(({ host }) => gone.includes(host)).map(() => bytes),
    );
    expect([plan.replicas, plan.bytes]).toEqual([
      leaving.length,
      leaving.reduce((a, b) => a + b, 0),
    ]);
    allowed++;
  });
  expect(allowed).toBeGreaterThan(SEEDS.length / 5);
});

test.each([false, true])(
  "maintenance that is allowed copies all that would be unreadable, and if clean (%s) no more",
  { timeout: TIMEOUT },
  async (clean) => {
    let allowed = 0;
    await forEachCase("hdfs", { clean }, async (cluster) => {
      const maintain = someNames(cluster);
      const plan = await drain(cluster.text, {
        ...cluster.options,
        maintain,
        maintenanceSeconds: 60,
      });
      if (!plan.feasible) return;
      allowed++;
      const { left, held } = outcomeOf(cluster, maintain);
      const lacking = held.reduce((total, { replicas, needed }) => {
        const kept = replicas.filter((replica) => isLive(replica) && left.includes(replica.host));
        return total + Math.max(0, needed - copiesIn(kept));
      }, 0);
      expect(clean ? plan.replicas : Math.min(plan.replicas, lacking)).toBe(lacking);
    });
    expect(allowed).toBeGreaterThan(SEEDS.length / 10);
  },
);
