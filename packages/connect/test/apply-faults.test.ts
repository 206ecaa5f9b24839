// Seeded faults at every call of the executor. APPLY_RUNS=100000 runs more than the usual share.
import { TopoError } from "@topo/core";
import { expect, test } from "vitest";
import { DIRS, planFor, SimulatedKafka, without } from "./simulated-kafka";

const RUNS = Number(process.env.APPLY_RUNS ?? 1000);
const FROM = Number(process.env.APPLY_FROM ?? 0);
const WAIT = 20_000;
const RATE = "leader.replication.throttled.rate";
const LIST = "follower.replication.throttled.replicas";
const DISK_RATE = "replica.alter.log.dirs.io.max.bytes.per.second";
const MISHAPS = ["kill", "timeout", "timeout", "stale", "signal", "refusal"];
const KILLED = new Error("killed");

function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor((((state ^ (state >>> 15)) >>> 0) / 2 ** 32) * limit);
  };
  const some = (items, count) => {
    const rest = [...items];
    return Array.from({ length: count }, () => rest.splice(below(rest.length), 1)[0]);
  };
  return { below, some, one: (items) => items[below(items.length)] };
}

async function randomPlan(seed) {
  const { below, some, one } = dice(seed);
  const racks = Array.from({ length: 4 + below(3) }, (_, at) => "abc"[at % 3]);
  const ids = racks.map((_, at) => at + 1);
  const topic = (factor) => Array.from({ length: 1 + below(3) }, () => some(ids, factor));
  const topics = { a: topic(3), b: topic(2) };
  const drain = [`${one(ids)}`];
  const change = one([
    { drain },
    { drain },
    { drain, replication: 3 },
    { replication: 4 },
    { replication: 2 },
    {},
  ]);
  const down = change.drain && below(5) === 0 ? [one(topics.a[0])] : [];
  if (down.length > 0) change.drain = down.map(String);
  const layout = { racks, down, minIsr: 1 + below(2), topics };
  const plan = await planFor(layout, { ...change, batchMoves: 1 + below(3) });
  if (!plan) return randomPlan(seed + 1_000_000);
  return { layout, ids, plan: below(3) === 0 ? withDisks(plan, topics.b[0], down) : plan };
}

/** Puts every new replica on the second disk, after a stage that moves those of b-0 there. */
function withDisks(plan, replicas, down) {
  const inDir = (ids, dir) => ids.map((id) => [id, dir]);
  const held = new Map(plan.partitions.map(({ name, replicas }) => [name, replicas]));
  const stages = plan.stages.map((stage) =>
    stage.map((move) => {
      const name = `${move.topic}-${move.partition}`;
      const logDirs = inDir(without(move.replicas, held.get(name)), DIRS[1]);
      held.set(name, move.replicas);
      return { ...move, logDirs };
    }),
  );
  const [oldLogDirs, logDirs] = DIRS.map((dir) => inDir(without(replicas, down), dir));
  const first = { topic: "b", partition: 0, replicas, logDirs, oldLogDirs };
  return down.length > 0 ? { ...plan, stages } : { ...plan, stages: [[first], ...stages] };
}

function endOf(plan, rollback) {
  const first = new Map(plan.partitions.map(({ name, replicas }) => [name, replicas]));
  return new Map(
    plan.stages.flat().map(({ topic, partition, replicas }) => {
      const name = `${topic}-${partition}`;
      return [name, rollback ? first.get(name) : replicas];
    }),
  );
}

/** What "done" claims, judged from the simulation's own state, hidden topics included. */
function holds(kafka, plan, rollback) {
  for (const [name, replicas] of endOf(plan, rollback)) {
    const each = kafka.partitions.get(name);
    if (`${each?.replicas}` !== `${replicas}` || each.adding.length > 0) return false;
    const canLead = each.isr.includes(replicas[0]) && kafka.up.has(replicas[0]);
    if (each.leader !== replicas[0] && (canLead || !rollback)) return false;
  }
  for (const { topic, partition, logDirs = [], oldLogDirs = [] } of plan.stages.flat()) {
    const name = `${topic}-${partition}`;
    const { replicas, futures } = kafka.partitions.get(name);
    for (const [id, dir] of rollback ? oldLogDirs : logDirs)
      if (replicas.includes(id) && (kafka.dirOf(name, id) !== dir || futures.has(id))) return false;
  }
  const isOnDrained = ({ replicas }) => replicas.some((id) => plan.drained.includes(id));
  return rollback || (plan.feasible && ![...kafka.partitions.values()].some(isOnDrained));
}

/** A request is judged by the cluster as it was last shown: nobody can know of a later fault. */
function harmIn(call, { topic, partition, replicas: target, logDirs = [] }, shown, kafka, plan) {
  const { id, minIsr, partitions } = shown.topics.find(({ name }) => name === topic);
  const { replicas, isr, adding, removing } = partitions[partition];
  const name = `${topic}-${partition}`;
  if (plan.topics.some((each) => each.name === topic && each.id !== id))
    return `${name} is of another topic`;
  const moved = logDirs.flatMap((dir, at) => (dir === "any" ? [] : target[at]));
  if (!moved.every((id) => kafka.configs.has(`broker ${id} ${DISK_RATE}`)))
    return `${name} changes disks with no throttle`;
  const up = shown.brokers.map(({ id }) => id);
  const after = call === "cancel" ? without(replicas, adding) : target;
  const arriving = without(after, replicas);
  const inSync = after.filter(
    (id) => isr.includes(id) || (arriving.includes(id) && up.includes(id)),
  );
  if (inSync.length < Math.min(minIsr, isr.length))
    return `${name} falls below its in-sync replicas`;
  const racksOf = (ids) => new Set(ids.map((id) => kafka.racks[id])).size;
  const ends = [true, false].map((rollback) => racksOf(endOf(plan, rollback).get(name)));
  if (racksOf(after) < Math.min(...ends)) return `${name} falls below its racks`;
  if (call === "reassign" && adding.length + removing.length > 0) return `${name} is overridden`;
  const isThrottled = (id) =>
    kafka.configs.has(`broker ${id} ${RATE}`) &&
    kafka.configs
      .get(`topic ${topic} ${LIST}`)
      ?.split(",")
      .some((item) => item === "*" || item === `${partition}:${id}`);
  return arriving.every(isThrottled) ? undefined : `${name} is copied with no throttle`;
}

/** A rate that goes back to the operator's while its broker was shown to take part in a copy. */
function liftedInUse([owner, changes], shown, operators) {
  const copies = shown.topics
    .flatMap(({ partitions }) => partitions)
    .filter(({ adding }) => adding[0]);
  return [...(owner === "broker" ? changes : [])].find(
    ([name, values]) =>
      RATE in values &&
      values[RATE] === operators.get(`broker ${name} ${RATE}`) &&
      copies.some(({ replicas }) => replicas.includes(Number(name))),
  )?.[0];
}

async function trial(seed, { layout, plan, ids }, tally) {
  const { below, some, one } = dice(seed);
  const kafka = new SimulatedKafka(layout);
  kafka.dirs = DIRS;
  const fail = (what) => expect.unreachable(`Seed ${seed}: ${what}`);
  const count = (what) => (tally[what] = (tally[what] ?? 0) + 1);
  for (const id of ids) if (below(3) === 0) kafka.configs.set(`broker ${id} ${RATE}`, `${id}000`);
  if (below(2) === 0) kafka.configs.set(`topic a ${LIST}`, one(["*", "0:1", "7:7,8:8"]));
  if (below(12) === 0) kafka.createTopic("hidden", [some(ids, 2)], true);
  const operators = new Map(kafka.configs);
  let isDisturbed = kafka.partitions.has("hidden-0");
  const anyPartition = () => one([...kafka.partitions.keys()]);
  const faults = {
    down: () => kafka.stop(one(ids)),
    back: () => kafka.start(one(without(ids, layout.down))),
    "all back": () => without(ids, layout.down).forEach((id) => void kafka.start(id)),
    frozen: () => (kafka.speed = kafka.speed > 0 ? 0 : 2 ** 20),
    full: () => kafka.free.set(one(ids), one([1e6, 1e12])),
    topic: () => kafka.createTopic(`new${kafka.time}`, [some(ids, 2)]),
    mute: () => kafka.mute.add(one(ids)),
    rival: () => kafka.move(anyPartition(), some(ids, 2 + below(2))),
  };
  // These two would make any write look wrong if they came between it and the read before it.
  const betweenPolls = {
    unthrottled: () => [kafka.configs, operators].forEach((each) => void each.clear()),
    namesake() {
      kafka.createTopic("a", layout.topics.a);
      operators.delete(`topic a ${LIST}`);
    },
  };
  let odds = one([5, 15, 60]);
  const differing = () =>
    [...new Set([...operators.keys(), ...kafka.configs.keys()])].filter(
      (id) => operators.get(id) !== kafka.configs.get(id),
    );

  async function run(rollback) {
    const started = kafka.time;
    let shown;
    /** Whether the change held at each look. */
    const held = [];
    const stop = new AbortController();
    let isStale = true;
    let isDead = false;
    kafka.around = (name, args, call) => {
      if (isDead) throw KILLED;
      if (kafka.time - started > 40 * WAIT) fail("it waits with no limit");
      const fault =
        below(odds) === 0 &&
        one([...Object.keys({ ...faults, ...(name === "sleep" && betweenPolls) }), ...MISHAPS]);
      if (fault) count(fault);
      (faults[fault] ?? betweenPolls[fault])?.();
      isDisturbed ||= ["topic", "rival", "namesake"].includes(fault);
      if (fault === "signal") stop.abort();
      if (name === "snapshot") held.push(held.at(-1));
      if (name === "setThrottles") {
        const lifted = liftedInUse(args, shown, operators);
        if (lifted) fail(`${lifted} is lifted under a copy`);
        if (fault === "refusal") throw new TopoError("not-allowed", "No right.");
      }
      if (name === "reassign" || name === "cancel") {
        const harm = args[0].map((each) => harmIn(name, each, shown, kafka, plan)).find(Boolean);
        if (harm) fail(harm);
      }
      if (fault === "kill" || (fault === "timeout" && name !== "sleep" && name !== "save")) {
        // It takes effect wholly, in part, or not at all.
        if (below(3) > 0) call(Array.isArray(args[0]) && below(2) ? [args[0].slice(1)] : args);
        isDead = fault === "kill";
        throw isDead ? KILLED : new TopoError("script-timeout", "No answer.");
      }
      if (name !== "snapshot") return call();
      // A broker that is one poll behind.
      isStale = fault === "stale" && !isStale;
      if (!isStale) [shown, held[held.length - 1]] = [call(), holds(kafka, plan, rollback)];
      return shown;
    };
    const options = {
      rollback,
      wait: WAIT,
      signal: stop.signal,
      allowNewTopics: below(2) === 0,
      throttle: one([undefined, 77]),
    };
    const result = await kafka.apply(plan, options).catch((error) => {
      if (error !== KILLED && !(error instanceof TopoError && !shown)) throw error;
    });
    count(result ? (result.done ? "done" : "stopped") : "ended early");
    if (!result) return false;
    // After a drain, one more look asks whether the brokers may stop.
    const didHold = held.at(!rollback && plan.drained.length > 0 ? -2 : -1);
    if (result.done && !didHold) fail("a false success");
    if (!result.done && (result.obstacles.length === 0 || result.mayStop.length > 0))
      fail("no reason");
    const named = result.warnings.find(({ code }) => code === "throttles-left")?.hosts ?? [];
    const silent = differing().find((id) => !named.includes(id.replace(/ \S+$/, "")));
    if (silent) fail(`${silent} is left or lost in silence`);
    return result.done;
  }

  for (let runs = 1 + below(3); runs > 0; runs--) {
    await run(below(4) === 0);
    kafka.pass(one([0, 0, 1000, 10_000]));
  }
  // Once the cluster is well again, one more run must finish and leave the operator's throttles.
  odds = 2 ** 31;
  faults["all back"]();
  kafka.speed = 2 ** 20;
  kafka.free.clear();
  kafka.mute.clear();
  const rollback = layout.down.length === 0 && below(2) === 0;
  if (isDisturbed) {
    for (const id of layout.down) kafka.start(id);
    kafka.pass(10_000);
  }
  const isDone = await run(rollback);
  if (!isDone && !isDisturbed && (rollback || plan.feasible)) fail("it cannot finish");
  const isCopying = [...kafka.partitions.values()].some(({ adding }) => adding.length > 0);
  if (differing().length > 0 && ((isDone && !isCopying) || !isDisturbed))
    fail(`${differing()} is not restored`);
}

test("no false success, no silent throttle, no endless wait and no harm, whatever goes wrong", {
  timeout: 3_600_000,
}, async () => {
  const plans = [];
  for (let seed = 0; seed < RUNS / 25; seed++) plans.push(await randomPlan(FROM + seed));
  const tally = {};
  for (let seed = FROM; seed < FROM + RUNS; seed++)
    await trial(seed, plans[seed % plans.length], tally);
  if (process.env.APPLY_RUNS) console.log(tally);
  // Every kind of fault and of ending must really occur.
  expect(Object.keys(tally)).toHaveLength(18);
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(RUNS / 20);
});
