// Placement on awkward trees. Work grows with the hosts, so times per host should stay level.
// `node bench/suites/placement-scale.mjs 100000 1000000` takes other sizes.
import { NetworkTopology } from "@topo/core";
import { assignTasks, createPolicy, orderReplicas, simulate } from "@topo/placement";
import { count, duration, printTable } from "../support/report.mjs";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 5000, 50_000];
/** @type {import("@topo/placement").PolicyName[]} */
const POLICIES = ["hdfs", "rack-fault-tolerant", "stable", "copyset"];

const rackOf = (id) => `/rack${Math.floor(id / 40)}`;
const levelsOf = (id) => Array.from({ length: 7 }, (_, level) => `/l${(id >> (5 + level)) & 1}`);

const SHAPES = {
  "Racks of 40": (id) => ({ location: rackOf(id) }),
  "One huge rack, two of one host": (id) => ({ location: `/rack${Math.min(id, 2)}` }),
  "A rack for each host": (id) => ({ location: `/rack${id}` }),
  "Eight levels": (id) => ({ location: `${levelsOf(id).join("")}/rack${id >> 5}` }),
  "Long IPv6 names, mixed weights": (id) => ({
    name: `2001:db8:0:0:0:0:${(id >> 16).toString(16)}:${(id & 0xffff).toString(16)}%${"eth".repeat(60)}`,
    location: rackOf(id),
    weight: 1 + (id % 24),
  }),
  "All but five out of service": (id, size) => ({
    location: rackOf(id),
    inService: id % (size / 5) === 0,
  }),
};

/** Processor time, which a busy machine disturbs least. */
function cost(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return 1000 * (user + system);
}

function row(title, size) {
  const topology = new NetworkTopology();
  for (let id = 0; id < size; id++) topology.add({ name: `host${id}`, ...SHAPES[title](id, size) });
  const hosts = topology.hosts();
  const placed = {};
  const placing = POLICIES.map((name) =>
    cost(() => {
      const policy = createPolicy(name, topology);
      placed[name] = hosts.map((writer, key) => policy.choose({ replicas: 3, writer, key }).hosts);
    }),
  );
  const policy = createPolicy("hdfs", topology);
  const tasks = placed.hdfs.map((replicas, id) => ({ id, replicas }));
  const slots = new Map(hosts.map((host) => [host, 1]));
  const others = [
    () => placed.hdfs.map((replicas) => policy.verify(replicas)),
    () => placed.hdfs.map((replicas) => policy.chooseSurplus(replicas)),
    () => placed.hdfs.map((replicas, at) => orderReplicas(topology, hosts[at], replicas)),
    () => assignTasks(topology, { tasks, slots }),
    () => simulate(topology, { policies: [], blocks: size }),
  ].map(cost);
  return [title, count(size), ...[...placing, ...others].map((time) => duration(time / size))];
}

printTable(
  "Time for each host, with as many blocks or tasks as hosts and set-up included",
  [
    "Tree",
    "Hosts",
    ...POLICIES,
    "verify",
    "chooseSurplus",
    "orderReplicas",
    "assignTasks",
    "simulate",
  ],
  Object.keys(SHAPES).flatMap((title) => SIZES.map((size) => row(title, size))),
);
