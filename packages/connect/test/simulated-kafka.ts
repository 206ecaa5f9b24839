// Kafka's controller in small, on a virtual clock. Its rules follow PartitionReassignmentReplicas
// and PartitionReassignmentRevert.
import { planChange, planFiles, readPlanFolder } from "@topo/audit";
import { TopoError } from "@topo/core";
import { readInventory } from "@topo/inventory";
import { applyPlan, previewPlan } from "../src/index";

export const without = (ids, others) => ids.filter((id) => !others.includes(id));
const refusal = (message) => new TopoError("script-failed", message);
const STEP = 2 ** 20;
const idOf = (topic, life = 0) => `${topic}${life}`.padEnd(22, "A");
export const DIRS = ["/d1", "/d2"];

/** The stored plan for a cluster: `racks` of broker 1, 2 and so on, and each topic's replicas. */
export async function planFor(layout, options, edits = {}) {
  const { racks, topics, down = [], minIsr = 1 } = layout;
  const listing = Object.entries(topics).flatMap(([name, partitions]) => [
    `Topic: ${name}\tTopicId: ${idOf(name)}\tPartitionCount: ${partitions.length}\tReplicationFactor: 3\tConfigs: min.insync.replicas=${minIsr}\n`,
    ...partitions.map((replicas, at) => {
      const isr = without(replicas, down);
      return `\tTopic: ${name}\tPartition: ${at}\tLeader: ${isr[0] ?? "none"}\tReplicas: ${replicas}\tIsr: ${isr}\n`;
    }),
  ]);
  const lines = racks.map((rack, at) =>
    down.includes(at + 1) ? "" : `k${at + 1}.example:9092 (id: ${at + 1} rack: ${rack}) -> (\n)\n`,
  );
  const brokers = await readInventory(lines.join(""));
  const plan = await planChange(listing.join(""), { brokers, throttle: STEP, ...options });
  const files = new Map(planFiles(plan).map(({ name, text }) => [name, text]));
  for (const [name, edit] of Object.entries(edits)) files.set(name, edit(files.get(name)));
  return files.size > 0 ? readPlanFolder(async (name) => files.get(name)) : undefined;
}

export class SimulatedKafka {
  time = 0;
  clusterId = "one";
  partitions = new Map();
  /** By `broker 1 KEY` or `topic orders KEY`. */
  configs = new Map();
  /** Bytes that each new replica gains in a second. */
  speed = STEP;
  /** Free bytes of a 1 TB disk that is not empty, by its broker, or by broker and path as `4/d2`. */
  free = new Map();
  dirs = [DIRS[0]];
  /** Brokers that are up, and do not answer for their disks. */
  mute = new Set();
  lives = new Map();
  voters = [];
  /** The changes that were asked for. */
  requests = [];
  /** Wraps every call, so that a test can fail it before or after it takes effect. */
  around = (_name, _args, call) => call();
  record = undefined;

  constructor({ racks, topics, down = [], minIsr = 1 }) {
    this.racks = [undefined, ...racks];
    this.up = new Set(racks.map((_, at) => at + 1).filter((id) => !down.includes(id)));
    this.minIsr = minIsr;
    for (const [name, partitions] of Object.entries(topics)) this.createTopic(name, partitions);
  }

  createTopic(topic, partitions, isHidden = false) {
    this.lives.set(topic, (this.lives.get(topic) ?? -1) + 1);
    for (const id of this.configs.keys())
      if (id.startsWith(`topic ${topic} `)) this.configs.delete(id);
    for (const [partition, replicas] of partitions.entries()) {
      const isr = replicas.filter((id) => this.up.has(id));
      const size = STEP * (1 + (partition % 3));
      const state = { replicas, isr, leader: isr[0] ?? -1, adding: [], removing: [] };
      const logs = new Map(replicas.map((id) => [id, size]));
      this.partitions.set(`${topic}-${partition}`, {
        topic,
        partition,
        size,
        logs,
        /** By broker: the directory of a log that is not in the first, and a log on its way to one. */
        homes: new Map(),
        futures: new Map(),
        isHidden,
        ...state,
      });
    }
  }

  stop(id) {
    this.up.delete(id);
    for (const each of this.partitions.values()) {
      if (each.isr.length > 1) each.isr = without(each.isr, [id]);
      this.#lead(each);
    }
  }

  start(id) {
    this.up.add(id);
    for (const each of this.partitions.values()) this.#lead(each);
  }

  #lead(each) {
    const fit = each.replicas.filter((id) => each.isr.includes(id) && this.up.has(id));
    if (!fit.includes(each.leader)) each.leader = fit[0] ?? -1;
  }

  move(name, target) {
    const each = this.partitions.get(name);
    const origin = without(each.replicas, each.adding);
    each.adding = without(target, origin);
    each.removing = without(each.replicas, target);
    each.replicas = [...target, ...each.removing];
    for (const id of each.adding) if (this.up.has(id) && !each.logs.has(id)) each.logs.set(id, 0);
    this.#complete(each);
  }

  revert(name) {
    const each = this.partitions.get(name);
    if (without(each.isr, each.adding).length === 0) throw refusal("It would lose data.");
    each.replicas = without(each.replicas, each.adding);
    each.isr = without(each.isr, each.adding);
    each.adding = each.removing = [];
    this.#lead(each);
  }

  #complete(each) {
    const { adding, removing } = each;
    if (adding.length + removing.length === 0) return;
    const [replicas, isr] = [without(each.replicas, removing), without(each.isr, removing)];
    const awaited = adding.length < removing.length ? replicas : adding;
    if (isr.length === 0 || without(awaited, isr).length > 0) return;
    Object.assign(each, { replicas, isr, adding: [], removing: [] });
    this.#lead(each);
  }

  pass(milliseconds) {
    this.time += milliseconds;
    for (const each of this.partitions.values()) {
      const { logs, size, replicas } = each;
      for (const id of logs.keys()) {
        if (!this.up.has(id) || replicas.includes(id)) continue;
        for (const map of [logs, each.homes, each.futures]) map.delete(id);
      }
      for (const [id, future] of each.futures) {
        if (this.up.has(id)) future.size += (this.speed * milliseconds) / 1000;
        if (future.size < size) continue;
        each.homes.set(id, future.dir);
        each.futures.delete(id);
      }
      if (each.leader < 0 || each.isr.length === replicas.length) continue;
      for (const id of without(replicas, each.isr).filter((id) => this.up.has(id))) {
        logs.set(id, Math.min(size, (logs.get(id) ?? 0) + (this.speed * milliseconds) / 1000));
        if (logs.get(id) === size && this.speed > 0) each.isr = [...each.isr, id];
      }
      this.#complete(each);
    }
  }

  dirOf(name, id) {
    return this.partitions.get(name).homes.get(id) ?? DIRS[0];
  }

  /** As ReplicaManager.alterReplicaLogDirs. */
  #moveLog(name, id, dir) {
    const { logs, homes, futures } = this.partitions.get(name);
    this.#reach("broker", id);
    if (!logs.has(id)) homes.set(id, dir);
    else if (this.dirOf(name, id) === dir) futures.delete(id);
    else if (futures.get(id)?.dir !== dir) futures.set(id, { dir, size: 0 });
  }

  assignment() {
    return Object.fromEntries([...this.partitions].map(([name, { replicas }]) => [name, replicas]));
  }

  #known(partitions) {
    const names = partitions.map(({ topic, partition }) => `${topic}-${partition}`);
    if (names.some((name) => !this.partitions.has(name))) throw refusal("Unknown partition.");
    return names;
  }

  #reach(owner, name) {
    if (owner === "broker" && !this.up.has(Number(name))) throw refusal(`Broker ${name} is down.`);
  }

  #calls = {
    snapshot: () => {
      const topics = new Map();
      for (const each of this.partitions.values()) {
        const { topic: name, partition, leader, replicas, isr, adding, removing } = each;
        if (each.isHidden) continue;
        if (!topics.has(name))
          topics.set(name, {
            name,
            id: idOf(name, this.lives.get(name)),
            minIsr: this.minIsr,
            capsMinIsr: this.capsMinIsr,
            partitions: [],
          });
        topics.get(name).partitions.push({ partition, leader, replicas, isr, adding, removing });
      }
      const brokers = [...this.up].map((id) => ({
        id,
        rack: this.racks[id],
        host: `k${id}.example`,
        port: 9092,
      }));
      return { clusterId: this.clusterId, brokers, topics: [...topics.values()], doubts: [] };
    },
    logDirs: (ids) =>
      ids
        .filter((id) => this.up.has(id) && !this.mute.has(id))
        .map((broker) => {
          const logs = [];
          for (const [partition, each] of this.partitions) {
            const [size, future] = [each.logs.get(broker), each.futures.get(broker)];
            if (size !== undefined)
              logs.push({ partition, size, dir: this.dirOf(partition, broker) });
            if (future) logs.push({ partition, ...future, isFuture: true });
          }
          const disks = this.dirs.map((path, at) => ({
            path,
            total: 1e12 + at,
            usable: this.free.get(broker + path) ?? this.free.get(broker) ?? 1e12,
          }));
          return { broker, logs, failed: [], disks };
        }),
    forbidden: (topics) => {
      // An account that is given some topics by name is forbidden all other names.
      const isRestricted = [...this.partitions.values()].some(({ isHidden }) => isHidden);
      return topics.filter((name) => this.partitions.get(`${name}-0`)?.isHidden ?? isRestricted);
    },
    controllers: () => ({
      leader: this.voters[0],
      voters: this.voters.map((id) => ({ id, lag: 0 })),
    }),
    throttles: (owner, names) => {
      const found = new Map(names.map((name) => [name, {}]));
      for (const name of names) this.#reach(owner, name);
      for (const [id, value] of this.configs) {
        const [kind, name, key] = id.split(" ");
        if (kind === owner && found.has(name)) found.get(name)[key] = value;
      }
      return found;
    },
    setThrottles: (owner, changes) => {
      for (const [name, values] of changes) {
        this.#reach(owner, name);
        for (const [key, value] of Object.entries(values)) {
          if (value?.length > 32_767) throw new TopoError("invalid-setting", "It is too long.");
          if (value === undefined) this.configs.delete(`${owner} ${name} ${key}`);
          else this.configs.set(`${owner} ${name} ${key}`, value);
        }
      }
    },
    reassign: (partitions) => {
      this.requests.push("reassign");
      for (const [at, name] of this.#known(partitions).entries()) {
        const { replicas, logDirs = [] } = partitions[at];
        for (const [place, dir] of logDirs.entries())
          if (dir !== "any") this.#moveLog(name, replicas[place], dir);
        this.move(name, replicas);
      }
    },
    cancel: (partitions) => {
      this.requests.push("cancel");
      for (const name of this.#known(partitions)) this.revert(name);
    },
    electLeaders: (partitions) => {
      for (const each of this.#known(partitions).map((name) => this.partitions.get(name))) {
        const [preferred] = each.replicas;
        if (each.isr.includes(preferred) && this.up.has(preferred)) each.leader = preferred;
      }
    },
    save: (record) => {
      this.record = JSON.stringify(record);
    },
    sleep: (milliseconds) => this.pass(milliseconds),
  };

  wrapped() {
    const calls = Object.entries(this.#calls).map(([name, call]) => [
      name,
      async (...args) => this.around(name, args, (given = args) => call(...given)),
    ]);
    return Object.fromEntries(calls);
  }

  preview(plan, options) {
    return previewPlan(this.wrapped(), plan, options);
  }

  /** One run of the executor. `told` has each problem that it named on the way, and when. */
  async apply(plan, options = {}) {
    const { save, sleep, ...cluster } = this.wrapped();
    const told = [];
    const result = await applyPlan({ ...cluster, addressesOf: this.addresses }, plan, {
      record: this.record && JSON.parse(this.record),
      save,
      clock: { now: () => this.time, sleep },
      onProblem: (problem) => told.push({ ...problem, time: this.time }),
      ...options,
    });
    return { ...result, told };
  }
}
