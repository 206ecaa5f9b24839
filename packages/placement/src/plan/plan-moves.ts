import type { NetworkTopology } from "@topo/core";
import { flatMap, kind, NOTHING, PERCENTAGE, sum } from "topo-internal";
import * as v from "valibot";
import { checkOptions, HOSTS, LIST, PLANNER_OPTIONS } from "../options";
import { Assignment } from "./balance/assignment";
import { balanceLoads, type Loads, type Tolerances } from "./balance/balance";
import { describeChange, leaderOf, lineUp, orderOf } from "./change";
import { balanceLeaders } from "./leaders/balance-leaders";
import { Leaders } from "./leaders/leaders";
import { spreadSuccessors } from "./leaders/successors";
import { Mending } from "./mend/mending";
import { mayFit } from "./mend/room";
import { type Block, blockOf, copiesOwed } from "./model/block";
import { Cluster } from "./model/cluster";
import { Goals } from "./model/goals";
import { obstaclesOf, stoppedSet } from "./model/obstacles";
import type { HostLoad, Measure, MovePlan, PlanRequest } from "./model/types";

export const MEASURES: readonly Measure[] = ["replicas", "leaders", "bytes"];

const BYTE_TOLERANCE_PERCENT = 1;

const OPTIONS = {
  ...PLANNER_OPTIONS,
  sets: LIST,
  to: HOSTS,
  demote: HOSTS,
  balance: kind(`a list of ${MEASURES.join(", ")}`, v.array(v.picklist(MEASURES))),
  tolerance: PERCENTAGE,
};

/**
 * The fewest moves that make a change and keep the policy. Each set is first mended on its own;
 * then replicas, bytes and leaders are evened, as far as `balance` asks. The topology is not
 * changed, and the same request always gives the same plan.
 */
export function planMoves<Data>(
  topology: NetworkTopology<Data>,
  typedRequest: PlanRequest<Data>,
): MovePlan {
  const request = typedRequest as PlanRequest;
  checkOptions(request, OPTIONS);
  const tolerances = tolerancesOf(request);
  const cluster = new Cluster(topology, request);
  const goals = new Goals(cluster, request);
  const blocks = request.sets.map((set) => blockOf(set, cluster, goals, request));
  const before = loadsOf(cluster, blocks);
  const room = cluster.room.slice();

  const perByte = Number(tolerances.replicas === undefined);
  const loadOf = (host: number) => perByte * before.bytes[host]! + before.replicas[host]!;
  const mending = new Mending(cluster, loadOf, perByte);
  const assignment = new Assignment(cluster, blocks);
  const mended = blocks.map((block) => mending.mend(block));
  for (const set of mended) assignment.append(set);
  const stopped = flatMap(mended, ({ obstacle, now }, set) =>
    obstacle ? [stoppedSet(cluster, obstacle, blocks[set]!, now)] : NOTHING,
  );
  const { bound, obstacles: uneven } = balanceLoads(assignment, before, tolerances);

  const lines = blocks.map((block, set) => lineUp(cluster, block, assignment.hostsOf(set)));
  const firsts = new Int32Array(blocks.map((block, set) => leaderOf(cluster, block, lines[set]!)));
  const leaders = new Leaders(assignment, firsts);
  balanceLeaders(leaders, tolerances.leaders);
  const orders = blocks.map((block, set) => orderOf(cluster, block, lines[set]!, firsts[set]!));
  spreadSuccessors(leaders, orders, tolerances.leaders !== undefined);

  const changes = flatMap(blocks, (block, index) => {
    const order = orders[index]!;
    if (cluster.demoted[order[0]!])
      stopped.push(stoppedSet(cluster, block.fixed ? "fixed" : "no-leader", block, order));
    return order === block.was
      ? NOTHING
      : [{ index, ...describeChange(cluster, block, lines[index]!, order) }];
  });
  const moves = flatMap(changes, (change) => change.moves);
  const lacksRoom = stopped.some(({ code }) => code === "no-room");
  const obstacles = [
    ...obstaclesOf(cluster, stopped, lacksRoom && mayFit(cluster, blocks, room)),
    ...uneven,
  ];
  const after = { ...assignment, leaders: leaders.counts };
  return {
    feasible: obstacles.length === 0,
    moves,
    changes,
    bytes: sum(moves.map(({ bytes }) => bytes)),
    repairs: sum(
      mended.map(({ moves }, set) => Math.max(0, moves - copiesOwed(cluster, blocks[set]!))),
    ),
    lowerBound: Math.max(sum(mended.map(({ lowerBound }) => lowerBound)), bound.moves),
    lowerBoundBytes: Math.max(
      sum(mended.map(({ lowerBound }, set) => lowerBound * blocks[set]!.size)),
      bound.bytes,
    ),
    obstacles,
    hosts: topology.hosts().map(({ name }) => {
      const host = cluster.numberOf(name);
      return { name, before: loadOn(host, before), after: loadOn(host, after) };
    }),
    unverified: mended.filter(({ unverified }) => unverified).length,
    narrowed: mended.filter(({ narrowed }) => narrowed).length,
  };
}

function tolerancesOf({ balance = [], tolerance }: PlanRequest): Tolerances {
  const forBytes = tolerance ?? BYTE_TOLERANCE_PERCENT;
  const forCounts = balance.includes("bytes") ? 0 : (tolerance ?? 0);
  return Object.fromEntries(
    balance.map((measure) => [measure, (measure === "bytes" ? forBytes : forCounts) / 100]),
  );
}

function loadsOf({ hosts }: Cluster, blocks: readonly Block[]): Loads {
  const none = new Float64Array(hosts.length);
  const loads = { replicas: none, leaders: none.slice(), bytes: none.slice() };
  for (const { was, size } of blocks) {
    if (was.length > 0) loads.leaders[was[0]!]!++;
    for (const host of was) {
      loads.replicas[host]!++;
      loads.bytes[host]! += size;
    }
  }
  return loads;
}

function loadOn(host: number, { replicas, leaders, bytes }: Loads): HostLoad {
  return { replicas: replicas[host]!, leaders: leaders[host]!, bytes: bytes[host]! };
}
