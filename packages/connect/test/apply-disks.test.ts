import { planChange, planFiles, readPlanFolder } from "@topo/audit";
import { expect, test } from "vitest";
import { readKafka } from "../src/index";
import { DIRS, planFor, SimulatedKafka } from "./simulated-kafka";

const LAYOUT = {
  racks: ["a", "b", "c", "c"],
  topics: {
    t: [
      [3, 1, 2],
      [1, 3, 2],
    ],
  },
};
const RATE = "broker 1 replica.alter.log.dirs.io.max.bytes.per.second";
const DISK = { broker: 1, path: "/d1" };

/** A plan that empties the first disk of broker 1, one partition in each stage. */
async function emptying() {
  const kafka = Object.assign(new SimulatedKafka(LAYOUT), { dirs: DIRS });
  const stages = LAYOUT.topics.t.map((replicas, partition) => [
    { topic: "t", partition, replicas, logDirs: [[1, "/d2"]], oldLogDirs: [[1, "/d1"]] },
  ]);
  const listed = await planFor(LAYOUT, { drain: ["3"] });
  const plan = { ...listed, drained: [], drainedDisks: [DISK], stages };
  const dirs = () => ["t-0", "t-1"].map((name) => kafka.dirOf(name, 1));
  return { kafka, plan, dirs };
}

test("a disk is emptied under its own throttle, and filled again by a rollback", async () => {
  const { kafka, plan, dirs } = await emptying();
  kafka.speed = 2 ** 18;
  expect(await kafka.preview(plan)).toMatchObject({ diskMoves: 2, copies: 0, bytes: 3 * 2 ** 20 });
  const seen = [];
  const onProgress = ({ stage, copied }) => seen.push([stage, copied, [...kafka.configs]]);
  expect(await kafka.apply(plan, { onProgress })).toMatchObject({ done: true, mayPull: [DISK] });
  expect(seen[1]).toEqual([1, 2 ** 19, [[RATE, "1048576"]]]);
  expect([dirs(), kafka.configs.size]).toEqual([["/d2", "/d2"], 0]);
  expect(await kafka.apply(plan, { rollback: true })).toMatchObject({ done: true, mayPull: [] });
  expect([dirs(), kafka.configs.size]).toEqual([["/d1", "/d1"], 0]);
});

test("a stopped run leaves a move under its throttle, and a rollback cancels it", async () => {
  const { kafka, plan, dirs } = await emptying();
  kafka.speed = 0;
  const { warnings } = await kafka.apply(plan);
  expect(warnings).toMatchObject([{ code: "copying" }, { hosts: ["broker 1"] }]);
  expect((await kafka.apply(plan, { rollback: true })).done).toBe(true);
  const { futures } = kafka.partitions.get("t-0");
  expect([dirs(), futures.size, kafka.configs.size]).toEqual([["/d1", "/d1"], 0, 0]);
});

test.each([
  ["free in /d2", (kafka) => kafka.free.set("1/d2", 1e10)],
  ["has no log directory /d2", (kafka) => (kafka.dirs = ["/d1"])],
  ["new-0 is still in /d1 of broker 1", (kafka) => kafka.createTopic("new", [[1]], true)],
])("no disk may be pulled after: %s", async (reason, event) => {
  const { kafka, plan } = await emptying();
  event(kafka);
  const { done, mayPull, obstacles } = await kafka.apply(plan);
  expect([done, mayPull, obstacles[0].message]).toEqual([
    false,
    [],
    expect.stringContaining(reason),
  ]);
});

test("a broker that does not answer holds up no rollback for the disk of a replica that never left it", async () => {
  const kafka = Object.assign(new SimulatedKafka(LAYOUT), { dirs: DIRS });
  const stages = [
    [{ topic: "t", partition: 0, replicas: [4, 1, 2], oldLogDirs: [[3, "/d1"]] }],
    [{ topic: "t", partition: 1, replicas: [1, 3, 4], oldLogDirs: [[2, "/d1"]] }],
  ];
  const plan = { ...(await planFor(LAYOUT, { drain: ["3"] })), stages };
  kafka.move("t-0", [4, 1, 2]);
  kafka.pass(10_000);
  kafka.mute.add(2);
  expect((await kafka.apply(plan, { rollback: true })).obstacles).toEqual([]);
  expect(kafka.assignment()["t-0"]).toEqual([3, 1, 2]);
});

test("a full disk holds up no move off it", async () => {
  const { kafka, plan } = await emptying();
  kafka.free.set("1/d1", 0);
  expect((await kafka.apply(plan)).done).toBe(true);
});

test("a rollback puts dropped replicas back on their disks, and says what to do if one is full", async () => {
  const kafka = Object.assign(new SimulatedKafka(LAYOUT), { dirs: DIRS });
  for (const each of kafka.partitions.values())
    for (const id of each.replicas) each.homes.set(id, "/d2");
  const logDirs = [1, 2, 3].map((broker) => ({
    broker,
    failed: [],
    disks: DIRS.map((path) => ({ path })),
    logs: ["t-0", "t-1"].map((partition) => ({ partition, size: 1, dir: "/d2" })),
  }));
  const plan = await planFor(LAYOUT, { replication: 2, logDirs });
  await kafka.apply(plan);
  for (const id of [1, 2, 3]) kafka.free.set(id, 0);
  const { obstacles } = await kafka.apply(plan, { rollback: true });
  expect(obstacles[0].message).toContain("Make room there, or make a new plan.");
  kafka.free.clear();
  expect((await kafka.apply(plan, { rollback: true })).done).toBe(true);
  const dirs = ["t-0", "t-1"].flatMap((name) => [1, 2, 3].map((id) => kafka.dirOf(name, id)));
  expect(dirs).toEqual(Array(6).fill("/d2"));
});

test.each([
  ["1:/d2", { mayPull: [{ broker: 1, path: "/d2" }] }],
  ["1", { mayStop: [1] }],
])("%s is not given up while its failed disk may hold a hidden topic", async (drain, freed) => {
  const kafka = new SimulatedKafka({ racks: ["a", "b", "c", "a"], topics: { t: [[1, 2, 3]] } });
  Object.assign(kafka.partitions.get("t-0"), { isr: [2, 3], leader: 2 });
  const broken = { failed: ["/d2"], disks: [{ path: "/d1" }], logs: [] };
  kafka.dirs = DIRS;
  kafka.around = (name, _args, call) =>
    name === "logDirs"
      ? call().map((its) => (its.broker === 1 ? { ...its, ...broken } : its))
      : call();
  async function planNow() {
    const { input, options, logDirs } = await readKafka(kafka.wrapped());
    return planChange(input, { ...options, logDirs, drain: [drain], throttle: 2 ** 20 });
  }
  const files = new Map(planFiles(await planNow()).map(({ name, text }) => [name, text]));
  const plan = await readPlanFolder(async (name) => files.get(name));

  kafka.createTopic("hidden", [[1]], true);
  expect((await planNow()).obstacles).toMatchObject([{ code: "hidden-topics" }]);
  expect(await kafka.apply(plan)).toMatchObject({
    done: false,
    obstacles: [{ code: "not-empty" }, {}],
  });
  kafka.partitions.delete("hidden-0");
  expect(await kafka.apply(plan)).toMatchObject({ done: true, ...freed });
});
