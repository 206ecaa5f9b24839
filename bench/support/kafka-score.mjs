// Scores a plan for a change of kafka-changes.mjs. It shares no code with the planner, and assumes
// no more replicas than racks.
import { DISKS, FACTOR } from "./kafka-changes.mjs";

const BYTE_TOLERANCE = 0.01;

const total = (values) => values.reduce((a, b) => a + b, 0);

const leaderOnly = ({ replicas, size, rate }) => ({ replicas: [replicas[0]], size, rate });

/** Each staying broker's fair part of one copy of everything. A rack holds one copy at most. */
export function fairParts(staying) {
  const sizeOf = (rack) => staying.filter((broker) => broker.rack === rack).length;
  const isFull = new Set();
  for (;;) {
    const others = staying.filter(({ rack }) => !isFull.has(rack));
    const part = (FACTOR - isFull.size) / others.length;
    const full = others.find(({ rack }) => sizeOf(rack) * part > 1 + 1e-9);
    if (!full) return staying.map(({ rack }) => (isFull.has(rack) ? 1 / sizeOf(rack) : part));
    isFull.add(full.rack);
  }
}

function countRanges({ staying, partitions }) {
  const quotas = fairParts(staying).map((part) => part * partitions.length);
  return quotas.map((quota) => [Math.floor(quota + 1e-6), Math.ceil(quota - 1e-6)]);
}

/** The input of `FewestMoves.java`. */
export function flowProblem(change) {
  const { brokers, staying, partitions } = change;
  const numbers = new Map(staying.map(({ id }, at) => [id, at]));
  const ranges = countRanges(change);
  return [
    [brokers.at(-1).rack + 1, staying.length, partitions.length, FACTOR],
    ...staying.map(({ rack }, at) => [rack, ...ranges[at]]),
    ...partitions.map(({ replicas }) => {
      const held = replicas.flatMap((id) => numbers.get(id) ?? []);
      return [held.length, ...held];
    }),
  ]
    .map((line) => line.join(" "))
    .join("\n");
}

function loadsOf({ brokers, staying }, partitions, weigh = (_) => 1) {
  const loads = brokers.map(() => 0);
  for (const partition of partitions) {
    for (const id of partition.replicas) loads[id] += weigh(partition);
  }
  return staying.map(({ id }) => loads[id]);
}

/** No plan that balances bytes copies less: it must fill brokers, relieve them, and regain racks. */
function leastBytes(change, quotas) {
  const { brokers, staying, partitions } = change;
  const held = loadsOf(change, partitions, ({ size }) => size);
  const copy = total(partitions.map(({ size }) => size));
  const low = quotas.map((quota) => quota * (1 - BYTE_TOLERANCE));
  const inRack = brokers.map(() => 0);
  for (const [at, { rack }] of staying.entries()) {
    inRack[rack] += Math.max(low[at], Math.min(held[at], quotas[at] * (1 + BYTE_TOLERANCE)));
  }
  const toFill = total(low.map((least, at) => Math.max(0, least - held[at])));
  const toRelieve = Math.max(0, FACTOR * copy - total(inRack.map((sum) => Math.min(sum, copy))));
  const racksOf = (ids) =>
    new Set(ids.filter((id) => brokers[id].stays).map((id) => brokers[id].rack));
  const toRegain = partitions.map(({ replicas, size }) => (FACTOR - racksOf(replicas).size) * size);
  return Math.max(toFill + toRelieve, total(toRegain));
}

/** The widest gap between the leaders that two brokers have of one topic. */
function topicLeaderSpread(change, partitions) {
  const spreads = partitions.map(({ number, count }, at) => {
    if (number > 0) return 0;
    const led = loadsOf(change, partitions.slice(at, at + count).map(leaderOnly));
    return Math.max(...led) - Math.min(...led);
  });
  return spreads.reduce((a, b) => Math.max(a, b));
}

/** The most leaders that one broker's failure hands to one other, over an even spread on other racks. */
function successorPile({ staying }, partitions) {
  const piles = staying.map(({ id, rack }) => {
    const led = partitions.filter(({ replicas }) => replicas[0] === id);
    const others = staying.filter((other) => other.rack !== rack);
    const heirs = others.map(() => 0);
    for (const { replicas } of led) heirs[others.findIndex(({ id }) => id === replicas[1])]++;
    return Math.max(...heirs) / Math.max(1, Math.ceil(led.length / others.length));
  });
  return Math.max(...piles);
}

/** Measures the cluster after a reassignment, as `kafka-reassign-partitions` takes it. */
export function scorePlan(change, reassignment) {
  const { brokers, staying, partitions } = change;
  const planned = new Map(
    reassignment.partitions.map((entry) => [`${entry.topic}-${entry.partition}`, entry.replicas]),
  );
  const after = partitions.map((partition) => {
    const replicas = planned.get(`${partition.topic}-${partition.number}`) ?? partition.replicas;
    const moves = replicas.filter((id) => !partition.replicas.includes(id)).length;
    return { ...partition, replicas, moves };
  });
  const parts = fairParts(staying);
  const copy = total(partitions.map(({ size }) => size));
  const byteQuotas = parts.map((part) => part * copy);
  const ranges = countRanges(change);
  const leaders = loadsOf(change, after.map(leaderOnly));
  const bytesLed = loadsOf(change, after.map(leaderOnly), ({ size }) => size);
  const overTopicQuota = after.map(({ number, count }, at) => {
    if (number > 0) return 0;
    const loads = loadsOf(change, after.slice(at, at + count));
    return total(
      loads.map((held, broker) => Math.max(0, held - Math.ceil(parts[broker] * count - 1e-6))),
    );
  });
  const isSound = ({ replicas }) =>
    replicas.length === FACTOR &&
    replicas.every((id) => brokers[id].stays) &&
    new Set(replicas.map((id) => brokers[id].rack)).size === FACTOR;
  const furthest = (loads, weigh) => {
    const copy = total(partitions.map(weigh));
    return Math.max(...loads.map((held, at) => Math.abs(held / (parts[at] * copy) - 1)));
  };
  const imbalance = (weigh) => furthest(loadsOf(change, after, weigh), weigh);
  const ratesLed = loadsOf(change, after.map(leaderOnly), ({ rate }) => rate);
  return {
    bytes: total(after.map(({ moves, size }) => moves * size)),
    countImbalance: imbalance(() => 1),
    trafficImbalance: imbalance(({ rate }) => rate),
    ledImbalance: Math.max(
      ...ratesLed.map((led) => Math.abs((led * ratesLed.length) / total(ratesLed) - 1)),
    ),
    moves: total(after.map(({ moves }) => moves)),
    unsound: after.filter((partition) => !isSound(partition)).length,
    offQuota: loadsOf(change, after).filter(
      (held, at) => held < ranges[at][0] || held > ranges[at][1],
    ).length,
    leaderSpread: Math.max(...leaders) - Math.min(...leaders),
    topicLeaderSpread: topicLeaderSpread(change, after),
    successorPile: successorPile(change, after),
    bytesLedRatio: Math.max(...bytesLed) / Math.min(...bytesLed),
    overTopicQuota: total(overTopicQuota),
    bytesOverBound:
      total(after.map(({ moves, size }) => moves * size)) / leastBytes(change, byteQuotas),
    byteImbalance: imbalance(({ size }) => size),
  };
}

/** Measures each broker's disks after a reassignment that names the disk of every new replica. */
export function scoreDisks({ brokers, partitions }, reassignment) {
  const planned = new Map(
    reassignment.partitions.map((entry) => [`${entry.topic}-${entry.partition}`, entry]),
  );
  const [before, after] = [0, 1].map(() => brokers.map(() => Array(DISKS).fill(0)));
  let moved = 0;
  for (const { topic, number, replicas, size, disks } of partitions) {
    for (const [at, id] of replicas.entries()) before[id][disks[at]] += size;
    const entry = planned.get(`${topic}-${number}`) ?? { replicas };
    for (const [at, id] of entry.replicas.entries()) {
      const was = disks[replicas.indexOf(id)];
      const dir = entry.log_dirs?.[at] ?? "any";
      after[id][dir === "any" ? was : Number(dir.at(-1))] += size;
      if (dir !== "any" && was !== undefined) moved += size;
    }
  }
  const least = before.map((held) => {
    const share = total(held) / DISKS;
    const beyond = (sign) =>
      total(held.map((bytes) => Math.max(0, sign * (bytes - share) - BYTE_TOLERANCE * share)));
    return Math.max(beyond(1), beyond(-1));
  });
  const off = after.flatMap((held) => held.map((bytes) => (DISKS * bytes) / total(held) - 1 || 0));
  return { diskImbalance: Math.max(...off.map(Math.abs)), movedOverBound: moved / total(least) };
}
