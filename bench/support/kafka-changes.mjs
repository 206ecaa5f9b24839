// Seeded Kafka clusters about to change, as Kafka's tools print them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@topo/placement";

const TOPIC_SIZES = [1, 3, 6, 6, 12, 12, 24, 50, 100];
export const FACTOR = 3;
export const DISKS = 4;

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
      partitions.push({
        topic: `topic-${topic}`,
        number,
        count,
        replicas,
        size,
        rate: 0,
        disks: [0],
      });
    }
  }
  // A topic's size is its rate times its retention, which differs widely between topics.
  let retention = 0;
  for (const partition of partitions) {
    if (partition.number === 0) retention = 86_400 * Math.exp(normal());
    partition.rate = Math.ceil((partition.size / retention) * Math.exp(0.2 * normal()));
    partition.disks = times(FACTOR, () => Math.floor(DISKS * random() ** 1.5));
  }
  return { brokers, staying: brokers.filter(({ stays }) => stays), partitions };
}

/** Writes the listings and the rates, and gives the arguments of `topo plan` that ask for the change. */
export function writeChange({ brokers, partitions }, folder) {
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
  function logDirs(name, disksEach) {
    const logs = brokers.map(() => times(disksEach, () => []));
    for (const { topic, number, replicas, size, disks } of partitions) {
      const log = { partition: `${topic}-${number}`, size, offsetLag: 0, isFuture: false };
      for (const [at, id] of replicas.entries()) logs[id][disks[at] % disksEach].push(log);
    }
    const dirs = logs.map((disks, broker) => ({
      broker,
      logDirs: disks.map((held, at) => ({ partitions: held, error: null, logDir: `/data${at}` })),
    }));
    return ["--log-dirs", write(name, [JSON.stringify({ brokers: dirs, version: 1 })])];
  }
  const rows = partitions.map(({ topic, number, rate }) => `${topic},${number},${rate}`);
  return {
    args,
    sizes: logDirs("log-dirs.txt", 1),
    disks: logDirs("disks.txt", DISKS),
    rates: ["--rates", write("rates.csv", ["topic,partition,bytes_per_second", ...rows])],
  };
}
