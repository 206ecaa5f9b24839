// The script of a Kafka plan, against stand-ins for Kafka's tools. interop/ runs it on real brokers.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { folderWith, topo } from "./run-topo";

vi.setConfig({ testTimeout: 120_000 });

const FAKE = fileURLToPath(new URL("fake-kafka.mjs", import.meta.url));
const TOOLS = ["topics", "broker-api-versions", "leader-election", "reassign-partitions"];
const BROKERS = { 1: "a", 2: "b", 3: "c", 4: "c" };
const FIRST = { "a.b-1-0": [3, 1, 2], "a.b-1-1": [1, 3, 2] };
const DRAINED = { "a.b-1-0": [1, 2, 4], "a.b-1-1": [1, 2, 4] };

async function planned(flags, { brokers = BROKERS, first = FIRST } = {}) {
  const partitions = Object.entries(first).map(([name, replicas]) => [name, { replicas }]);
  const cwd = folderWith({
    "state.json": JSON.stringify({
      brokers,
      partitions: Object.fromEntries(partitions),
      throttles: [],
    }),
    ...Object.fromEntries(
      TOOLS.map((tool) => [
        `bin/kafka-${tool}.sh`,
        `#!/bin/sh\nexec '${process.execPath}' '${FAKE}' state.json ${tool} "$@"\n`,
      ]),
    ),
  });
  writeFileSync(join(cwd, "bin/sleep"), "#!/bin/sh\n", { mode: 0o755 });
  const env = { PATH: `${join(cwd, "bin")}:${process.env.PATH}` };
  const shell = (...args) => spawnSync("sh", args, { cwd, env, encoding: "utf8" });
  const state = () => JSON.parse(readFileSync(join(cwd, "state.json"), "utf8"));
  shell("-c", "kafka-topics.sh > topics.txt; kafka-broker-api-versions.sh > brokers.txt");
  const args = ["plan", "topics.txt", "--brokers", "brokers.txt", "--out", "the plan"];
  const { exit } = await topo([...args, ...flags.split(" ")], { cwd });
  const assignment = (arrange = (replicas) => replicas) =>
    Object.fromEntries(
      Object.entries(state().partitions).map(([name, { replicas }]) => [name, arrange(replicas)]),
    );
  return {
    exit,
    state,
    assignment,
    holders: () => assignment((replicas) => replicas.sort()),
    run: (...more) => shell("the plan/run.sh", "--bootstrap-server", "k1.example:9092", ...more),
    change(edit) {
      const changed = state();
      edit(changed);
      writeFileSync(join(cwd, "state.json"), JSON.stringify(changed));
    },
  };
}

const isLedAsPreferred = ({ partitions }) =>
  Object.values(partitions).every(({ leader, replicas }) => leader === replicas[0]);

test("it runs each stage under the throttle, lifts it, elects leaders, and rolls back", async () => {
  const kafka = await planned("--drain 3 --batch-moves 1 --throttle 5MB");
  expect(kafka.run()).toMatchObject({ status: 0, stderr: "" });
  expect(kafka.holders()).toEqual(DRAINED);
  expect(kafka.state().throttles).toEqual([5e6, 5e6]);
  expect(kafka.state().throttle).toBeUndefined();
  expect(isLedAsPreferred(kafka.state())).toBe(true);

  expect(kafka.run().status).toBe(0);
  expect(kafka.state().throttles).toHaveLength(2);

  expect(kafka.run("--rollback", "--throttle", "7")).toMatchObject({ status: 0, stderr: "" });
  expect(kafka.assignment()).toEqual(FIRST);
  expect(kafka.state().throttles.slice(2)).toEqual([7, 7]);
  expect(isLedAsPreferred(kafka.state())).toBe(true);
});

test.each([3, 5, 9])("stopped after %i calls, it goes on or rolls back", async (calls) => {
  const kafka = await planned("--drain 3 --batch-moves 1 --throttle 5MB");
  kafka.change((state) => Object.assign(state, { callsUntilStop: calls }));
  expect(kafka.run()).toMatchObject({ status: 1, stderr: expect.stringContaining("Stopped.") });
  const stopped = kafka.state();

  expect(kafka.run()).toMatchObject({ status: 0, stderr: "" });
  expect(kafka.holders()).toEqual(DRAINED);
  expect([kafka.state().throttle, isLedAsPreferred(kafka.state())]).toEqual([undefined, true]);

  kafka.change((state) => Object.assign(state, stopped, { callsUntilStop: (calls % 3) + 2 }));
  expect(kafka.run("--rollback").status).toBe(1);
  expect(kafka.run("--rollback")).toMatchObject({ status: 0, stderr: "" });
  expect(kafka.assignment()).toEqual(FIRST);
  expect(kafka.state().throttle).toBeUndefined();
});

test("a partition that gains its replicas over two stages is followed through both", async () => {
  const first = { "t-0": [1] };
  const kafka = await planned("--replication 3 --batch-moves 1", { first });
  expect(kafka.run().stdout).toContain("Stage 2 of 2");
  expect(kafka.assignment()["t-0"]).toHaveLength(3);
  expect(kafka.run("--rollback").status).toBe(0);
  expect(kafka.assignment()).toEqual(first);
});

test.each([
  [
    "a.b-1-1 is on brokers 4,3,1, but was on 1,3,2",
    (s) => (s.partitions["a.b-1-1"].replicas = [4, 3, 1]),
  ],
  ["a.b-1-1 is gone", (s) => delete s.partitions["a.b-1-1"]],
  ["new-0 is not in the listing", (s) => (s.partitions["new-0"] = { replicas: [3] })],
  [
    "a.b-1-1 is being reassigned by someone else",
    (s) => (s.partitions["a.b-1-1"].target = [4, 3, 2]),
  ],
  ["broker 4 does not answer", (s) => delete s.brokers[4]],
  ["broker 4 is now in rack a", (s) => (s.brokers[4] = "a")],
  ["a.b-1-0 is not in sync on broker 2", (s) => (s.partitions["a.b-1-0"].lagging = [2])],
  ["a.b-1-0 has no leader", (s) => (s.partitions["a.b-1-0"].lagging = [1, 2, 3])],
])("it starts nothing when %s", async (reason, edit) => {
  const kafka = await planned("--drain 3");
  kafka.change(edit);
  expect(kafka.run()).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  expect(kafka.state().throttles).toEqual([]);
});

test("it does not go below a min.insync.replicas that has been raised", async () => {
  const kafka = await planned("--replication 2");
  kafka.change((state) => Object.assign(state, { minIsr: 3 }));
  expect(kafka.run().stderr).toContain("min.insync.replicas of 3");
  expect(kafka.assignment()).toEqual(FIRST);
});

test("it can be told to pass over new topics, and leaves a throttle that it did not set", async () => {
  const kafka = await planned("--drain 3");
  kafka.change((state) => {
    state.partitions["new-0"] = { replicas: [3] };
    state.throttle = 9;
  });
  expect(kafka.run("--allow-new-topics").stdout).toContain("Plan again before you stop a broker");
  expect(kafka.holders()).toEqual({ ...DRAINED, "new-0": [3] });
  expect(kafka.state().throttle).toBe(9);
});

test("a dead broker is drained under the throttle, which Kafka cannot set on that one", async () => {
  const kafka = await planned("--drain 3 --throttle 5MB", { brokers: { 1: "a", 2: "b", 4: "c" } });
  expect(kafka.run()).toMatchObject({ status: 0, stderr: "" });
  expect(kafka.holders()).toEqual(DRAINED);
  expect([kafka.state().throttles, kafka.state().throttle]).toEqual([[5e6], undefined]);
});

test("the script of a plan that is not feasible makes the safe part, and then fails", async () => {
  const kafka = await planned("--drain 3 --except kept", { first: { ...FIRST, "kept-0": [3] } });
  expect(kafka.exit).toBe(1);
  expect(kafka.run()).toMatchObject({ status: 1, stderr: expect.stringContaining("only part") });
  expect(kafka.holders()).toEqual({ ...DRAINED, "kept-0": [3] });
});
