import { readFileSync } from "node:fs";
import { readPlanFolder } from "@topo/audit";
import { TopoError } from "@topo/core";
import { createInventory } from "@topo/inventory";
import { expect, test } from "vitest";
import { readThrottleRecord } from "../src/index";
import { planFor, SimulatedKafka } from "./simulated-kafka";

const LAYOUT = {
  racks: ["a", "b", "c", "c"],
  topics: {
    t: [
      [3, 1, 2],
      [1, 3, 2],
    ],
    u: [[1, 2, 4]],
  },
  minIsr: 2,
};
const RATE = "broker 1 leader.replication.throttled.rate";
const LIST = "topic t follower.replication.throttled.replicas";
const codes = (problems) => problems.map(({ code }) => code);
const text = (problems) => problems.map(({ message }) => message).join("\n");

async function planned(change = { drain: ["3"] }, layout = LAYOUT) {
  const kafka = new SimulatedKafka(layout);
  const plan = await planFor(layout, { batchMoves: 1, ...change });
  /** Does something as soon as the first stage has begun. */
  const meanwhile = (event) => {
    kafka.around = (name, _args, call) => {
      const answer = call();
      if (name === "reassign" && kafka.requests.length === 1) event();
      return answer;
    };
  };
  const interrupted = () => {
    const stop = new AbortController();
    kafka.speed = 0;
    meanwhile(() => stop.abort());
    return kafka.apply(plan, { signal: stop.signal }).finally(() => {
      kafka.speed = 2 ** 20;
    });
  };
  return { kafka, plan, meanwhile, interrupted, apply: (options) => kafka.apply(plan, options) };
}

test("a drain adds to the operator's throttles, puts them back, and can be undone", async () => {
  const { kafka, apply, meanwhile } = await planned();
  const first = kafka.assignment();
  const own = new Map(kafka.configs.set(RATE, "9").set(LIST, "7:7"));
  let during;
  meanwhile(() => (during = [kafka.configs.get(RATE), kafka.configs.get(LIST)]));
  const result = await apply({ throttle: 500 });
  expect(result).toMatchObject({ done: true, mayStop: [3], told: [] });
  expect(during).toEqual(["500", expect.stringMatching(/^7:7,\d:4$/)]);
  expect(text(result.warnings)).toMatch(/did not set are in place on broker 1, topic t/);
  expect(kafka.configs).toEqual(own);
  expect(await apply()).toMatchObject({ done: true });
  expect(kafka.requests).toHaveLength(2);
  expect(await apply({ rollback: true })).toMatchObject({ done: true, mayStop: [] });
  expect([kafka.assignment(), kafka.configs]).toEqual([first, own]);
});

test("with no throttle, no setting is touched", async () => {
  const { kafka, apply } = await planned();
  const calls = new Set();
  kafka.around = (name, _args, call) => calls.add(name) && call();
  expect((await apply({ throttle: Infinity })).done).toBe(true);
  expect(calls).not.toContain("setThrottles");
});

test.each([
  ["t-1 is now on brokers 4,3,1", (kafka) => (kafka.partitions.get("t-1").replicas = [4, 3, 1])],
  ["u-0 is now on brokers 2,1,4", (kafka) => kafka.move("u-0", [2, 1, 4])],
  ["t-1 is gone", (kafka) => kafka.partitions.delete("t-1")],
  ["new-0 is new", (kafka) => kafka.createTopic("new", [[3]])],
  ["t-1 is being reassigned by someone else", (kafka) => kafka.move("t-1", [4, 3, 2])],
  ["t was deleted and created again", (kafka) => kafka.createTopic("t", LAYOUT.topics.t)],
  ["u was deleted and created again", (kafka) => kafka.createTopic("u", LAYOUT.topics.u)],
  ["Broker 4 does not say what room", (kafka) => kafka.mute.add(4)],
  ["Broker 4 is down", (kafka) => kafka.stop(4)],
  ["Broker 4 is now in rack a", (kafka) => (kafka.racks[4] = "a")],
  ["u-0 is not in sync on broker 2", (kafka) => (kafka.partitions.get("u-0").isr = [1, 4])],
  ["Broker 4 is nearly full, with 46.6 GiB free in /d1", (kafka) => kafka.free.set(4, 5e10 + 1000)],
  ["of 4 while it is copied", (kafka) => Object.assign(kafka, { minIsr: 4, capsMinIsr: true })],
  ["has no leader", (kafka) => [1, 2, 3].map((id) => kafka.stop(id))],
])("it starts nothing when %s", async (reason, event) => {
  const { kafka, apply } = await planned();
  kafka.speed = 0;
  event(kafka);
  const { done, obstacles } = await apply();
  expect([done, text(obstacles)]).toEqual([false, expect.stringContaining(reason)]);
  expect([kafka.requests, kafka.configs.size, kafka.record]).toEqual([[], 0, undefined]);
});

test("it does not go below a min.insync.replicas that has been raised", async () => {
  const { kafka, apply } = await planned({ replication: 2 });
  kafka.minIsr = 3;
  expect(text((await apply()).obstacles)).toContain("min.insync.replicas of 3");
  expect(kafka.requests).toEqual([]);
});

test.each([
  ["Broker 3 still holds 1 partition (new-0)", false],
  ["Broker 3 still stores 1 partition (new-0)", true],
])("a topic that came later is no success: %s", async (reason, isHidden) => {
  const { kafka, apply } = await planned();
  kafka.createTopic("new", [[3]], isHidden);
  const result = await apply({ allowNewTopics: true });
  expect(result).toMatchObject({ done: false, mayStop: [] });
  expect(text(result.obstacles)).toContain(reason);
  expect([kafka.requests.length, kafka.configs.size]).toEqual([2, 0]);
});

test("a plan that is not feasible makes its safe part, and is not done", async () => {
  const layout = { ...LAYOUT, topics: { ...LAYOUT.topics, kept: [[3, 1, 2]] } };
  const { kafka, apply } = await planned({ drain: ["3"], except: ["kept"] }, layout);
  expect(codes((await apply()).obstacles)).toContain("not-feasible");
  expect(kafka.requests).toHaveLength(2);
});

test.each([
  ["that its quorum needs", [1, 3], [], "controller-quorum"],
  ["that its quorum can spare", [1, 2, 3], [3], "controller"],
])("a drained broker is a controller %s", async (_, voters, mayStop, code) => {
  const { kafka, apply } = await planned();
  kafka.voters = voters;
  expect(await apply()).toMatchObject({ done: true, mayStop, warnings: [{ code }] });
});

test("no broker may stop while the quorum is not known", async () => {
  const { kafka, apply } = await planned();
  kafka.around = (name, _args, call) => (name === "controllers" ? undefined : call());
  expect(await apply()).toMatchObject({ mayStop: [], warnings: [{ code: "unread-quorum" }] });
});

test("nor while a controller of unknown host, which the quorum needs, may be on its machine", async () => {
  const { kafka, apply } = await planned();
  kafka.voters = [100];
  expect(await apply()).toMatchObject({ done: true, mayStop: [] });
});

test("nor while the plan's table has such a controller on its machine, under another name", async () => {
  const rows = LAYOUT.racks.map((rack, at) => ({
    name: `k${at + 1}.example`,
    location: `/${rack}`,
  }));
  const endWith = async (aliases) => {
    const inventory = createInventory(rows.with(2, { ...rows[2], aliases }));
    const { kafka, apply } = await planned({ drain: ["3"], inventory });
    const voters = [{ id: 100, host: "ctl.example", lag: 0 }];
    kafka.addresses = (host) => [host[0] === "k" ? `192.0.2.${host[1]}` : "198.51.100.3"];
    kafka.around = (name, _args, call) =>
      name === "controllers" ? { leader: 100, voters } : call();
    return apply();
  };
  expect(await endWith([])).toMatchObject({ done: true, mayStop: [3] });
  expect(await endWith(["ctl.example"])).toMatchObject({
    done: true,
    mayStop: [],
    warnings: [{ code: "controller-quorum" }],
  });
});

test("a drained broker that is dead may stop", async () => {
  const { apply } = await planned({ drain: ["3"] }, { ...LAYOUT, down: [3] });
  expect(await apply()).toMatchObject({ done: true, mayStop: [3] });
});

test.each([
  ["that its quorum needs", [1, 3], [], "controller-quorum"],
  ["that its quorum can spare", [1, 2, 3], [3], "controller"],
])("a drained broker is fenced, and still a controller %s", async (_, voters, mayStop, code) => {
  const { kafka, apply } = await planned({ drain: ["3"] }, { ...LAYOUT, down: [3] });
  kafka.voters = voters;
  kafka.around = (name, _args, call) => (name === "snapshot" ? { ...call(), fenced: [3] } : call());
  expect(await apply()).toMatchObject({ done: true, mayStop, warnings: [{ code }] });
});

test("but not if it may be the only holder of a topic that the account cannot see", async () => {
  const { kafka, apply } = await planned({ drain: ["3"] }, { ...LAYOUT, down: [3] });
  kafka.createTopic("hidden", [[3]], true);
  expect(await apply()).toMatchObject({ done: false, obstacles: [{ code: "not-empty" }, {}] });
});

test("a throttle that is taken away during a copy is named, and set again", async () => {
  const { kafka, apply, meanwhile } = await planned();
  kafka.speed = 2 ** 18;
  meanwhile(() => kafka.configs.clear());
  const rates = [];
  const { done, told } = await apply({ onProgress: () => rates.push(kafka.configs.get(RATE)) });
  expect([done, codes(told), kafka.configs.size]).toEqual([true, ["throttle-removed"], 0]);
  expect(rates.slice(0, 2)).toEqual([undefined, "1048576"]);
});

test.each([undefined, 77])(
  "no plan lifts a throttle that another copies under",
  async (throttle) => {
    const { kafka, apply, interrupted } = await planned();
    kafka.configs.set(RATE, "9");
    await interrupted();
    kafka.pass(10_000);
    const first = kafka.record;
    const topics = { t: Object.values(kafka.assignment()).slice(0, 2), u: LAYOUT.topics.u };
    const other = await planFor({ ...LAYOUT, topics }, { replication: 4, topics: ["u"] });
    const stop = new AbortController();
    Object.assign(kafka, { speed: 0, record: undefined });
    await kafka.apply(other, { throttle, signal: stop.signal, onProgress: () => stop.abort() });
    const [second, during] = [kafka.record, kafka.configs.get(RATE)];

    kafka.record = first;
    expect(codes((await apply()).warnings)).toContain("throttles-left");
    expect(kafka.configs.get(RATE)).toBe(during);
    const kept = kafka.record;
    Object.assign(kafka, { speed: 2 ** 20, record: second });
    expect((await kafka.apply(other)).done).toBe(true);
    kafka.record = kept;
    await apply();
    expect([...kafka.configs]).toEqual([[RATE, "9"]]);
  },
);

test.each([
  ["fewer replicas", "[4]"],
  ["fewer racks", "[4,3,1]"],
  ["does not know one of those brokers", "[9,1,2]"],
])("an edited stage is refused for %s", async (reason, replicas) => {
  const edit = (text) => text.replace(/\[[\d,]+\]/, replicas);
  const plan = await planFor(LAYOUT, { drain: ["3"], batchMoves: 1 }, { "stage-002.json": edit });
  const kafka = new SimulatedKafka(LAYOUT);
  await expect(kafka.apply(plan)).rejects.toThrow(new RegExp(`Stage 2 is not safe.*${reason}`));
  expect(kafka.requests).toEqual([]);
});

test("an edited stage is refused where one data centre's failure would stop writes", async () => {
  const racks = ["/x/a", "/x/b", "/y/a", "/y/b", "/x/c", "/y/c"];
  const layout = { racks, topics: { t: [[1, 2, 3, 4]] }, minIsr: 2 };
  const edit = (text) => text.replace(/\[[\d,]+\]/, "[1,2,3,5]");
  const plan = await planFor(layout, { drain: ["4"] }, { "stage-001.json": edit });
  await expect(new SimulatedKafka(layout).apply(plan)).rejects.toThrow(/not safe.*stop writes/);
});

test("the preview is of what is left, and names the space that it could not check", async () => {
  const { kafka, plan, apply } = await planned();
  const whole = { stages: 2, copies: 2, bytes: 3 * 2 ** 20, seconds: 3, warnings: [] };
  expect(await kafka.preview(plan)).toMatchObject(whole);
  kafka.dirs = [];
  expect(text((await kafka.preview(plan)).warnings)).toContain("unchecked on broker 4");
  kafka.dirs = ["/d1"];
  await apply();
  expect(await kafka.preview(plan)).toMatchObject({ stages: 0, copies: 0 });
  expect(await kafka.preview(plan, { rollback: true })).toMatchObject(whole);
});

test.each(["setThrottles", "reassign"])("a refused %s ends the run at once", async (refused) => {
  const { kafka, apply } = await planned();
  kafka.around = (name, _args, call) =>
    name === refused ? Promise.reject(new TopoError("not-allowed", "No right.")) : call();
  const { obstacles, warnings } = await apply();
  expect([codes(obstacles), warnings, kafka.configs.size]).toEqual([["not-allowed"], [], 0]);
  expect(kafka.time).toBeLessThan(6000);
});

test("a stage whose throttled replicas are too many for one setting is run in parts", async () => {
  const layout = { ...LAYOUT, topics: { t: Array(2500).fill([3, 1, 2]) } };
  const { kafka, plan } = await planned({ drain: ["3"], batchMoves: 5000 }, layout);
  kafka.configs.set(LIST, "7:7");
  expect((await kafka.apply({ ...plan, stages: [plan.stages.flat()] })).done).toBe(true);
  expect([kafka.requests.length, [...kafka.configs]]).toEqual([2, [[LIST, "7:7"]]]);
});

// Users keep such folders, so these files must never be edited.
const stored = (folder, edit = (_name, text) => text) =>
  readPlanFolder(async (name) => {
    const file = new URL(`fixtures/first-release/${folder}/${name}`, import.meta.url);
    return edit(name, readFileSync(file, "utf8"));
  });

test.each([
  ["drain", [4, 1, 2]],
  ["lower", [3, 2]],
])("the first release's folder %s runs, and is rolled back", async (folder, replicas) => {
  const [kafka, plan] = [new SimulatedKafka(LAYOUT), await stored(folder)];
  const first = kafka.assignment();
  expect((await kafka.apply(plan)).done).toBe(true);
  expect(kafka.assignment()["t-0"].toSorted()).toEqual(replicas.toSorted());
  expect((await kafka.apply(plan, { rollback: true })).done).toBe(true);
  expect(kafka.assignment()).toEqual(first);
});

test.each(["[4]", "[4,3,1]"])("such a folder is refused when edited to %s", async (replicas) => {
  const edit = (name, text) =>
    name === "stage-001.json" ? text.replace(/\[[\d,]+\]/, replicas) : text;
  const run = new SimulatedKafka(LAYOUT).apply(await stored("drain", edit));
  await expect(run).rejects.toThrow("Stage 1 is not safe");
});

test("the throttle of a topic that this account cannot see is not forgotten", async () => {
  const { kafka, apply, interrupted } = await planned();
  await interrupted();
  for (const name of ["t-0", "t-1"]) kafka.partitions.get(name).isHidden = true;
  expect((await apply()).warnings).toMatchObject([{ hosts: ["topic t"] }]);
});

test("a broker that stops is named within seconds, and the next stage waits for it", async () => {
  const { kafka, apply, meanwhile } = await planned();
  meanwhile(() => kafka.stop(2));
  const { told, obstacles, warnings } = await apply();
  expect(told).toMatchObject([{ code: "broker-down" }]);
  expect(told[0].time).toBeLessThan(7000);
  expect([codes(obstacles), kafka.requests.length]).toEqual([["broker-down", "timeout"], 1]);
  expect(warnings).toMatchObject([{ code: "throttles-left", hosts: ["broker 2"] }]);
  kafka.start(2);
  expect([(await apply()).done, kafka.configs.size]).toEqual([true, 0]);
});

test("a copy that makes no headway is named, with its bytes, and keeps its throttle", async () => {
  const { kafka, apply } = await planned();
  kafka.speed = 0;
  const { told, warnings } = await apply();
  expect(text(told)).toMatch(/t-\d is not reaching broker 4 \(\d.0 MiB of \d.0 MiB to go\)/);
  expect(codes(warnings)).toEqual(["copying", "throttles-left"]);
  expect([kafka.time < 130_000, kafka.configs.has(RATE)]).toEqual([true, true]);
});

test("a slow copy is waited for, and its rate and time left are told", async () => {
  const { kafka, apply } = await planned();
  kafka.speed = 2 ** 10;
  const seen = [];
  const result = await apply({ onProgress: (progress) => seen.push(progress) });
  expect(result).toMatchObject({ done: true, told: [] });
  const { bytes, copied, rate, secondsLeft } = seen[100];
  expect([rate, secondsLeft]).toEqual([2 ** 10, (bytes - copied) / 2 ** 10]);
});

test("a move that someone cancels is not begun again", async () => {
  const { kafka, apply } = await planned();
  kafka.speed = 0;
  const result = await apply({
    onProgress: () =>
      kafka.revert([...kafka.partitions].find(([, { adding }]) => adding.length)[0]),
  });
  expect(text(result.obstacles)).toContain("cancelled or moved back by someone else");
  expect([kafka.requests, kafka.configs.size]).toEqual([["reassign"], 0]);
});

test("a rollback cancels a copy to a broker that is down", async () => {
  const { kafka, apply, interrupted } = await planned();
  const first = kafka.assignment();
  await interrupted();
  kafka.stop(4);
  const result = await apply({ rollback: true });
  expect(result).toMatchObject({ done: true, warnings: [{ hosts: ["broker 4"] }] });
  expect(kafka.assignment()).toEqual(first);
});

test("a rollback does not cancel a move whose new replica keeps the partition writable", async () => {
  const layout = { racks: ["a", "b", "c", "c"], topics: { t: [[1, 2]] }, minIsr: 2 };
  const { kafka, apply, interrupted } = await planned({ replication: 4, batchMoves: 2 }, layout);
  await interrupted();
  kafka.speed = 0;
  kafka.partitions.get("t-0").isr = [1, 3];
  kafka.stop(2);
  expect(codes((await apply({ rollback: true })).obstacles)).toContain("cannot-cancel");
  expect(kafka.requests).toEqual(["reassign"]);
});

test("a throttle that the operator changes during a run stays theirs", async () => {
  const { kafka, apply, meanwhile } = await planned();
  meanwhile(() => kafka.configs.set(RATE, "123"));
  await apply();
  expect([...kafka.configs]).toEqual([[RATE, "123"]]);
});

test("a rate whose value the broker hides is not replaced", async () => {
  const { kafka, apply } = await planned();
  kafka.configs.set(RATE, null);
  expect((await apply()).done).toBe(true);
  expect([...kafka.configs]).toEqual([[RATE, null]]);
});

test("another cluster's plan, or record of throttles, is refused", async () => {
  const { kafka, plan, apply, interrupted } = await planned();
  await expect(kafka.apply({ ...plan, clusterId: "two" })).rejects.toThrow("for cluster two");
  await interrupted();
  kafka.clusterId = "two";
  await expect(apply()).rejects.toThrow("for cluster one");
});

test("when the cluster stops answering, it gives the cause and names the throttles", async () => {
  const { kafka, apply, meanwhile } = await planned();
  meanwhile(() => {
    kafka.around = (name, _args, call) => {
      if (name === "sleep") return call();
      throw new TopoError("script-timeout", "No answer.");
    };
  });
  const { obstacles, warnings } = await apply();
  expect([obstacles[0].message, codes(warnings)]).toEqual(["No answer.", ["throttles-left"]]);
});

test("a record of version 1 is read, and a damaged one is refused", async () => {
  const stored = `{"version":1,"clusterId":"one","settings":[
    {"owner":"broker","name":"1","key":"leader.replication.throttled.rate","found":"9","written":["5"]}]}`;
  const { kafka, apply } = await planned();
  kafka.configs.set(RATE, "5");
  await apply({ record: readThrottleRecord(stored) });
  expect([...kafka.configs]).toEqual([[RATE, "9"]]);
  expect(() => readThrottleRecord(stored.slice(0, -3))).toThrow("damaged");
});
