import { expect, test } from "vitest";
import { topo } from "./run-topo";

const tableOf = (locationOf) =>
  Array.from({ length: 12 }, (_, host) => `h${host} ${locationOf(host % 4)}\n`).join("");

const files = {
  flat: tableOf((rack) => `/r${rack}`),
  deep: tableOf((rack) => `/d${rack % 2}/r${rack}`),
};

const simulate = (args, io) => topo(`simulate --blocks 400 ${args}`, { files, ...io });

test("draws a bar for each policy, beside rack-blind placement", async () => {
  const { stdout, exit } = await simulate(
    "--table flat --policy hdfs,rack-fault-tolerant --block-size 64",
  );
  expect(exit).toBe(0);
  expect(stdout).toMatch(/^400 blocks of 64.0 MiB, 3 replicas each, on 12 hosts in 4 racks/);
  expect(stdout).toMatch(
    /Written across racks\n +rack-blind .*\n +hdfs +25.0 GiB +█{12}\n +rack-fault-tolerant +50.0 GiB +█{24}\n/,
  );
  expect(stdout).toContain("Chance of any loss when 3 of 12 hosts fail together");
  expect(stdout).not.toContain("data centre");
});

test("--json gives every figure, and --spread reaches the policy", async () => {
  const { stdout } = await simulate(
    "--table deep --spread data-centre --replicas 2 --failing 50% --json",
  );
  const { failingHosts, policies } = JSON.parse(stdout);
  const lost = Object.fromEntries(
    policies.map((result) => [result.policy, result.dataCentreLoss.blocks]),
  );
  expect(failingHosts).toBe(6);
  expect(lost).toMatchObject({ stable: 0, "rack-fault-tolerant": 0 });
  expect(lost.hdfs).toBeGreaterThan(0);
});

test("warns of blocks that fall short", async () => {
  const { stderr, exit } = await simulate("--table flat --policy hdfs --replicas 13");
  expect(stderr).toContain("hdfs: 400 blocks fell short. Placed 12 of 13 replicas");
  expect(exit).toBe(0);
});

test.each([
  ["--policy hdfs,best", /--policy takes one of/],
  ["--failing 101", /from 0 to 100/],
  ["--spread data-centre", /needs locations with a level above the rack/],
  ["--block-size 0", /from 1 to/],
])("%s is refused", async (args, message) => {
  const result = await simulate(`--table flat ${args}`);
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringMatching(message) });
});
