// An operator who does just what topo says reaches HEALTHY, or is told why that cannot be.
import { expect, test } from "vitest";
import { auditListing, planRepair } from "../../src/index";
import { blockName } from "../support";
import { CASES, forEachCase, hostsNamed, SEEDS, TIMEOUT, withInputs } from "./truth";

const MOST_ROUNDS = 10;

const replicasOf = ({ blocks }) => blocks.flatMap(({ replicas }) => replicas);

function bringBack(cluster, hosts) {
  for (const host of hosts) Object.assign(host, { condition: "up", isUp: true });
  for (const replica of replicasOf(cluster))
    if (hosts.includes(replica.host)) replica.lags &&= replica.isObserver;
}

function giveRacks(hosts) {
  for (const host of hosts)
    Object.assign(host, { isInTable: true, showsRack: true, ownLocation: host.location });
}

function closeFiles({ files, blocks }) {
  for (const file of files) file.isOpen = false;
  for (const block of blocks) block.open = false;
}

/** By the words of a doubt, what the operator does. `named` are the hosts that it names. */
const CURES = [
  [
    /Give each a rack|topology mapping|Set broker\.rack|with their racks/,
    (_, named) => giveRacks(named),
  ],
  [/catches up by itself/, (cluster) => bringBack(cluster, cluster.hosts)],
  [/bring the table up to date/, ({ hosts }) => giveRacks(hosts)],
  [/([Aa]dd|as|or) `status`/, ({ view }) => Object.assign(view, { report: true })],
  [/Wait until they are back|They are leaving service/, bringBack],
  [/Start those that are down/, (cluster) => bringBack(cluster, cluster.hosts)],
  [
    /when no host is|Wait until decommissioning|have just died/,
    (cluster) => bringBack(cluster, cluster.hosts),
  ],
  [/-openforwrite/, ({ view }) => Object.assign(view, { openForWrite: true })],
  [/Stop their writers|and writing have finished/, closeFiles],
  [/every name service answers/, ({ view }) => Object.assign(view, { silentService: false })],
  [
    /-replicaDetails -maintenance/,
    ({ view }) => Object.assign(view, { details: view.release !== "2.7", maintenance: true }),
  ],
  [
    /the NameNode has replaced/,
    (cluster) => {
      bringBack(cluster, cluster.hosts);
      for (const replica of replicasOf(cluster)) replica.isCorrupt = false;
      // It deletes the surplus too.
      for (const block of cluster.blocks) block.replicas.splice(block.target);
    },
  ],
  [
    /`minIsr`/,
    ({ view, topics }) =>
      Object.assign(view, { minIsr: topics.find((one) => !one.showsMinIsr).minIsr }),
  ],
];

function carryOut({ moves, reassignment }, { blocks, hosts }) {
  const hostOf = (to) => hosts.find(({ name }) => name === `${to}` || name.startsWith(`${to}:`));
  for (const { topic, partition, replicas } of reassignment?.partitions ?? []) {
    const block = blocks.find((one) => one.topic.name === topic && one.number === partition);
    const kept = (host) => block.replicas.find((replica) => replica.host === host);
    block.replicas = replicas.map(hostOf).map((host) => kept(host) ?? { host, lags: false });
  }
  for (const { block: name, from, to, part } of reassignment ? [] : moves) {
    const block = blocks.find((one) => blockName(one, one.serial) === name);
    const others = block.replicas.filter(({ host }) => host.name !== from && host !== hostOf(to));
    // The plan's target is a forecast. The NameNode itself picks none that it knows to be dead.
    const isFree = (one) => one.isUp && others.every(({ host }) => host !== one);
    const host = hostOf(to).isUp ? hostOf(to) : (hosts.find(isFree) ?? hostOf(to));
    block.replicas = [...others, { host, part }];
  }
}

/** Gives how it ends, or nothing if there was more to do. */
async function follow(cluster, spreadDepth) {
  const options = { ...cluster.options, spreadDepth };
  const { verdict, doubts, warnings } = await auditListing(cluster.text, options);
  if (verdict === "healthy") return "healthy";
  // Only the hosts that held a lost block can bring it back, and a repair says so.
  if (verdict === "data-missing") {
    const { leftovers } = await planRepair(cluster.text, options);
    expect(leftovers.map(({ code }) => code).join()).toMatch(/missing|maintenance/);
    if (cluster.hosts.every(({ isUp }) => isUp)) return "reason";
    bringBack(cluster, cluster.hosts);
    return undefined;
  }
  const advice = [...doubts, ...warnings.filter(({ code }) => code === "out-of-sync")];
  for (const { message, hosts = [] } of advice) {
    const cures = CURES.filter(([words]) => words.test(message));
    expect(cures, message).not.toEqual([]);
    for (const [, cure] of cures) cure(cluster, hostsNamed(cluster, hosts));
  }
  if (advice.length > 0) return undefined;
  // A repair cannot tell what to move while fsck's replicas are in doubt, and the audit warns of that.
  const unclear = warnings.some(({ code }) => code === "unverified-replicas");
  if (unclear && !cluster.view.details && cluster.view.release !== "2.7") {
    Object.assign(cluster.view, { details: true, maintenance: true });
    return undefined;
  }
  const plan = await planRepair(cluster.text, options);
  if (plan.warnings.some(({ code }) => code === "guessed-targets")) cluster.view.report = true;
  carryOut(plan, cluster);
  if (plan.moves.length > 0) return undefined;
  // A repair that moves nothing owes a reason for what is left, unless the audit gave it.
  expect([
    ...plan.leftovers,
    ...warnings.filter(({ code }) => code === "min-isr-too-high"),
  ]).not.toEqual([]);
  return "reason";
}

test.each(Object.keys(CASES))("%s", { timeout: TIMEOUT }, async (system) => {
  const ends = { healthy: 0, reason: 0 };
  await forEachCase(system, { levels: true }, async (cluster) => {
    const spreadDepth = cluster.roll.one([undefined, 1]);
    let end;
    for (let round = 0; !end; round++) {
      const before = JSON.stringify([cluster.view, cluster.hosts, cluster.text]);
      end = await follow(cluster, spreadDepth);
      await withInputs(cluster);
      const isStuck = before === JSON.stringify([cluster.view, cluster.hosts, cluster.text]);
      if (!end && (isStuck || round === MOST_ROUNDS)) {
        const { doubts } = await auditListing(cluster.text, { ...cluster.options, spreadDepth });
        throw new Error(`The advice leads nowhere: ${doubts.map(({ message }) => message)}`);
      }
    }
    ends[end]++;
  });
  expect(ends.healthy).toBeGreaterThan(SEEDS.length / 3);
  expect(ends.reason).toBeGreaterThan(SEEDS.length / 50);
});
