import type { NetworkTopology } from "@topo/core";
import { CALLBACK, kind, PERCENTAGE } from "topo-internal";
import * as v from "valibot";
import { checkOptions, HOSTS, LIST, PLANNER_OPTIONS } from "../options";
import { balanceReplicas } from "./balance-replicas";
import { describeChange, lineUp } from "./change";
import { spreadFollowers } from "./goals/followers";
import { measuresOf } from "./goals/measures";
import { Mending } from "./mend/mending";
import { mayFit } from "./mend/room";
import { Fleet, NONE } from "./model/fleet";
import { obstaclesOf, type Stopped, stoppedSet } from "./model/obstacles";
import { RuleBook } from "./model/rule-book";
import { copiesOwed, type SetSpec, specOf } from "./model/set-spec";
import type { SetLimits } from "./model/tally";
import type { HostLoad, Measure, Move, MovePlan, PlanRequest } from "./model/types";
import { orderSets } from "./order-sets";
import { Limits } from "./search/limits";
import { Replicas } from "./search/replicas";

export const MEASURES: readonly Measure[] = ["replicas", "leaders", "bytes", "traffic"];

type Loads = Record<keyof HostLoad, Float64Array>;

const OPTIONS = {
  allows: CALLBACK,
  ...PLANNER_OPTIONS,
  sets: LIST,
  to: HOSTS,
  demote: HOSTS,
  balance: kind(`a list of ${MEASURES.join(", ")}`, v.array(v.picklist(MEASURES))),
  tolerance: PERCENTAGE,
};

/**
 * The fewest moves that make a change and keep the policy. Each set is first mended on its own;
 * then replicas, bytes, traffic and leaders are evened, as far as `balance` asks. The topology is not
 * changed, and the same request always gives the same plan.
 */
export function planMoves<Data>(
  topology: NetworkTopology<Data>,
  typedRequest: PlanRequest<Data>,
): MovePlan {
  const request = typedRequest as PlanRequest;
  checkOptions(request, OPTIONS);
  const fleet = new Fleet(topology, request);
  const book = new RuleBook(fleet, request);
  const specs = request.sets.map((set) => specOf(set, fleet, book, request));
  const measures = measuresOf(specs, request);
  const before = loadsOf(fleet, specs, (set) => specs[set]!.was);
  const room = fleet.room.slice();

  const perByte = Number(measures.tolerances.replicas === undefined);
  const loadOf = (host: number) => perByte * before.bytes[host]! + before.replicas[host]!;
  const mending = new Mending(fleet, loadOf, perByte);
  const { allows } = request;
  const stopped: Stopped[] = [];
  const totals = { repairs: 0, lowerBound: 0, lowerBoundBytes: 0, unverified: 0, narrowed: 0 };
  const kinds = new Limits(fleet);
  const limits: (SetLimits | undefined)[] = [];
  const mendedHosts = specs.map((spec, set) => {
    const mended = mending.mend(spec, allows && ((now) => allows(set, now.map(fleet.nameOf))));
    const { now, moves, lowerBound, obstacle } = mended;
    if (obstacle) stopped.push(stoppedSet(fleet, obstacle, spec, now));
    if (moves > 0) totals.repairs += Math.max(0, moves - copiesOwed(fleet, spec));
    totals.lowerBound += lowerBound;
    totals.lowerBoundBytes += lowerBound * spec.size;
    if (mended.unverified) totals.unverified++;
    if (mended.narrowed) totals.narrowed++;
    limits.push(kinds.of(spec, mended));
    return now;
  });
  const replicas = new Replicas(fleet, specs, mendedHosts, limits, kinds.isExact);
  if (request.replication && !request.balance?.length) spreadFollowers(replicas, measures);
  const { bound, obstacles: uneven } = balanceReplicas(replicas, measures, before);
  const lines = specs.map((spec, set) => lineUp(fleet, spec, replicas.hostsOf(set)));
  const orders = orderSets(fleet, specs, lines, measures);

  const changes: MovePlan["changes"] = [];
  const moves: Move[] = [];
  let bytes = 0;
  specs.forEach((spec, index) => {
    const order = orders[index]!;
    if (fleet.demoted[order[0]!])
      stopped.push(stoppedSet(fleet, spec.fixed ? "fixed" : "no-leader", spec, order));
    if (order === spec.was) return;
    const { id, hosts, moves: own, dropped } = describeChange(fleet, spec, lines[index]!, order);
    changes.push({ index, id, hosts, moves: own, dropped });
    for (let at = 0; at < own.length; at++, bytes += spec.size) moves.push(own[at]!);
  });
  const lacksRoom = stopped.some(({ code }) => code === "no-room");
  const obstacles = [
    ...obstaclesOf(fleet, stopped, lacksRoom && mayFit(fleet, specs, room)),
    ...uneven,
  ];
  const after = loadsOf(fleet, specs, (set) => orders[set]!);
  return {
    feasible: obstacles.length === 0,
    moves,
    changes,
    bytes,
    ...totals,
    lowerBound: Math.max(totals.lowerBound, bound.replicas),
    lowerBoundBytes: Math.max(totals.lowerBoundBytes, bound.bytes),
    obstacles,
    hosts: topology.hosts().map(({ name }) => {
      const host = fleet.numberOf(name);
      return { name, before: loadOn(host, before), after: loadOn(host, after) };
    }),
  };
}

function loadsOf(
  fleet: Fleet,
  specs: readonly SetSpec[],
  orderOf: (set: number) => readonly number[],
) {
  const none = new Float64Array(fleet.hosts.length);
  const loads = { replicas: none, leaders: none.slice(), bytes: none.slice() };
  specs.forEach(({ size }, set) => {
    const order = orderOf(set);
    for (let at = 0; at < order.length && order[at] !== NONE; at++) {
      if (at === 0) loads.leaders[order[at]!]!++;
      loads.replicas[order[at]!]!++;
      loads.bytes[order[at]!]! += size;
    }
  });
  return loads;
}

function loadOn(host: number, { replicas, leaders, bytes }: Loads): HostLoad {
  return { replicas: replicas[host]!, leaders: leaders[host]!, bytes: bytes[host]! };
}
