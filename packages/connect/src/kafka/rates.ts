import type { KafkaSnapshot, WriteRates } from "@topo/audit";
import { duration, sum } from "topo-internal";
import { type Clock, REAL_CLOCK } from "../loop/clock";
import type { KafkaReader, Offsets } from "./cluster";
import { partitionsOf, upIds } from "./state";

const INTERVALS = 5;
const INTERVAL_MS = 2000;
const ALIKE = 0.25;

interface Sample {
  /** By partition, the size of its leader's log. */
  readonly sizes: ReadonlyMap<string, number>;
  readonly offsets: ReadonlyMap<string, Offsets> | undefined;
  readonly at: number;
  readonly took: number;
}

async function sample(
  reader: KafkaReader,
  leaders: ReadonlyMap<string, number>,
  clock: Clock,
): Promise<Sample> {
  const ids = [...new Set(leaders.values())];
  const start = clock.now();
  const [dirs, offsets] = await Promise.all([reader.logDirs(ids), reader.offsets?.()]);
  const took = clock.now() - start;
  const sizes = new Map<string, number>();
  for (const { broker, logs } of dirs) {
    for (const { partition, size, isFuture } of logs) {
      if (!isFuture && leaders.get(partition) === broker) sizes.set(partition, size);
    }
  }
  return { sizes, offsets, at: start + took / 2, took };
}

/** What a log gained between two samples. NaN where either sample lacks it. */
function growthOf(before: Sample, after: Sample, name: string) {
  const sizeIn = ({ sizes }: Sample) => sizes.get(name) ?? NaN;
  const [from, to] = [before.offsets?.get(name), after.offsets?.get(name)];
  const records = (to?.end ?? NaN) - (from?.end ?? NaN);
  return {
    bytes: sizeIn(after) - sizeIn(before),
    records,
    /** Where offsets cannot be read at all, time stands in for records. */
    work: before.offsets ? records : after.at - before.at,
    isTrimmed: from?.start !== to?.start,
  };
}

type Growth = ReturnType<typeof growthOf>;

/** A cut that is smaller than the writes shows only as records that seem small. */
function agreeing(growths: readonly Growth[]): Growth[] {
  const sizes = growths.flatMap(({ bytes, work }) => (work > 0 ? bytes / work : []));
  const usual = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  return growths.filter(
    ({ bytes, work }) => Math.abs(bytes - usual * work) <= ALIKE * usual * work,
  );
}

/** The bytes written to a partition over all the samples, going by the intervals in which its log only grew. */
function bytesWritten(samples: readonly Sample[], name: string) {
  const growths = samples.slice(1).map((after, at) => growthOf(samples[at]!, after, name));
  const all = growthOf(samples[0]!, samples.at(-1)!, name);
  // An offset that falls belongs to a new topic of the same name, or to a log that was truncated.
  if (Number.isNaN(all.work) || growths.some(({ work }) => work < 0)) return undefined;
  const grown = growths.filter(
    ({ bytes, work, isTrimmed }) => bytes >= 0 && work >= 0 && !isTrimmed,
  );
  const clean = growths.some(({ bytes }) => bytes < 0) ? agreeing(grown) : grown;
  if (2 * clean.length < growths.length) return undefined;
  const bytes = sum(clean.map((growth) => growth.bytes));
  const work = sum(clean.map((growth) => growth.work));
  if (bytes === 0) return all.records > 0 ? undefined : 0;
  if (clean.length === growths.length) return bytes;
  return work > 0 ? (bytes * all.work) / work : undefined;
}

/** Watches the logs grow for ten seconds or more. No record's timestamp is used, since producers set those. */
export async function measureRates(
  reader: KafkaReader,
  snapshot: KafkaSnapshot,
  clock: Clock = REAL_CLOCK,
): Promise<WriteRates> {
  const up = new Set(upIds(snapshot));
  const partitions = partitionsOf(snapshot);
  const leaders = new Map<string, number>();
  for (const [name, { leader }] of partitions) if (up.has(leader)) leaders.set(name, leader);
  const since = new Date().toISOString().slice(11, 19);
  const samples = [await sample(reader, leaders, clock)];
  while (samples.length <= INTERVALS) {
    // A sample's moment is known only to within the time that it took.
    const { took } = samples.at(-1)!;
    await clock.sleep(Math.max(INTERVAL_MS - took, took));
    samples.push(await sample(reader, leaders, clock));
  }
  const seconds = (samples.at(-1)!.at - samples[0]!.at) / 1000;
  const rates: WriteRates["rates"][number][] = [];
  for (const [name, { topic, partition }] of partitions) {
    const bytes = bytesWritten(samples, name);
    if (bytes !== undefined) rates.push({ topic, partition, bytesPerSecond: bytes / seconds });
  }
  return { rates, period: `the ${duration(Math.round(seconds))} from ${since} UTC` };
}
