import type { Host, NetworkTopology } from "@topo/core";
import { assignTasks, type TaskRequest } from "../tasks";
import { replicasOf, type Workload } from "./workload";

/** Small clusters run several waves, so that their figures are not those of one lucky draw. */
const MIN_TASKS = 5000;

export interface LocalityCounts {
  readonly node: number;
  readonly rack: number;
  readonly offRack: number;
}

export interface TaskLocality {
  readonly tasks: number;
  readonly optimal: LocalityCounts;
  readonly firstCome: LocalityCounts;
}

/** Runs a task on each of the first blocks, in waves that fill one slot on every host. */
export function measureLocality<Data>(
  topology: NetworkTopology<Data>,
  workload: Workload,
  hosts: readonly Host<Data>[],
): TaskLocality {
  const slots = new Map<Host<Data>, number>();
  for (const host of hosts) slots.set(host, 1);
  const count = Math.min(workload.blocks, Math.ceil(MIN_TASKS / hosts.length) * hosts.length);
  const tasks = Array.from({ length: count }, (_, id) => ({
    id,
    replicas: replicasOf(workload, id).map((index) => hosts[index]!),
  }));

  function run(method: TaskRequest["method"]): LocalityCounts {
    const counts = { node: 0, rack: 0, "off-rack": 0 };
    for (let start = 0; start < count; start += hosts.length) {
      const wave = tasks.slice(start, start + hosts.length);
      const { assignments } = assignTasks(topology, { tasks: wave, slots, method });
      for (const { locality } of assignments) counts[locality]++;
    }
    return { node: counts.node, rack: counts.rack, offRack: counts["off-rack"] };
  }

  return { tasks: count, optimal: run("optimal"), firstCome: run("first-come") };
}
