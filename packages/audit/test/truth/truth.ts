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
  hdfs: (seed, kind) => withInputs(trueHdfs(seed, kind)),
  kafka: (seed, kind) => withInputs(trueKafka(seed, kind)),
};

/** Prints the inputs of a cluster as it is now. */
export async function withInputs(cluster) {
  const { report, table, minIsr } = cluster.view;
  if (cluster.topics) {
    const options = { brokers: await readInventory(brokersOf(cluster)), minIsr };
    return Object.assign(cluster, { text: topicsOf(cluster), options });
  }
  const hasRows = cluster.hosts.some(({ isInTable }) => isInTable);
  const options = {
    status: report ? await readHostStatus(reportOf(cluster)) : undefined,
    inventory: table && hasRows ? await readInventory(tableOf(cluster)) : undefined,
  };
  return Object.assign(cluster, { text: fsckOf(cluster), options });
}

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
      racksOf(live) >= wanted &&
      (!judgesUpgradeDomains || upgradeDomainsOf(live) >= Math.min(3, target));
    return !open && !isSound;
  });
}

const MAX_FAILURES = 20;

/** Where the inputs put a host: a table replaces the cluster's own racks. */
function shownLocation(host, { view, text, options }) {
  if (options.brokers) return !host.condition.endsWith("down") && host.showsRack && host.location;
  if (options.inventory) return host.isInTable && host.location;
  return (view.report || text.includes(`${host.ownLocation}/${host.name}`)) && host.ownLocation;
}

/** When each refusal is right. Any other is a failure, and so is any on a clean cluster. */
const IS_RIGHT = {
  // An answer for a name that no input has would be a yes to a typing mistake.
  "unknown-host"(cluster, { message }) {
    const [, name] = /^"(.*?)"/.exec(message);
    const isShown = (host) =>
      cluster.options.brokers
        ? !host.condition.endsWith("down") || cluster.blocks.some((one) => isOn(one, host))
        : cluster.view.report || cluster.text.includes(host.name);
    return !cluster.hosts.some(
      (host) => isShown(host) && (host.name === name || isIn(shownLocation(host, cluster), name)),
    );
  },
  // A side file that has none of the listed hosts cannot be told from another cluster's.
  "unrelated-inputs": ({ hosts, blocks, text, options }) =>
    hosts.every((host) =>
      options.brokers
        ? host.condition.endsWith("down") || !blocks.some((one) => isOn(one, host))
        : !host.isInTable || !text.includes(host.name),
    ),
  // With no rack in any input, not even a placeholder, a flag or a file was forgotten.
  "no-racks": (cluster) => cluster.hosts.every((host) => !shownLocation(host, cluster)),
};

export const isOn = ({ replicas }, host) => replicas.some((replica) => replica.host === host);

/** Runs a check on each seed's cluster. A failure names the seeds, and shows the first listing. */
export async function forEachCase(system, kind, check, seeds = SEEDS) {
  const failures = [];
  for (const seed of seeds) {
    const cluster = await CASES[system](seed, kind);
    try {
      await check(cluster);
    } catch (error) {
      if (!kind.clean && IS_RIGHT[error.code]?.(cluster, error)) continue;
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
