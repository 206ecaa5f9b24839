import fc from "fast-check";
import { expect, test } from "vitest";
import { assignTasks } from "../src/index";
import { forAll, fromPaths, tally, topologyOf, withCode, withNodeGroups } from "./support";

/** The best `100 * node-local + rack-local` over every way to place the tasks. */
function bestScore(topology, [task, ...rest], slots) {
  if (!task) return 0;
  let best = bestScore(topology, rest, slots);
  for (const [host, free] of Object.entries(slots)) {
    const score = { node: 100, rack: 1 }[localityOf(topology, task, host)];
    if (free === 0 || !score) continue;
    best = Math.max(best, score + bestScore(topology, rest, { ...slots, [host]: free - 1 }));
  }
  return best;
}

function localityOf(topology, { replicas }, host) {
  if (replicas.includes(host)) return "node";
  return replicas.some((replica) => topology.isOnSameRack(replica, host)) ? "rack" : "off-rack";
}

const cases = fc.tuple(
  fc.array(fc.tuple(fc.nat(2), fc.constantFrom(0, 1, 1, 2)), { minLength: 6, maxLength: 6 }),
  fc.array(fc.array(fc.nat(5), { maxLength: 3 }), { maxLength: 7, size: "max" }),
);

test.each(["optimal", "first-come"])(
  "%s fills slots rightly, and optimal equals brute force",
  (method) => {
    forAll(cases, 2000, ([hosts, inputs]) => {
      const topology = topologyOf(
        hosts.map(([rack], at) => ({ name: `h${at}`, location: `/r${rack}` })),
      );
      const slots = Object.fromEntries(hosts.map(([, count], at) => [`h${at}`, count]));
      const tasks = inputs.map((replicas, id) => ({
        id,
        replicas: replicas.map((at) => `h${at}`),
      }));
      const { assignments, unassigned } = assignTasks(topology, { tasks, slots, method });

      const slotCount = hosts.reduce((total, [, count]) => total + count, 0);
      expect(assignments).toHaveLength(Math.min(tasks.length, slotCount));
      expect([...assignments.map(({ task }) => task), ...unassigned].sort()).toEqual([
        ...tasks.keys(),
      ]);
      for (const [host, used] of tally(assignments.map(({ host }) => host))) {
        expect(used).toBeLessThanOrEqual(slots[host]);
      }
      for (const { task, host, locality } of assignments) {
        expect(locality).toBe(localityOf(topology, tasks[task], host));
      }
      if (method !== "optimal") return;
      const counts = tally(assignments.map(({ locality }) => locality));
      const score = 100 * (counts.get("node") ?? 0) + (counts.get("rack") ?? 0);
      expect(score).toBe(bestScore(topology, tasks, slots));
    });
  },
);

test("first come takes the slot that a later task needed", () => {
  const request = {
    tasks: [
      { id: "t1", replicas: ["constructor", "b"] },
      { id: "t2", replicas: ["constructor"] },
    ],
    slots: { constructor: 1, b: 1 },
  };
  const topology = fromPaths("/r/constructor /s/b");
  expect(assignTasks(topology, request)).toEqual({
    assignments: [
      { task: "t1", host: "b", locality: "node" },
      { task: "t2", host: "constructor", locality: "node" },
    ],
    unassigned: [],
  });
  const firstCome = assignTasks(topology, { ...request, method: "first-come" });
  expect(firstCome.assignments.map(({ locality }) => locality)).toEqual(["node", "off-rack"]);
});

test("a chain of 50,000 tasks that must all shift needs no deep stack", () => {
  const hosts = Array.from({ length: 50_000 }, (_, at) => ({
    name: `h${at}`,
    location: `/r${at}`,
  }));
  const tasks = hosts.map((host, id) => ({ id, replicas: [hosts[id + 1] ?? host, host] }));
  const slots = new Map(hosts.map((host) => [host, 1]));
  const { assignments } = assignTasks(topologyOf(hosts), { tasks, slots });
  expect(assignments.filter(({ locality }) => locality === "node")).toHaveLength(50_000);
});

test("the rack is above the node group, and an off-rack task stays in its data centre", () => {
  const topology = withNodeGroups("/d/r/g/a /d/r/h/b /e/r/g/far /d/s/g/near /d/r/g/retired");
  topology.setInService("retired", false);
  const tasks = [1, 2].map((id) => ({ id, replicas: ["a"] }));
  const { assignments } = assignTasks(topology, {
    tasks,
    slots: { far: 1, near: 1, b: 1, retired: 1 },
  });
  expect(assignments.map(({ host, locality }) => `${host} ${locality}`)).toEqual([
    "b rack",
    "near off-rack",
  ]);
});

test("unknown hosts and bad slot counts are refused", () => {
  const assign = (replicas, slots) => () =>
    assignTasks(fromPaths("/r/a"), { tasks: [{ id: 1, replicas }], slots });
  expect(assign(["x"], { a: 1 })).toThrow(withCode("unknown-host"));
  expect(assign(["a"], { x: 1 })).toThrow(withCode("unknown-host"));
  expect(assign(["a"], { a: -1 })).toThrow(withCode("invalid-option"));
});
