// assignTasks against first-come assignment, with as many tasks as slots.
import { assignTasks, createPolicy, seededRandom } from "@topo/placement";
import { timeOperations } from "../support/measure.mjs";
import { topologyOf } from "../support/placement.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const CASES = [
  { hosts: 100, hostsInRack: 10, slotsOnHost: 1 },
  { hosts: 1_000, hostsInRack: 40, slotsOnHost: 1 },
  { hosts: 10_000, hostsInRack: 40, slotsOnHost: 1 },
  { hosts: 100_000, hostsInRack: 40, slotsOnHost: 1 },
  { hosts: 10_000, hostsInRack: 40, slotsOnHost: 10 },
];

function row(size) {
  const topology = topologyOf(size);
  const policy = createPolicy("hdfs", topology, { random: seededRandom(1) });
  const tasks = Array.from({ length: topology.hostCount * size.slotsOnHost }, (_, id) => ({
    id,
    replicas: policy.choose({ replicas: 3 }).hosts.map(({ name }) => name),
  }));
  const slots = Object.fromEntries(topology.hosts().map(({ name }) => [name, size.slotsOnHost]));
  const assign = (method) => assignTasks(topology, { tasks, slots, method }).assignments;
  const [firstCome, optimal] = ["first-come", "optimal"].map(
    (method) => assign(method).filter(({ locality }) => locality !== "node").length,
  );
  const [time, firstComeTime] = ["optimal", "first-come"].map((method) =>
    timeOperations(() => assign(method).length),
  );
  const times = [time * tasks.length, time, firstComeTime].map(duration);
  const counts = [topology.hostCount, tasks.length, firstCome, optimal].map(count);
  return [...counts, ratio(optimal / firstCome), ...times];
}

printTable(
  "Task assignment",
  [
    "Hosts",
    "Tasks",
    "Not local, first come",
    "Not local, optimal",
    "Ratio",
    "Time",
    "For one task",
    "For one task, first come",
  ],
  CASES.map(row),
);
