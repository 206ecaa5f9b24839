// What needs no cluster. The rest is in interop/test/apply-hdfs.test.ts.
import { expect, test } from "vitest";
import { lastWords } from "../src/decommission/views";
import { topo } from "./run-topo";

test.for([
  ["--namenode prod --exec true", "Give both"],
  ["--namenode prod --hosts-file -", "edited in place"],
  ["--namenode prod --throttle 1MB", "--throttle does not go with --namenode"],
  ["--hosts-file exclude", "--hosts-file needs --namenode"],
  ["--namenode prod", "This plan is for Kafka"],
])("apply %s is refused before a cluster is asked", async ([flags, cause]) => {
  expect(await topo(`apply out ${flags}`, { files: { "out/plan.json": "{}" } })).toMatchObject({
    exit: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test.for(["out", "out/earlier-a1b2c3"])("%s is locked before a cluster is asked", async (name) => {
  const stages = [{ hosts: ["192.0.2.1:9866"], replicas: 0, bytes: 0 }];
  const hosts = [{ address: "192.0.2.1:9866", location: "/r1" }];
  const plan = { version: 1, change: "decommission", stages, blockPools: [], hosts, rules: {} };
  const files = { [`${name}/hdfs-plan.json`]: JSON.stringify(plan), "out/topo-lock-1@other": "" };
  const { exit, stderr } = await topo(`apply ${name} --namenode hdfs://`, { files });
  expect([exit, stderr]).toEqual([2, expect.stringContaining("Another topo")]);
});

test("only hosts that may stop are named, with the time that maintenance allows", () => {
  const words = (change, result) => lastWords({ change }, result, false).join("\n");
  expect(words("decommission", { done: false, mayStop: [] })).toMatch(/^NOT DONE/);
  expect(words("decommission", { done: true, mayStop: [] })).toMatch(/must stay on\.$/);
  const until = "2027-01-04T12:00:00.250Z";
  expect(words("maintenance", { done: true, mayStop: ["dn4", "dn5"], until })).toMatch(
    /You may stop dn4, dn5\.\n.* before 2027-01-04T12:00:00Z,/,
  );
});

test("a rollback that spared hosts does not call them in service", () => {
  const words = (...warnings) =>
    lastWords({ change: "decommission" }, { done: true, mayStop: [], warnings }, true)[0];
  expect(words()).toMatch(/has the hosts in service/);
  expect(words({ code: "other-change" })).toMatch(/have not returned/);
});
