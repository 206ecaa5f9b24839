// Where Hadoop is wrong, and topo differs on purpose. docs/hadoop.md lists these.
import { expect, test } from "vitest";
import { errorOf, names, paths, tally, treeOf } from "./support/helpers";

const tree = () => treeOf("/r1/h1 /r1/h2 /r10/h3 /r2/h4");

function expectEvenChoice(selection, expected) {
  const topology = tree();
  const counts = tally(1000 * expected.length, () => topology.chooseRandom(selection)?.name);
  expect(topology.countHosts(selection)).toBe(expected.length);
  expect([...counts.keys()].sort()).toEqual(expected);
  for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(100);
}

test("outside a missing scope is everything", () => {
  expectEvenChoice({ scope: "~/missing" }, ["h1", "h2", "h3", "h4"]);
  expectEvenChoice({ scope: "~/missing", exclude: ["h1"] }, ["h2", "h3", "h4"]);
});

test.each(["~r1", "r1", "~h1", "h1"])(
  "the scope %s is refused by choice, count and list",
  (scope) => {
    expect(errorOf(() => tree().chooseRandom({ scope })).code).toBe("invalid-path");
    expect(errorOf(() => tree().countHosts({ scope })).code).toBe("invalid-path");
    expect(errorOf(() => tree().hosts(scope)).code).toBe("invalid-path");
  },
);

test("a missing scope lists nothing, and a host is no inner node", () => {
  expect(tree().hosts("/missing")).toEqual([]);
  expect(tree().domain("/r1/h1")).toBeUndefined();
});

test("a host excluded twice is excluded once", () => {
  expectEvenChoice({ exclude: ["h1", "h1", "/r1/h1"] }, ["h2", "h3", "h4"]);
  expectEvenChoice({ scope: "/r1", exclude: ["h1", "h1"] }, ["h2"]);
});

test("an excluded rack takes its hosts with it", () => {
  expectEvenChoice({ exclude: ["/r1", "h1"] }, ["h3", "h4"]);
  expectEvenChoice({ scope: "~/r2", exclude: ["/r1"] }, ["h3"]);
});

test("a rack cannot be removed as if it were a host", () => {
  const topology = tree();
  expect(errorOf(() => topology.remove("/r1")).code).toBe("not-a-host");
  expect(errorOf(() => topology.remove({ name: "r1", location: "" })).code).toBe("not-a-host");
  expect(topology.hostCount).toBe(4);
});

test("membership goes by path, not by object", () => {
  const topology = tree();
  const original = topology.get("h1");
  const copy = { name: "h1", location: "/r1" };
  expect(topology.has(copy)).toBe(true);
  const replacement = topology.add(copy);
  expect(topology.get(original)).toBe(replacement);
  topology.remove(copy);
  expect([topology.has(original), topology.has(replacement)]).toEqual([false, false]);
});

test("a node outside the tree is refused, or placed by its path", () => {
  const topology = tree();
  expect(errorOf(() => topology.isOnSameRack("/a/x", "/b/y")).code).toBe("unknown-host");
  expect(errorOf(() => topology.distance("/r1/x", "h1")).code).toBe("unknown-host");
  expect(errorOf(() => topology.distance("/r1", "h1")).code).toBe("not-a-host");
  expect(errorOf(() => topology.distance(null, "h1")).code).toBe("invalid-host");
  const orders = tally(50, () => names(topology.sortByDistance("/r1/x", ["h3", "h1"])).join());
  expect([...orders.keys()]).toEqual(["h1,h3"]);
});

test("the depth goes with the last host, and a refusal names both depths", () => {
  const topology = treeOf("/default-rack/h1");
  const deeper = { name: "h2", location: "/dc/rack" };
  expect(() => topology.add(deeper)).toThrow(/h2 at \/dc\/rack, depth 2: .* depth 1/);
  topology.remove("h1");
  expect(topology.add(deeper).path).toBe("/dc/rack/h2");
  expect(errorOf(() => treeOf("/h1")).code).toBe("invalid-location");
});

test("every entry normalises, and a refusal leaves no empty rack", () => {
  const topology = tree();
  expect(topology.add({ name: "x", location: "/r3/" }).path).toBe("/r3/x");
  expect(topology.move("x", "//r4").path).toBe("/r4/x");
  expect(errorOf(() => topology.move("x", "/r5/g1")).code).toBe("mixed-depth");
  expect(paths(topology.domains())).toEqual(["", "/r1", "/r10", "/r2", "/r4"]);
});

test("the service state lives and dies with the host", () => {
  const topology = tree();
  topology.setInService("h4", false);
  expect(topology.inServiceRackCount).toBe(2);
  expect(errorOf(() => topology.setInService("/r2/nobody", true)).code).toBe("unknown-host");
  expect(topology.inServiceRackCount).toBe(2);
  topology.remove("h4");
  topology.add({ name: "h4", location: "/r2" });
  expect(topology.inServiceRackCount).toBe(3);
});
