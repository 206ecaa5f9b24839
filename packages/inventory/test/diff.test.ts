import { expect, it } from "vitest";
import { createInventory, diffInventories, readInventory } from "../src/index";
import { fixture } from "./support";

const diff = async (before, after) =>
  diffInventories(await readInventory(before), await readInventory(after));
const SAME = {
  added: [],
  removed: [],
  moved: [],
  readdressed: [],
  differs: false,
  needsRestart: false,
};
const CHANGED = { ...SAME, differs: true };

it.each([
  "cassandra-topology.properties",
  "kafka-brokers.txt",
  "netbox-devices.csv",
  "slurm-topology.conf",
])("finds the Kubernetes nodes equal to %s, both ways", async (name) => {
  const [nodes, other] = [fixture("kubernetes-nodes.json"), fixture(name)];
  expect([await diff(nodes, other), await diff(other, nodes)]).toEqual([SAME, SAME]);
});

it("needs no restart for hosts that come and go", async () => {
  expect(await diff("a1 /r1\nb1 /r1", "A1.example /r1\nc1 /r2")).toEqual({
    ...CHANGED,
    added: [{ name: "c1", location: "/r2" }],
    removed: [{ name: "b1", location: "/r1" }],
  });
});

it("needs one for a move, found by address too", async () => {
  const moved = [{ name: "a1", from: "/r1", to: "/r2" }];
  expect(await diff("192.0.2.1 a1 /r1", "192.0.2.1 /r2")).toEqual({
    ...CHANGED,
    moved,
    needsRestart: true,
  });
});

it("needs one when hosts of two racks swap addresses", async () => {
  const result = await diff(
    "192.0.2.1 a1 /r1\n192.0.2.2 b1 /r2",
    "192.0.2.2 a1 /r1\n192.0.2.1 b1 /r2",
  );
  expect(result).toMatchObject({
    moved: [],
    readdressed: [{ name: "a1" }, { name: "b1" }],
    needsRestart: true,
  });
});

it("judges live hosts by a table's CIDR rows, and compares the rows of two tables", async () => {
  const live = "Rack: /r1\n   192.0.2.1:9866 (a1)\n";
  expect(await diff(live, "192.0.2.0/24 /r1")).toEqual(SAME);
  expect((await diff(live, "192.0.2.0/24 /r2")).moved).toEqual([
    { name: "a1", from: "/r1", to: "/r2" },
  ]);
  const split = await diff("192.0.2.0/24 /r1", "192.0.2.0/24 /r1\n192.0.2.128/25 /r2");
  expect(split).toMatchObject({ added: [{ name: "192.0.2.128/25" }], needsRestart: true });
});

it("sees one of two servers on a machine go", async () => {
  const one = "Rack: /r1\n   192.0.2.1:1 (a1)\n";
  expect(await diff(`${one}   192.0.2.1:2 (a1)\n`, one)).toEqual({
    ...CHANGED,
    removed: [{ name: "192.0.2.1:2", location: "/r1" }],
  });
});

it("finds a default that is added or deleted, unless it changes no answer", async () => {
  const [plain, change] = ["a1 /r1\n", [{ name: "default", location: "/r9" }]];
  expect(await diff(plain, `${plain}default /r9`)).toMatchObject({ differs: true, added: change });
  expect(await diff(`${plain}default /r9`, plain)).toMatchObject({ removed: change });
  expect(await diff(`${plain}default /default-rack`, plain)).toEqual(SAME);
  const asked = createInventory([{ name: "a1", location: "/r1" }]);
  expect(diffInventories(await readInventory(`${plain}default /r9`), asked)).toEqual(SAME);
});

it("asks for a restart when a default comes or goes, since unlisted hosts move", async () => {
  const tables = ["a1 /r1\n", "a1 /r1\ndefault /r9\n"];
  expect((await diff(...tables)).needsRestart).toBe(true);
  expect((await diff(...tables.toReversed())).needsRestart).toBe(true);
});
