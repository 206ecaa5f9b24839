import { expect, test } from "vitest";
import { readHostStatus } from "../src/index";
import { audit, codeOf, fixture } from "./support";

const REPORT = fixture("hadoop2/rack-down/report.txt");
const JMX = fixture("hadoop2/rack-down/jmx-namenodeinfo.json");
const DEGRADED = fixture("hadoop2/degraded/fsck-racks.txt");

const stateOf = (text, name) =>
  readHostStatus(text).find(({ hostname }) => hostname === name).state;

test.each([
  ["the report", REPORT, { location: "/dc1/rack2" }],
  ["JMX", JMX, { blocks: 16, version: "2.7.4" }],
])("%s gives liveness and capacity", async (_, text, more) => {
  const status = readHostStatus(Buffer.from(text));
  const dead = status.filter(({ state }) => state === "dead").map(({ hostname }) => hostname);
  expect(dead.sort()).toEqual(["dn1", "dn2", "dn3"]);
  expect(status).toContainEqual({
    address: "127.0.0.15:50010",
    hostname: "dn5",
    ...more,
    state: "live",
    capacity: 270553174016,
    used: 952960,
    remaining: expect.any(Number),
  });
  // The listing from before the rack stopped, with the report from after, shows what fsck then did.
  expect(await audit(DEGRADED, { status })).toMatchObject({
    missing: 41,
    underReplicated: 26,
    misReplicated: 18,
  });
});

test("the report gives a -locations listing its racks and names", async () => {
  const listing = fixture("hadoop2/rack-down/fsck-locations.txt");
  const report = await audit(listing, { status: readHostStatus(REPORT), fail: ["dn6"] });
  expect(report).toMatchObject({
    misReplicated: 18,
    lost: 4,
    lostIfRackFails: { "/dc1/rack2": 14 },
  });
});

test("a host that is silent or leaving is not live", () => {
  expect(stateOf(REPORT.replace("14:25:48", "14:25:01"), "dn5")).toBe("stale");
  expect(stateOf(JMX.replace('lastContact\\":0', 'lastContact\\":31'), "dn6")).toBe("stale");
  expect(stateOf(REPORT.replace("Normal", "Decommission in progress"), "dn5")).toBe("leaving");
  expect(stateOf(JMX.replace("In Service", "In Maintenance"), "dn6")).toBe("maintenance");
});

test("a report cut before its dead hosts does not vouch for them", async () => {
  const status = readHostStatus(REPORT.slice(0, REPORT.indexOf("Dead datanodes")));
  const { failure, warnings } = await audit(fixture("hadoop2/healthy/fsck-racks.txt"), {
    status,
    fail: ["/dc1/rack3"],
  });
  expect([failure.loss.blocks, failure.safe, warnings[0].code]).toEqual([
    0,
    false,
    "unreported-host",
  ]);
});

test.each([
  ["a report cut between hosts", REPORT.slice(0, REPORT.lastIndexOf("Name: "))],
  ["a report cut within a host", REPORT.slice(0, REPORT.lastIndexOf("DFS Used:"))],
  ["two reports", REPORT + REPORT],
  ["a listing", DEGRADED],
  ["cut JMX", JMX.slice(0, 2000)],
  ["another bean", '{"beans":[{"name":"java.lang:type=Memory"}]}'],
])("%s is refused", (_, text) => {
  expect(() => readHostStatus(text, { file: "report" })).toThrow(/^report(:\d+)?: .* Give /);
});

test("the report of another cluster is refused", async () => {
  const status = readHostStatus(REPORT.replaceAll("127.0.0.", "127.0.1."));
  expect(await codeOf(audit(DEGRADED, { status }))).toBe("unrelated-inputs");
});
