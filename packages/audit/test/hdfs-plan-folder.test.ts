import fc from "fast-check";
import { expect, test } from "vitest";
import { foreignPlan, planFiles, readHdfsPlanFolder, stageChange } from "../src/index";
import { file, name, plan, roomy } from "./hdfs-plan-support";
import { codeOf } from "./support";

const POOL = "BP-1-192.0.2.9-1700000000000";
/** Every later release must read this. */
const VERSION_1 = `{"version":1,"change":"maintenance","maintenanceSeconds":7200,"stages":[{"hosts":["192.0.2.11:9866"],"replicas":0,"bytes":0}],"blockPools":["${POOL}"],"hosts":[{"address":"192.0.2.11:9866","hostname":"dn1","location":"/r1"},{"address":"192.0.2.21:9866","location":"/r2"},{"address":"192.0.2.22:9866","location":"/r2","leftBefore":true}],"rules":{"policy":"hdfs"}}\n`;
const read = (files) => readHdfsPlanFolder(async (name) => files[name], { folder: "p" });
const readText = (text) => read({ "hdfs-plan.json": text });

test("a plan is stored as version 1, and read back whole", async () => {
  const options = { maintain: ["dn1"], maintenanceSeconds: 7200, policy: "hdfs" };
  const changes = { 11: { hostname: "dn1" }, 22: { state: "decommissioned" } };
  const found = await plan([file("/a", 1, [11, 21])], roomy(11, 21, 22), options, changes);
  expect(planFiles(found).at(-1)).toEqual({ name: "hdfs-plan.json", text: VERSION_1 });
  const stored = await readText(Buffer.from(`\uFEFF${VERSION_1}`));
  expect(stored).toEqual(JSON.parse(VERSION_1));
  expect(stageChange(stored, [name(11)])).toEqual({ ...options, maintain: [name(11)] });
});

test("a plan tells another cluster from its own", async () => {
  const stored = await readText(VERSION_1);
  const own = { blockPools: [POOL, "BP-2"], addresses: [name(11)] };
  expect(foreignPlan(stored, own)).toBeUndefined();
  expect(foreignPlan(stored, { ...own, blockPools: ["BP-2"] })).toMatch(/block pool BP-1/);
  expect(foreignPlan(stored, { ...own, addresses: [name(21)] })).toMatch(/no DataNode at/);
});

test.each([
  [{}, /no HDFS plan here/],
  [{ "plan.json": "{}" }, /for Kafka/],
  [{ "exclude-1.txt": "" }, /earlier release/],
  [{ "blocking-files.txt": "" }, /was NO/],
  [{ "hdfs-plan.json": '{"version":2}' }, /newer topo/],
  [{ "hdfs-plan.json": VERSION_1.slice(0, 90) }, /cut short/],
  [{ "hdfs-plan.json": VERSION_1.replace("11:9866", "12:9866") }, /not among its "hosts"/],
  [{ "hdfs-plan.json": VERSION_1.replace("11:9866", "11:9866\\nx") }, /"stages\[0\].hosts\[0\]"/],
  [{ "hdfs-plan.json": VERSION_1.replace('"maintenance"', '"decommission"') }, /does not fit/],
])("the folder %# is refused with its cause", async (files, message) => {
  await expect(read(files)).rejects.toThrow(message);
});

test("any value in any field is read or refused", async () => {
  const keys = fc.constantFrom(...Object.keys(JSON.parse(VERSION_1)));
  const property = fc.asyncProperty(keys, fc.jsonValue(), async (key, value) => {
    const text = JSON.stringify({ ...JSON.parse(VERSION_1), [key]: value });
    expect(["accepted", "invalid-json"]).toContain(await codeOf(readText(text)));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
