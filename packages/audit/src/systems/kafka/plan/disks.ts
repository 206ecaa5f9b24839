import type { MovePlan } from "@topo/placement";
import { counted, groupBy, NOTHING, remembered, someOf, sum } from "topo-internal";
import { type Problem, problemsThatApply } from "../../../model/problem";
import { type Arrangement, arrange, type Stored } from "../disks/arrange";
import { type Space, spacesOf } from "../disks/spaces";
import type { BrokerLogs, Log } from "./log-dirs";
import type { Partition } from "./partitions";
import type { KafkaPlan } from "./plan";
import type { ChangeRequest } from "./request";

/** A replica that goes from one disk of a broker to another. */
export interface DiskMove {
  /** The partition's place in the listing. */
  readonly index: number;
  readonly broker: string;
}

/** When its copies do not pack into its disks, a broker is offered this part of the room. */
const LESS_ROOM = 0.9;

/** One broker's log directories, before and after the plan. */
class BrokerDisks {
  readonly spaces: Space[];
  readonly logs: ReadonlyMap<string, Log>;
  /** For new replicas from other brokers. */
  room: number;
  /** So much always packs, since one disk can take it all. */
  readonly sureRoom: number;
  stored: readonly Stored[] = NOTHING;
  arranged: Arrangement | undefined;

  constructor(
    readonly report: BrokerLogs,
    readonly drain: readonly string[],
  ) {
    const byDir = groupBy(report.logs, ({ dir }) => dir);
    const heldIn = (path: string) => sum(byDir.get(path)?.map(({ size }) => size) ?? NOTHING);
    this.spaces = spacesOf(report.disks ?? NOTHING, heldIn);
    this.logs = new Map(report.logs.flatMap((log) => (log.isFuture ? [] : [[log.partition, log]])));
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
  readonly #indexes = new Map<string, number>();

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
    if (this.#brokers.size > 0)
      for (const [at, { name }] of partitions.entries()) this.#indexes.set(name, at);
  }

  /** Undefined for a broker with one disk, which has its own room. */
  roomOf(broker: string): number | undefined {
    return this.#brokers.get(broker)?.room;
  }

  /** The disk that a partition's replica is on now, where the broker has several. */
  sourceOf(broker: string, { name }: Partition): string | undefined {
    return this.#brokers.get(broker)?.logs.get(name)?.dir;
  }

  /** The disk that the plan gives it, if the plan chooses one. */
  targetOf(broker: string, { name }: Partition): string | undefined {
    return this.#brokers.get(broker)?.arranged?.dirs.get(name);
  }

  /**
   * Lays a plan between brokers out on their disks. False if it must be made again: a broker has
   * less room than the sum of its disks showed, or a disk to empty needs the help of other brokers.
   */
  arrange({ changes }: MovePlan): boolean {
    if (this.#brokers.size === 0) return true;
    const { balance, tolerance } = this.request;
    const after = new Map(changes.map(({ index, hosts }) => [index, hosts]));
    const coming = new Map<string, Stored[]>();
    for (const { id, moves } of changes)
      for (const { to, bytes } of moves) remembered(coming, to, () => []).push({ id, size: bytes });
    let fits = true;
    for (const [name, disks] of this.#brokers) {
      const arrivals = coming.get(name) ?? [];
      disks.stored = this.#staying(name, disks, after, arrivals).concat(arrivals);
      const evens = balance.includes("disks");
      if (!evens && arrivals.length + disks.drain.length === 0) disks.arranged = undefined;
      else
        disks.arranged = arrange(disks.spaces, disks.stored, {
          drain: disks.drain,
          evens,
          tolerance,
        });
      const unplaced = disks.arranged?.unplaced ?? NOTHING;
      if (unplaced.length === 0) continue;
      fits = false;
      const bytes = sum(arrivals.map(({ size }) => size));
      if (bytes > 0) {
        const offered = Math.max(disks.sureRoom, LESS_ROOM * bytes);
        disks.room = bytes > disks.sureRoom ? offered : 0;
        continue;
      }
      for (const { id } of unplaced) {
        const partition = this.partitions[this.#indexes.get(id)!]!;
        partition.evicted = [...partition.evicted, name];
      }
    }
    return fits;
  }

  /** What a broker holds now and keeps. A log that the listing lacks, or is on its way, stays put. */
  #staying(
    broker: string,
    { report, spaces }: BrokerDisks,
    after: ReadonlyMap<number, readonly string[]>,
    arrivals: readonly Stored[],
  ): Stored[] {
    const busy = new Set(report.logs.flatMap((log) => (log.isFuture ? log.partition : [])));
    for (const { id } of arrivals) busy.add(id);
    const stored: Stored[] = [];
    for (const { partition: id, size, dir } of report.logs) {
      const index = this.#indexes.get(id)!;
      const partition = this.partitions[index];
      const isHeld = partition?.replicas.includes(broker) ?? false;
      const leaves = isHeld && after.get(index)?.includes(broker) === false;
      if (leaves || !spaces.some(({ path }) => path === dir)) continue;
      const fixed = !isHeld || busy.has(id) || !mayChangeDisks(partition!, broker);
      stored.push({ id, size, dir, fixed });
    }
    return stored;
  }

  get moves(): DiskMove[] {
    return [...this.#brokers].flatMap(([broker, { stored, arranged }]) =>
      stored
        .filter(({ id, dir, fixed }) => dir !== undefined && !fixed && arranged?.dirs.has(id))
        .map(({ id }) => ({ index: this.#indexes.get(id)!, broker })),
    );
  }

  sizeOf({ index, broker }: DiskMove): number {
    return this.#brokers.get(broker)!.logs.get(this.partitions[index]!.name)!.size;
  }

  summary(): Pick<KafkaPlan, "disks" | "diskMoves"> {
    const all = [...this.#brokers];
    const disks = all.flatMap(([broker, { spaces, report, stored, arranged }]) => {
      const before = groupBy<Pick<Stored, "size" | "dir">, unknown>(report.logs, ({ dir }) => dir);
      const after = groupBy(
        stored,
        ({ id, dir, fixed }) => (!fixed && arranged?.dirs.get(id)) || dir,
      );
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
    const bytes = sum(moves.map((move) => this.sizeOf(move)));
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
function mayChangeDisks({ obstacle, evicted }: Partition, broker: string): boolean {
  return (obstacle === undefined || obstacle === "min-isr-capped") && !evicted.includes(broker);
}
