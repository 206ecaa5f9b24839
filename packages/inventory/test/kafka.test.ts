import { expect, it } from "vitest";
import { buildTopology, readInventory } from "../src/index";
import { marksOf, pathsOf } from "./support";

const BROKERS = `a:9092 (id: 1 rack: null isFenced: false) -> (
\tProduce(0): 0 to 9 [usable: 9]
)
b:9092 (id: 2 rack: /east/r1 isFenced: true) -> (
)
c:9092 (id: 3 rack: /east/r2) -> ERROR: org.apache.kafka.common.errors.DisconnectException
d:9092 (id: 4 rack: null) -> ERROR: Timeout on node d:9092 (id: 4 rack: null) -> (
`;

it("keeps brokers that have no rack, at the depth of the others", async () => {
  const inventory = await readInventory(BROKERS);
  expect(pathsOf(inventory)).toEqual([
    "/default-dc/default-rack/a",
    "/east/r1/b",
    "/east/r2/c",
    "/default-dc/default-rack/d",
  ]);
  expect(marksOf(inventory.findings)).toEqual(["unmapped-host:1"]);
  expect(buildTopology(inventory).hostCount).toBe(4);
});

it("puts them at a stated default", async () => {
  const inventory = await readInventory(BROKERS, { default: "/east/r9" });
  expect([inventory.locate("a"), inventory.findings]).toEqual(["/east/r9", []]);
});

it("reads a cluster with no racks, and two brokers on one machine", async () => {
  const text = "a:1 (id: 1 rack: null) -> (\na:2 (id: 2 rack: null) -> (";
  const inventory = await readInventory(text);
  expect([pathsOf(inventory), inventory.depth]).toEqual([
    ["/default-rack/a:1", "/default-rack/a:2"],
    1,
  ]);
});

it("takes a broker that is fenced or did not answer out of service", async () => {
  const { hosts } = await readInventory(BROKERS);
  expect(hosts.map(({ inService }) => inService)).toEqual([undefined, false, false, false]);
});
