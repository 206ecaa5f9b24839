// Seeded Kafka clusters about to change, as Kafka's tools print them, and a scorer for plans.
// The scorer shares no code with the planner. It assumes no more replicas than racks.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@topo/placement";

const TOPIC_SIZES = [1, 3, 6, 6, 12, 12, 24, 50, 100];
const FACTOR = 3;
export const BYTE_TOLERANCE = 0.01;

const total = (values) => values.reduce((a, b) => a + b, 0);
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

/**
 * `before` and `after` are the brokers of each rack. `layout` is "racks" for Kafka's own assignment,
 * "blind" for one made with no racks, and "skewed" for one whose low ids lead most partitions.
 */
export function generateChange(
  { partitions: wanted, before, after = before, factorBefore = FACTOR, layout = "racks" },
  seed,
) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const brokers = before
    .flatMap((old, rack) =>
      times(Math.max(old, after[rack]), (at) => ({
        rack,
        isOld: at < old,
        stays: at < after[rack],
      })),
    )
    .map((broker, id) => ({ ...broker, id }));
  const old = brokers.filter(({ isOld }) => isOld);
  const rings =
    layout === "blind"
      ? old.map((broker) => [broker])
      : before.map((_, rack) => old.filter((broker) => broker.rack === rack));

  const partitions = [];
  for (let topic = 0; partitions.length < wanted; topic++) {
    const count = Math.min(wanted - partitions.length, TOPIC_SIZES[below(TOPIC_SIZES.length)]);
    const usualSize = 2 ** 28 * Math.exp(2 * normal());
    const turns = rings
      .filter(({ length }) => length > 0)
      .map((ring) => ({ ring, at: below(ring.length), order: random() }))
      .sort((a, b) => a.order - b.order);
    for (let number = 0; number < count; number++) {
      const replicas = times(factorBefore, (position) => {
        const turn = turns[(number + position) % turns.length];
        // Now and then a broker is passed over, as after years of small changes.
        turn.at += random() < 0.1 ? 2 : 1;
        return turn.ring[turn.at % turn.ring.length].id;
      });
      if (layout === "skewed" && random() < 0.7) replicas.sort((a, b) => a - b);
      const size = Math.ceil(Math.min(2 ** 38, usualSize * Math.exp(0.4 * normal())));
      partitions.push({ topic: `topic-${topic}`, number, count, replicas, size });
    }
  }
  return { brokers, staying: brokers.filter(({ stays }) => stays), partitions };
}

/** Writes the three listings, and gives the arguments of `topo plan` that ask for the change. */
export function writeChange({ brokers, partitions }, folder, { withSizes }) {
  mkdirSync(folder, { recursive: true });
  const write = (name, lines) => {
    writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
    return join(folder, name);
  };
  const described = partitions.flatMap(({ topic, number, count, replicas }) => [
    ...(number > 0
      ? []
      : [
          `Topic: ${topic}\tPartitionCount: ${count}\tReplicationFactor: ${replicas.length}\tConfigs: min.insync.replicas=1`,
        ]),
    `\tTopic: ${topic}\tPartition: ${number}\tLeader: ${replicas[0]}\tReplicas: ${replicas}\tIsr: ${replicas}\tElr: \tLastKnownElr: `,
  ]);
  const listed = brokers.map(
    ({ id, rack }) =>
      `kafka${id}.example:9092 (id: ${id} rack: r${rack} isFenced: false) -> (\n\tProduce(0): 0 to 13 [usable: 13]\n)`,
  );
  const drained = brokers.filter(({ stays }) => !stays).map(({ id }) => id);
  const args = [write("topics.txt", described), "--brokers", write("brokers.txt", listed)];
  if (drained.length > 0) args.push("--drain", drained.join());
  if (partitions[0].replicas.length !== FACTOR) args.push("--replication", `${FACTOR}`);
  if (!withSizes) return args;
  const logs = brokers.map(() => []);
  for (const { topic, number, replicas, size } of partitions) {
    const log = { partition: `${topic}-${number}`, size, offsetLag: 0, isFuture: false };
    for (const id of replicas) logs[id].push(log);
  }
  const dirs = logs.map((held, broker) => ({
    broker,
    logDirs: [{ partitions: held, error: null, logDir: "/data" }],
  }));
  return [
    ...args,
    "--log-dirs",
    write("log-dirs.txt", [JSON.stringify({ brokers: dirs, version: 1 })]),
  ];
}

/** Each staying broker's fair part of one copy of everything. A rack holds one copy at most. */
function fairParts(staying) {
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
  const leaders = loadsOf(
    change,
    after.map(({ replicas }) => ({ replicas: [replicas[0]] })),
  );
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
  const bytes = loadsOf(change, after, ({ size }) => size);
  return {
    moves: total(after.map(({ moves }) => moves)),
    unsound: after.filter((partition) => !isSound(partition)).length,
    offQuota: loadsOf(change, after).filter(
      (held, at) => held < ranges[at][0] || held > ranges[at][1],
    ).length,
    leaderSpread: Math.max(...leaders) - Math.min(...leaders),
    overTopicQuota: total(overTopicQuota),
    bytesOverBound:
      total(after.map(({ moves, size }) => moves * size)) / leastBytes(change, byteQuotas),
    byteImbalance: Math.max(...bytes.map((held, at) => Math.abs(held / byteQuotas[at] - 1))),
  };
}
