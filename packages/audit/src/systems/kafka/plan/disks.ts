import type { MovePlan } from "@topo/placement";
import { counted, groupBy, NOTHING, remembered, someOf, sum } from "topo-internal";
import { type Problem, problemsThatApply } from "../../../model/problem";
import { type Arrangement, arrange, type Stored } from "../disks/arrange";
import { type Space, spacesOf } from "../disks/spaces";
import type { BrokerLogs } from "./log-dirs";
import { type Partition, partitionFinder } from "./partitions";
import type { KafkaPlan, ReassignmentEntry } from "./plan";
import type { ChangeRequest } from "./request";

/** A replica that goes from one disk of a broker to another. */
export interface DiskMove {
  /** The partition's place in the listing. */
  readonly index: number;
  readonly broker: string;
  readonly size: number;
}

export type Side = "sources" | "targets";

/** When its copies do not pack into its disks, a broker is offered this part of the room. */
const LESS_ROOM = 0.9;

/** One broker's log directories, before and after the plan. */
class BrokerDisks {
  readonly spaces: Space[];
  /** For new replicas from other brokers. */
  room: number;
  /** So much always packs, since one disk can take it all. */
  readonly sureRoom: number;
  stored: readonly Stored[] = NOTHING;
  arranged: Arrangement | undefined;
  /** By partition, the disks that replicas leave, and those that the plan gives them. */
  sources = new Map<number, string | undefined>();
  targets = new Map<number, string>();

  constructor(
    readonly report: BrokerLogs,
    readonly drain: readonly string[],
  ) {
    const byDir = groupBy(report.logs, ({ dir }) => dir);
    const heldIn = (path: string) => sum(byDir.get(path)?.map(({ size }) => size) ?? NOTHING);
    this.spaces = spacesOf(report.disks ?? NOTHING, heldIn);
    const rooms = this.spaces.flatMap(({ path, room }) => (drain.includes(path) ? [] : room));
    const leaving = sum(drain.map(heldIn));
    const open = rooms.filter((room) => room >= 0);
    this.room = open.length > 0 ? Math.max(0, sum(open) - leaving) : -1;
    this.sureRoom = Math.max(0, Math.max(...rooms) - leaving);
  }
}

/** Chooses a disk for each new replica, empties disks and evens them, on the brokers that have a choice. */
export class Disks {
  readonly #brokers = new Map<string, BrokerDisks>();

  constructor(
    private readonly partitions: readonly Partition[],
    private readonly request: ChangeRequest,
  ) {
    const { logDirs = [], drainedDisks, drained } = request;
    for (const report of logDirs) {
      const name = `${report.broker}`;
      const { disks = [] } = report;
      const isDrained = (path: string) =>
        drainedDisks.some((disk) => disk.broker === name && disk.path === path);
      const drain = disks.map(({ path }) => path).filter(isDrained);
      if (disks.length > 1 || drain.length > 0) {
        const isLeaving = drained.some((broker) => broker.name === name);
        this.#brokers.set(name, new BrokerDisks(report, isLeaving ? [] : drain));
      }
    }
  }

  /** Undefined for a broker with one disk, which has its own room. */
  roomOf(broker: string): number | undefined {
    return this.#brokers.get(broker)?.room;
  }

  /** A partition in a reassignment. It names the disks that the replicas on `movers` get or leave. */
  entryOf(
    index: number,
    replicas: number[],
    side: Side = "targets",
    movers = replicas,
  ): ReassignmentEntry {
    const { topic, partition } = this.partitions[index]!;
    if (this.#brokers.size === 0) return { topic, partition, replicas };
    const dirOf = (id: number) =>
      movers.includes(id) ? this.#brokers.get(`${id}`)?.[side].get(index) : undefined;
    if (!replicas.some(dirOf)) return { topic, partition, replicas };
    return { topic, partition, replicas, log_dirs: replicas.map((id) => dirOf(id) ?? "any") };
  }

  /**
   * Lays a plan between brokers out on their disks. False if it must be made again: a broker has
   * less room than the sum of its disks showed, or a disk to empty needs the help of other brokers.
   */
  arrange({ changes }: MovePlan): boolean {
    if (this.#brokers.size === 0) return true;
    const { balance, tolerance } = this.request;
    const find = partitionFinder(this.partitions);
    const coming = new Map<string, Stored[]>();
    const going = new Map<string, number[]>();
    for (const { id, index, moves, dropped } of changes) {
      for (const { from, to, bytes } of moves) {
        remembered(coming, to, () => []).push({ id, index, size: bytes });
        if (from !== undefined) remembered(going, from, () => []).push(index);
      }
      for (const from of dropped) remembered(going, from, () => []).push(index);
    }
    let fits = true;
    for (const [name, disks] of this.#brokers) {
      const arrivals = coming.get(name) ?? [];
      const { staying, left } = this.#sortOut(
        name,
        disks,
        find,
        arrivals,
        new Set(going.get(name)),
      );
      disks.stored = staying.concat(arrivals);
      const evens = balance.includes("disks");
      if (!evens && arrivals.length + disks.drain.length === 0) disks.arranged = undefined;
      else
        disks.arranged = arrange(disks.spaces, disks.stored, {
          drain: disks.drain,
          evens,
          tolerance,
        });
      disks.sources = left;
      disks.targets = new Map();
      for (const [{ index, dir }, target] of disks.arranged?.dirs ?? NOTHING) {
        disks.sources.set(index!, dir);
        disks.targets.set(index!, target);
      }
      const unplaced = disks.arranged?.unplaced ?? NOTHING;
      if (unplaced.length === 0) continue;
      fits = false;
      const bytes = sum(arrivals.map(({ size }) => size));
      if (bytes > 0) {
        const offered = Math.max(disks.sureRoom, LESS_ROOM * bytes);
        disks.room = bytes > disks.sureRoom ? offered : 0;
        continue;
      }
      for (const { index } of unplaced) {
        const partition = this.partitions[index!]!;
        partition.evicted = [...partition.evicted, name];
      }
    }
    return fits;
  }

  /**
   * The logs that a broker keeps, and the disks of those that it gives up. One that the listing
   * lacks, or that is on its way, stays put.
   */
  #sortOut(
    broker: string,
    { report, spaces }: BrokerDisks,
    find: (name: string) => number | undefined,
    arrivals: readonly Stored[],
    departures: ReadonlySet<number>,
  ) {
    const futures = report.logs.filter(({ isFuture }) => isFuture);
    const busy = new Set(futures.map(({ partition }) => find(partition)));
    for (const { index } of arrivals) busy.add(index);
    const staying: Stored[] = [];
    const left = new Map<number, string | undefined>();
    for (const { partition: id, size, dir, isFuture } of report.logs) {
      const index = find(id);
      if (index !== undefined && departures.has(index)) {
        if (!isFuture) left.set(index, dir);
      } else if (spaces.some(({ path }) => path === dir)) {
        const partition = this.partitions[index!];
        const fixed = !partition || busy.has(index) || !mayChangeDisks(partition, broker);
        staying.push({ id, index, size, dir, fixed });
      }
    }
    return { staying, left };
  }

  get moves(): DiskMove[] {
    return [...this.#brokers].flatMap(([broker, { stored, arranged }]) =>
      stored
        .filter((replica) => replica.dir !== undefined && arranged?.dirs.has(replica))
        .map(({ index, size }) => ({ index: index!, broker, size })),
    );
  }

  summary(): Pick<KafkaPlan, "disks" | "diskMoves"> {
    const all = [...this.#brokers];
    const disks = all.flatMap(([broker, { spaces, report, stored, arranged }]) => {
      const before = groupBy<Pick<Stored, "size" | "dir">, unknown>(report.logs, ({ dir }) => dir);
      const after = groupBy(stored, (replica) => arranged?.dirs.get(replica) ?? replica.dir);
      return spaces.map(({ path, capacity, foreign }) => {
        const loadOf = (logs: readonly { size: number }[] = NOTHING) => {
          const bytes = sum(logs.map(({ size }) => size));
          const load = { replicas: logs.length, bytes };
          return capacity ? { ...load, fullness: (bytes + foreign) / capacity } : load;
        };
        return { broker, path, before: loadOf(before.get(path)), after: loadOf(after.get(path)) };
      });
    });
    const { moves } = this;
    const lowerBoundBytes = sum(all.map(([, { arranged }]) => arranged?.lowerBoundBytes ?? 0));
    const bytes = sum(moves.map(({ size }) => size));
    return { disks, diskMoves: { count: moves.length, bytes, lowerBoundBytes } };
  }

  obstacles(): Problem[] {
    const all = [...this.#brokers];
    const uneven = all.flatMap(([name, { arranged }]) => (arranged?.isEven === false ? name : []));
    const stuck = all.flatMap(([name, { stored, drain }]) =>
      stored.flatMap(({ id, dir, fixed }) =>
        fixed && drain.includes(dir!) ? `${id} on ${name}:${dir}` : [],
      ),
    );
    return problemsThatApply([
      [
        "disk-not-empty",
        stuck.length > 0,
        `Do not pull the disk: ${counted(stuck.length, "replica")} would stay (${someOf(stuck)}). The warnings say why, unless the listing lacks the partition or it is already moving between disks.`,
      ],
      [
        "unbalanced",
        uneven.length > 0,
        `The disks of broker ${someOf(uneven, 10)} stay uneven. Their partitions are too large or may not move, or free space is short. A higher \`tolerance\` accepts this.`,
      ],
    ]);
  }
}

/** Kafka's tool sends a move between disks as a reassignment, so most holds apply to it too. */
function mayChangeDisks({ replicas, obstacle, evicted }: Partition, broker: string): boolean {
  const isHeld = obstacle !== undefined && obstacle !== "min-isr-capped";
  return replicas.includes(broker) && !isHeld && !evicted.includes(broker);
}
