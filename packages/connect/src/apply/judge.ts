// Stage files can be edited, so each is judged as it stands, by the rule that the planner keeps.
import { HARMS, type Harm, moveRule, type StoredPlan } from "@topo/audit";
import { isUnknownRack, TopoError } from "@topo/core";
import { someOf } from "topo-internal";
import type { Route, Step } from "./route";
import type { View } from "./view";

type Judge = (step: Step) => Harm | undefined;

/** Whether a replica is in sync, and has enough for min.insync.replicas, is checked when its turn comes. */
const atRest = (replicas: readonly number[], minIsr = 1) => ({
  replicas,
  outOfSync: [],
  leader: replicas[0],
  minIsr,
});

function asPlanned({ racks, drained, retired, replication }: StoredPlan, view: View): Judge {
  const brokers = new Map(racks!.map(({ id, ...facts }) => [id, facts]));
  const harmIn = moveRule({ brokers, drained, retired, replication });
  return ({ name, from, replicas }) => {
    const minIsr = Math.min(view.partitions.get(name)?.minIsr ?? 1, replicas.length);
    return harmIn(atRest(from, minIsr), replicas);
  };
}

/** A folder that names no racks is from a planner that minded no level above them. */
function byLiveRacks({ plan, listed, paths }: Route, view: View): Judge {
  const rackOf = (id: number) => {
    const rack = `/${view.brokers.get(id)?.rack ?? ""}`;
    return isUnknownRack(rack) ? undefined : `/${encodeURIComponent(rack)}`;
  };
  const named = [...paths.values()].flat().flatMap(({ from, replicas }) => [...from, ...replicas]);
  const brokers = new Map(
    [...view.brokers.keys(), ...named].map((id) => [id, { rack: rackOf(id) }]),
  );
  const { drained, replication } = plan;
  const staying = new Set(plan.brokers.map(({ id }) => rackOf(id)));
  const retired = drained.filter((id) => !staying.has(rackOf(id)));
  const harmIn = moveRule({ brokers, drained, retired, replication });
  return ({ name, replicas }) => {
    const harm = harmIn(atRest(listed.get(name)!.replicas), replicas);
    // A broker that is down tells no rack, and holds its stage up until it does.
    if (harm === "fewer-racks") return replicas.every(rackOf) ? harm : undefined;
    return harm === "fewer-replicas" || harm === "onto-drained" ? harm : undefined;
  };
}

/** Throws if some of the steps would do harm. A rollback only returns to what was. */
export function refuseHarm(route: Route, steps: readonly Step[], view: View): void {
  if (route.rollback) return;
  const judge = route.plan.racks ? asPlanned(route.plan, view) : byLiveRacks(route, view);
  const first = steps.find(judge);
  if (!first) return;
  const harm = judge(first)!;
  const alike = steps.filter((step) => step.stage === first.stage && judge(step) === harm);
  const cases = alike.map(({ name, from, replicas }) => `${name} from ${from} to ${replicas}`);
  const reason =
    harm === "broker-down" ? "The plan does not know one of those brokers." : HARMS[harm]("");
  const message = `Stage ${first.stage} is not safe as it stands, so nothing was changed. It moves ${someOf(cases)}. ${reason}`;
  throw new TopoError("invalid-json", message);
}
