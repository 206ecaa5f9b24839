import type { Problem } from "@topo/audit";
import { byteSize, remembered, sum } from "topo-internal";
import type { BrokerDisks } from "../kafka/cluster";
import type { Step } from "./position";
import { problemOf, type View, without } from "./view";

/** A disk is nearly full when less is free than this share of it, and than this many bytes. */
const RESERVE = { share: 0.05, bytes: 100 * 2 ** 30 };

/** One new replica that is not yet in sync. */
export interface Copy {
  readonly name: string;
  readonly to: number;
  /** The leader's, or undefined if it did not say. */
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

export function copiesOf(steps: readonly Step[], view: View, dirs: readonly BrokerDisks[]): Copy[] {
  const sizes = new Map(
    dirs.map(({ broker, logs }) => [broker, new Map(logs.map((log) => [log.partition, log.size]))]),
  );
  return steps.flatMap(({ name, replicas }) => {
    const live = view.partitions.get(name)!;
    const size = sizes.get(live.leader)?.get(name);
    return without(replicas, [...without(live.replicas, live.adding), ...live.isr]).map((to) => {
      return { name, to, size, left: Math.max(0, (size ?? 0) - (sizes.get(to)?.get(name) ?? 0)) };
    });
  });
}

export function diskProblems(copies: readonly Copy[], dirs: readonly BrokerDisks[]): Problem[] {
  const reserveOf = ({ total }: { total: number }) =>
    Math.min(total * RESERVE.share, RESERVE.bytes);
  const cases = [...new Set(copies.map(({ to }) => to))].flatMap((id) => {
    const report = dirs.find(({ broker }) => broker === id);
    if (!report) return [];
    const { failed } = report;
    const disks = report.disks.flatMap(({ total, usable = 0 }) => (total ? { total, usable } : []));
    if (failed.length > 0) return `broker ${id} has a failed log directory, ${failed[0]}`;
    const needed = sum(copies.filter(({ to }) => to === id).map(({ left }) => left));
    const rooms = disks.map((disk) => disk.usable - reserveOf(disk));
    if (disks.length === 0 || (sum(rooms) >= needed && Math.min(...rooms) >= 0)) return [];
    const free = disks.map(({ usable }) => byteSize(usable)).join(" + ");
    return `broker ${id} is nearly full, with ${free} free and ${byteSize(needed)} still to receive`;
  });
  return problemOf("disk", cases, "Make room there, or undo the plan with --rollback.");
}

export function stalled(copies: readonly Copy[]): Problem[] {
  const cases = copies.map(({ name, to, size, left }) => {
    const bytes = size === undefined ? "" : ` (${byteSize(left)} of ${byteSize(size)} to go)`;
    return `${name} is not reaching broker ${to}${bytes}`;
  });
  const advice =
    "If its brokers are well, writes may outrun the copy: raise --throttle. --rollback cancels it.";
  return problemOf("stalled", cases, advice);
}

/** Measures the copying of each stage. A copy that writes outrun makes no headway, though it grows. */
export class Meter {
  readonly #stages = new Map<
    number,
    { since: number; first: number; least: number; bytes: number }
  >();

  read(stage: number, copies: readonly Copy[], now: number) {
    if (copies.some(({ size }) => size === undefined)) return undefined;
    const left = sum(copies.map((copy) => copy.left));
    const start = () => ({ since: now, first: left, least: Infinity, bytes: 0 });
    const tally = remembered(this.#stages, stage, start);
    const hasAdvanced = left < tally.least;
    tally.least = Math.min(tally.least, left);
    tally.bytes = Math.max(tally.bytes, sum(copies.map(({ size }) => size!)));
    const { since, first, bytes } = tally;
    const rate = first > left ? (1000 * (first - left)) / (now - since) : undefined;
    const secondsLeft = rate && left / rate;
    return { hasAdvanced, progress: { stage, bytes, copied: bytes - left, rate, secondsLeft } };
  }
}
