import { afterEach, describe, expect, test } from "vitest";
import { rollingRestart } from "../src/index";
import { SimulatedCluster } from "./simulated-restart";

const RUNS = Number(process.env.RESTART_RUNS ?? 200);
const FROM = Number(process.env.RESTART_FROM ?? 1);

afterEach(() => delete performance.now);

async function restart(cluster, options = {}) {
  const result = await rollingRestart(cluster.restartable(), {
    batching: { machines: true },
    exec: ({ servers }) => cluster.command(servers[0]),
    onDone: async ({ servers }) => cluster.noteDone(servers[0]),
    wait: 600_000,
    clock: cluster.clock,
    ...options,
  });
  expect(cluster.violations, `seed ${cluster.seed}`).toEqual([]);
  return result;
}

describe.each(["hdfs", "kafka"])("%s", (system) => {
  test("restarts each host once, and the active controller or NameNode last", async () => {
    for (let seed = 1; seed <= 10; seed++) {
      const cluster = new SimulatedCluster(system, seed, { standby: system === "hdfs" });
      expect(await restart(cluster), `seed ${seed}`).toMatchObject({ complete: true });
      expect(cluster.servers.map(({ commands }) => commands)).toEqual([1, 1, 1, 1, 1, 1]);
      expect(cluster.leader.commandAt).toBe(Math.max(...cluster.servers.map((s) => s.commandAt)));
      expect(cluster.unelected()).toEqual([]);
    }
  });

  test("harms nothing and claims nothing false under faults, and can be run again", {
    timeout: 0,
  }, async () => {
    let completed = 0;
    for (let seed = FROM; seed < FROM + RUNS; seed++) {
      const cluster = new SimulatedCluster(system, seed, {
        faults: true,
        standby: system === "hdfs" && seed % 4 === 0,
      });
      const stop = new AbortController();
      if (seed % 5 === 0) cluster.at(cluster.below(300_000), () => stop.abort());
      let { complete } = await restart(cluster, { signal: stop.signal });
      if (!complete) {
        const done = [...cluster.done];
        const again = { batching: { machines: true, done }, restarted: done };
        ({ complete } = await restart(cluster, again));
      }
      // Before Kafka 4.0, there is no trace of a stopped broker that holds nothing.
      const isHidden = (server) =>
        system === "kafka" &&
        !cluster.listsFenced &&
        !cluster.blocks.flat().includes(server) &&
        server.outages.some(({ until }) => until > cluster.now - 5000);
      const unmet = cluster.servers.filter((one) =>
        cluster.done.includes(one.name) ? cluster.down().includes(one) : !isHidden(one),
      );
      expect(complete ? unmet : [], `seed ${seed}`).toEqual([]);
      completed += Number(complete);
    }
    expect(completed).toBeGreaterThan(RUNS / 3);
    expect(completed).toBeLessThan(RUNS);
  });

  test("is not complete if a host that was back dies later, even in a second run", async () => {
    const cluster = new SimulatedCluster(system, 1);
    const onDone = async ({ servers }) => {
      cluster.noteDone(servers[0]);
      const first = cluster.servers.find(({ name }) => name === cluster.done[0]);
      if (cluster.done.length < 6) return;
      cluster.crash(first, Infinity);
      for (const end = cluster.now + 12_000; cluster.now < end; ) await cluster.clock.sleep(1000);
    };
    const { complete, reason } = await restart(cluster, { onDone });
    expect([complete, reason]).toEqual([false, expect.stringContaining("down again")]);
    const again = { batching: { done: cluster.done }, restarted: cluster.done };
    expect((await restart(cluster, again)).reason).toContain(`down again: ${cluster.done[0]}.`);
  });

  test("does not take a host that never stopped for one that is back", async () => {
    const cluster = new SimulatedCluster(system, 1);
    const result = await restart(cluster, { exec: async () => {} });
    expect(result).toMatchObject({ complete: false, restarted: [] });
    expect(result.reason).toMatch(
      /Gave up after 10 min.*(no new block report|not been seen to restart)/,
    );
    const trusted = { exec: async () => {}, onDone: undefined, trustExec: true };
    expect(await restart(cluster, trusted)).toMatchObject({ complete: true });
  });

  test("stops after a failed command, and notes the rest of its batch", async () => {
    const cluster = new SimulatedCluster(system, 1);
    let calls = 0;
    const exec = ({ servers }) =>
      calls++ === 0 ? Promise.reject(new Error("No route.")) : cluster.command(servers[0]);
    const result = await restart(cluster, { exec, batching: { machines: true, mixRacks: true } });
    expect(result.reason).toMatch(/The command failed for .* No route/);
    expect(cluster.done).toHaveLength(calls - 1);
    expect(result.restarted.length).toBeLessThan(2);
  });

  test("by default stops no machine whose two servers a block cannot spare", async () => {
    const cluster = new SimulatedCluster(system, 1);
    const [first, , , , fifth, sixth] = cluster.servers;
    Object.assign(sixth, { machine: "k5", ...(system === "hdfs" && { name: "192.0.2.5:9867" }) });
    cluster.blocks.fill(system === "hdfs" ? [fifth, sixth] : [fifth, sixth, first]);
    const { batches, obstacles } = await cluster.restartable().plan({});
    expect(obstacles).toMatchObject([{ code: "shared-host" }]);
    expect(batches.flat()).toHaveLength(4);
  });

  test("is not complete while a host is down", async () => {
    const cluster = new SimulatedCluster(system, 1);
    cluster.crash(cluster.servers[5], Infinity);
    await cluster.clock.sleep(60_000);
    expect(await restart(cluster)).toMatchObject({ complete: false });
  });

  test("stops between batches when asked to", async () => {
    const cluster = new SimulatedCluster(system, 1);
    const stop = new AbortController();
    const result = await restart(cluster, { signal: stop.signal, onNews: () => stop.abort() });
    expect(result).toMatchObject({ complete: false, reason: expect.stringMatching(/as asked/) });
    expect(result.restarted).toHaveLength(1);
  });
});

describe("hdfs alone", () => {
  test("stops a NameNode's machine only while the other NameNode could take over", async () => {
    for (let seed = 1; seed <= 10; seed++) {
      const cluster = new SimulatedCluster("hdfs", seed, { standby: true });
      expect(await restart(cluster), `seed ${seed}`).toMatchObject({ complete: true });
      expect(cluster.nameNodes.every((one) => cluster.isNameNodeReady(one))).toBe(true);
    }
  });

  test("leaves the active NameNode running if its standby does not come back", async () => {
    const cluster = new SimulatedCluster("hdfs", 1, { standby: true });
    const [active, standby] = cluster.nameNodes;
    const exec = ({ servers }) => {
      standby.hasLostNameNode ||= servers[0] === standby.name;
      return cluster.command(servers[0]);
    };
    const { complete, reason } = await restart(cluster, { exec });
    expect([complete, active.commands, cluster.done.length]).toEqual([false, 0, 5]);
    expect(reason).toContain("With 1 of 2 up, too few of the NameNodes of hdfs://nn would be left");
  });

  test("is not complete if the NameNode of the last machine does not come back", async () => {
    const cluster = new SimulatedCluster("hdfs", 1, { standby: true });
    const exec = ({ servers }) => {
      cluster.leader.hasLostNameNode ||= servers[0] === cluster.leader.name;
      return cluster.command(servers[0]);
    };
    const { complete, reason } = await restart(cluster, { exec });
    expect([complete, cluster.done.length]).toEqual([false, 6]);
    expect(reason).toContain(`Not back in sync: NameNode nn${cluster.leader.id}.`);
  });

  test("takes no routine block report for a restart", async () => {
    for (let seed = 1; seed <= 20; seed++) {
      const cluster = new SimulatedCluster("hdfs", seed, { reportsEvery: 150_000 });
      expect(await restart(cluster), `seed ${seed}`).toMatchObject({ complete: true });
    }
    const idle = new SimulatedCluster("hdfs", 1, { reportsEvery: 150_000 });
    expect((await restart(idle, { exec: async () => {} })).reason).toContain("has not stopped yet");
  });
});
