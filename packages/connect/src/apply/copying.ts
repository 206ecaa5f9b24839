import { type Disk, type Problem, roomOn } from "@topo/audit";
import { byteSize, groupBy, sum } from "topo-internal";
import type { BrokerDisks } from "../kafka/cluster";
import type { Work } from "./position";
import { problemOf } from "./problems";
import { replicaName } from "./route";
import { logFinder, type Seen, without } from "./view";

/** One new replica that is not yet in sync, or one on its way to another disk of its broker. */
export interface Copy {
  readonly name: string;
  readonly to: number;
  /** Undefined while that is left to Kafka. */
  readonly dir: string | undefined;
  /** Of the log that it is made from. Undefined if its broker did not say. */
  readonly size: number | undefined;
  readonly left: number;
}

export interface CopyProgress {
  readonly stage: number;
  /** Of the copies that this run has seen in the stage. */
  readonly bytes: number;
  readonly copied: number;
  /** Bytes a second by which the work left has shrunk, over all brokers. */
  readonly rate?: number;
  readonly secondsLeft?: number;
}

export function copiesOf({ steps, diskMoves }: Work, seen: Seen): Copy[] {
  const logOf = logFinder(seen);
  const chosen = new Map(
    diskMoves.map(({ name, broker, dir }) => [replicaName(name, broker), dir]),
  );
  const copy = (name: string, to: number, dir?: string, size?: number, copied = 0): Copy => {
    return { name, to, dir, size, left: Math.max(0, (size ?? 0) - copied) };
  };
  const betweenBrokers = steps.flatMap(({ name, replicas }) => {
    const live = seen.view.partitions.get(name)!;
    const size = logOf(live.leader, name)?.size;
    return without(replicas, [...without(live.replicas, live.adding), ...live.isr]).map((to) => {
      const log = logOf(to, name);
      return copy(name, to, chosen.get(replicaName(name, to)) ?? log?.dir, size, log?.size);
    });
  });
  const betweenDisks = diskMoves.flatMap(({ name, broker, dir }) => {
    const [log, future] = [logOf(broker, name), logOf(broker, name, true)];
    if (log?.dir === dir || !seen.view.partitions.get(name)!.replicas.includes(broker)) return [];
    return copy(name, broker, dir, log?.size, future?.dir === dir ? future.size : 0);
  });
  return [...betweenBrokers, ...betweenDisks];
}

const hasSpace = (disk: Disk): disk is Disk & { total: number; usable: number } =>
  disk.total !== undefined && disk.usable !== undefined;

/** The brokers that answer, and do not tell the free space that some copies need. */
export const uncheckedBrokers = (copies: readonly Copy[], { dirs }: Seen) =>
  [...new Set(copies.map(({ to }) => to))].filter((id) => {
    const disks = dirs.get(id)?.disks;
    return disks && (disks.length === 0 || !disks.every(hasSpace));
  });

function faultOf(copies: readonly Copy[], { disks, failed }: BrokerDisks): string | undefined {
  const volumeOf = ({ path, volume = path }: Disk) => volume;
  const diskOf = ({ dir }: Copy) => disks.find(({ path }) => path === dir);
  const mayTakeAny = copies.some(({ dir }) => dir === undefined);
  const broken = failed.find((path) => mayTakeAny || copies.some(({ dir }) => dir === path));
  if (broken) return `has a failed log directory, ${broken}`;
  const stray = copies.find((copy) => copy.dir !== undefined && !diskOf(copy));
  if (stray) return `has no log directory ${stray.dir}`;
  if (disks.length === 0 || !disks.every(hasSpace)) return undefined;
  const nearlyFull = (some: readonly (typeof disks)[number][], needed: number) =>
    `is nearly full, with ${some.map(({ path, usable }) => `${byteSize(usable)} free in ${path}`).join(", ")} and ${byteSize(needed)} still to receive`;
  const volumes = [...groupBy(disks, volumeOf).values()].map((dirs) => {
    const own = copies.filter(({ dir }) => dirs.some(({ path }) => path === dir));
    return { disk: dirs[0]!, own, needed: sum(own.map(({ left }) => left)) };
  });
  const full = volumes.find(
    ({ disk, own, needed }) => (mayTakeAny || own.length > 0) && roomOn(disk) < needed,
  );
  const needed = sum(copies.map(({ left }) => left));
  if (full) return nearlyFull([full.disk], mayTakeAny ? needed : full.needed);
  const all = volumes.map(({ disk }) => disk);
  return mayTakeAny && sum(all.map(roomOn)) < needed ? nearlyFull(all, needed) : undefined;
}

export function diskProblems(
  copies: readonly Copy[],
  { view, dirs }: Seen,
  rollback: boolean,
): Problem[] {
  const receivers = [...groupBy(copies, ({ to }) => to)].filter(([id]) => view.brokers.has(id));
  const silent = receivers.flatMap(([id]) =>
    dirs.has(id) ? [] : `broker ${id} does not say what room is on its disks`,
  );
  if (silent.length > 0)
    return problemOf("disk", silent, "Check that broker, and the Describe ACL on the cluster.");
  const cases = receivers.flatMap(([id, own]) => {
    const fault = faultOf(own, dirs.get(id)!);
    return fault ? `broker ${id} ${fault}` : [];
  });
  const orElse = rollback ? "make a new plan" : "undo the plan with --rollback";
  return problemOf("disk", cases, `Make room there, or ${orElse}.`);
}

export function stalled(copies: readonly Copy[], rollback: boolean): Problem[] {
  const cases = copies.map(({ name, to, size, left }) => {
    const bytes = size === undefined ? "" : ` (${byteSize(left)} of ${byteSize(size)} to go)`;
    return `${name} is not reaching broker ${to}${bytes}`;
  });
  const cancel = rollback ? "" : " --rollback cancels it.";
  const advice = `If its brokers are well, writes may outrun the copy: raise --throttle.${cancel}`;
  return problemOf("stalled", cases, advice);
}

/** What has been seen of the copies that were begun together. Sizes are of the work left. */
export interface Meter {
  readonly since: number;
  readonly first: number;
  readonly least: number;
  readonly bytes: number;
}

/** A copy that writes outrun makes no headway, though it grows. */
export function measure(last: Meter | undefined, copies: readonly Copy[], now: number) {
  if (copies.some(({ size }) => size === undefined)) return undefined;
  const left = sum(copies.map((copy) => copy.left));
  const { since = now, first = left, least = left } = last ?? {};
  const bytes = Math.max(last?.bytes ?? 0, sum(copies.map(({ size }) => size!)));
  const rate = first > left ? (1000 * (first - left)) / (now - since) : undefined;
  return {
    meter: { since, first, least: Math.min(least, left), bytes },
    hasAdvanced: left < least,
    progress: { bytes, copied: bytes - left, rate, secondsLeft: rate && left / rate },
  };
}
