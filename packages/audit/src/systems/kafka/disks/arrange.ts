import { NetworkTopology } from "@topo/core";
import { planMoves } from "@topo/placement";
import { groupBy, sum } from "topo-internal";
import { levelShares, type Space } from "./spaces";

/** A replica that a broker holds when the plan is done. */
export interface Stored {
  readonly id: string;
  /** Its partition's place in the listing, if that has it. */
  readonly index: number | undefined;
  readonly size: number;
  /** Absent for one that is yet to come. */
  readonly dir?: string;
  readonly fixed?: boolean;
}

export interface Arrangement {
  /** The directory of each replica that comes or moves. */
  readonly dirs: ReadonlyMap<Stored, string>;
  /** Those that have to come or move, and found no room. */
  readonly unplaced: readonly Stored[];
  readonly isEven: boolean;
  /** No arrangement moves fewer bytes between the disks. */
  readonly lowerBoundBytes: number;
}

export interface DiskChange {
  readonly drain: readonly string[];
  readonly evens: boolean;
  readonly tolerance: number | undefined;
}

/** Stands for the other brokers: a host to drain, which holds the replicas that are to come. */
const OUTSIDE = "outside";

/** A disk is the lowest level of the tree: one broker's are planned as a small cluster of its own. */
export function arrange(
  spaces: readonly Space[],
  stored: readonly Stored[],
  { drain, evens, tolerance }: DiskChange,
): Arrangement {
  const names = new Map(spaces.map(({ path }, at) => [path, `disk${at}`]));
  const byName = new Map(spaces.map((space) => [names.get(space.path)!, space]));
  const topology = new NetworkTopology();
  for (const name of [...byName.keys(), OUTSIDE]) topology.add({ name, location: "/broker" });
  const mustMove = ({ dir }: Stored) => dir === undefined || drain.includes(dir);
  const isFree = (replica: Stored) => !replica.fixed && (evens || mustMove(replica));
  // The largest first, as they pack worst. What cannot move is only a load on its disk.
  const free = stored.filter(isFree).sort((a, b) => b.size - a.size);
  const loads = groupBy(
    stored.filter((replica) => !isFree(replica)),
    ({ dir }) => names.get(dir!)!,
  );
  const sizeOf = (replicas: readonly Stored[]) => sum(replicas.map(({ size }) => size));
  const open = spaces.filter(({ path }) => !drain.includes(path));
  const shares = levelShares(open, sizeOf(stored));
  const plan = planMoves(topology, {
    sets: [
      ...free.map(({ id, size, dir }) => ({ id, size, hosts: [names.get(dir!) ?? OUTSIDE] })),
      ...[...loads].map(([id, held]) => ({ id, size: sizeOf(held), hosts: [id], fixed: true })),
    ],
    policy: "rack-blind",
    leaders: false,
    drain: [OUTSIDE, ...drain.map((path) => names.get(path)!)],
    // A disk with no share still takes what fits nowhere else.
    weight: ({ name }) => Math.max(1, shares.get(byName.get(name)!.path) ?? 0),
    room: ({ name }) => byName.get(name)?.room,
    ...(evens && { balance: ["bytes"], tolerance }),
  });
  const dirs = new Map(
    plan.changes.map(({ index, hosts }) => [free[index]!, byName.get(hosts[0]!)!.path]),
  );
  const coming = sizeOf(free.filter(({ dir }) => dir === undefined));
  return {
    dirs,
    unplaced: free.filter((replica) => mustMove(replica) && !dirs.has(replica)),
    isEven: plan.obstacles.every(({ code }) => code !== "unbalanced"),
    lowerBoundBytes: Math.max(0, plan.lowerBoundBytes - coming),
  };
}
