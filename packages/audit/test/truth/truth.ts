// A true cluster with the inputs that topo gets of it, and plain statements of what is true there.
import { readInventory } from "@topo/inventory";
import { readHostStatus } from "../../src/index";
import { isIn } from "../random-cluster";
import { trueHdfs } from "./hdfs-cluster";
import { fsckOf, reportOf, tableOf } from "./hdfs-print";
import { brokersOf, topicsOf, trueKafka } from "./kafka-cluster";

/** `TOPO_TRUTH_CLUSTERS=100000` runs the long version, and `TOPO_TRUTH_FROM` is the first seed. */
export const SEEDS = Array.from(
  { length: Number(process.env.TOPO_TRUTH_CLUSTERS ?? 500) },
  (_, at) => at + Number(process.env.TOPO_TRUTH_FROM ?? 0),
);

/** It only stops a hang. */
export const TIMEOUT = 120_000 + SEEDS.length * 100;

/**
 * Each gives `{ hosts, blocks, roll, text, options }`. A host has its true `location` and `isUp`;
 * a block has `replicas` of `{ host, part, isCorrupt, lags }`, `target`, `needed` and `minIsr`.
 */
export const CASES = {
  async hdfs(seed, kind) {
    const cluster = trueHdfs(seed, kind);
    const { report, table } = cluster.view;
    const hasRows = cluster.hosts.some(({ isInTable }) => isInTable);
    const options = {
      status: report ? await readHostStatus(reportOf(cluster)) : undefined,
      inventory: table && hasRows ? await readInventory(tableOf(cluster)) : undefined,
    };
    return { ...cluster, text: fsckOf(cluster), options };
  },
  async kafka(seed, kind) {
    const cluster = trueKafka(seed, kind);
    const options = {
      brokers: await readInventory(brokersOf(cluster)),
      minIsr: cluster.view.minIsr,
    };
    return { ...cluster, text: topicsOf(cluster), options };
  },
};

const distinct = (values) => new Set(values).size;

export const isLive = ({ host, isCorrupt, lags }) => host.isUp && !isCorrupt && !lags;

/** Whole copies, or distinct parts. */
export const copiesIn = (replicas) => distinct(replicas.map(({ host, part }) => part ?? host));

export const racksOf = (replicas) => distinct(replicas.map(({ host }) => host.location));

export const upgradeDomainsOf = (replicas) =>
  distinct(replicas.map(({ host }) => host.upgradeDomain ?? host));

/** The hosts that some input shows. A question about any other is rightly refused. */
export function shownHosts({ hosts, view, text }) {
  const isListed = ({ name }) => view.report || view.table || !view.release || text.includes(name);
  return hosts.some(isListed) ? hosts.filter(isListed) : hosts;
}

/** The hosts that some names and paths stand for in truth. */
export function hostsNamed({ hosts }, names) {
  return hosts.filter(({ name, location }) =>
    names.some((text) => text === name || isIn(location, text)),
  );
}

/** The blocks that can be read, or written with acks=all, now but not without these hosts. */
export function harmedWithout({ blocks }, stopped) {
  return blocks.filter(({ replicas, needed, minIsr = 0 }) => {
    const live = replicas.filter(isLive);
    const before = copiesIn(live);
    const after = copiesIn(live.filter(({ host }) => !stopped.includes(host)));
    return [needed, minIsr].some((least) => before >= least && after < least);
  });
}

function* choices(items, count) {
  if (count === 0) yield [];
  for (let at = 0; count > 0 && at <= items.length - count; at++) {
    for (const rest of choices(items.slice(at + 1), count - 1)) yield [items[at], ...rest];
  }
}

/** One rack's failure would lose the block or stop its writes, and some placement would not. */
export function isNeedlesslyCrowded({ replicas, target, needed, minIsr = 0 }, hosts) {
  const least = Math.max(needed, minIsr);
  const outlasts = (holders) =>
    holders.every(
      ({ location }) => holders.filter((host) => host.location !== location).length >= least,
    );
  const holders = replicas.flatMap(({ host, isObserver }) => (isObserver ? [] : host));
  if (holders.length !== target || outlasts(holders)) return false;
  return [...choices(hosts, target)].some(outlasts);
}

/** The NameNode gives a group a rack for each data part. No more are wanted, if it outlasts any one. */
function isLeftAlone({ replicas, needed }) {
  const live = replicas.filter(isLive);
  const without = ({ host: { location } }) => live.filter(({ host }) => host.location !== location);
  return racksOf(live) >= needed && live.every((one) => copiesIn(without(one)) >= needed);
}

/** The finished blocks that lack a copy, a rack or an upgrade domain, or that crowd a rack. */
export function faultsIn({ blocks, hosts, view }, system) {
  const inService = hosts.filter(({ isUp, condition }) => isUp && condition !== "leaving");
  const racks = distinct(inService.map(({ location }) => location));
  return blocks.filter((block) => {
    const { replicas, target, coding, needed, topic, open } = block;
    // A minimum that no input shows could be above any factor. The report says that it is unknown.
    const minIsr = topic && (topic.showsMinIsr || view.minIsr) ? block.minIsr : 0;
    const live = replicas.filter(isLive);
    // A host in maintenance is expected back, so HDFS counts its copies.
    const resting = replicas.filter(
      ({ host, isCorrupt }) => host.condition === "maintenance" && !isCorrupt,
    );
    const wanted = Math.min(system === "hdfs" && !coding ? 2 : target, target, racks);
    const judgesUpgradeDomains = !coding && hosts.some(({ upgradeDomain }) => upgradeDomain);
    const isSound =
      copiesIn(live) >= Math.max(needed, minIsr) &&
      !isNeedlesslyCrowded(block, inService) &&
      copiesIn([...live.filter(({ host }) => host.condition !== "leaving"), ...resting]) >=
        target &&
      (racksOf(live) >= wanted || (coding && isLeftAlone(block))) &&
      (!judgesUpgradeDomains || upgradeDomainsOf(live) >= Math.min(3, target));
    return !open && !isSound;
  });
}

const MAX_FAILURES = 20;

/** Refusing to answer harms nobody, but only these refusals are fair, and none on a clean cluster. */
const FAIR_REFUSALS = ["unknown-host", "unrelated-inputs", "no-racks"];

/** Runs a check on each seed's cluster. A failure names the seeds, and shows the first listing. */
export async function forEachCase(system, kind, check) {
  const failures = [];
  let refused = 0;
  for (const seed of SEEDS) {
    const cluster = await CASES[system](seed, kind);
    try {
      await check(cluster);
    } catch (error) {
      const isFair = !kind.clean && FAIR_REFUSALS.includes(error.code);
      if (isFair && ++refused < 10 + SEEDS.length / 8) continue;
      if (failures.push({ seed, error, cluster }) === MAX_FAILURES) break;
    }
  }
  if (failures.length === 0) return;
  const [{ error, cluster }] = failures;
  error.message = [
    ...failures.map(({ seed, error }) => `Seed ${seed}: ${error.message}`),
    ...[cluster.view, ...cluster.hosts].map((fact) => JSON.stringify(fact)),
    cluster.text,
  ].join("\n");
  throw error;
}
