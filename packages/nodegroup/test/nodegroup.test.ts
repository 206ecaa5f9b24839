import { describe, expect, test } from "vitest";
import { errorOf, names, tally, treeOf } from "../../core/test/support/helpers";
import { checkAgainstModel } from "../../core/test/support/model";
import { replay } from "../../core/test/support/replay";
import { NetworkTopologyWithNodeGroup } from "../src/index";

const tree = (paths) => treeOf(paths, NetworkTopologyWithNodeGroup);

describe("as recorded from Hadoop", () => {
  replay(new URL("fixtures/nodegroup.json", import.meta.url), NetworkTopologyWithNodeGroup);
});

test.each([2, 3])("agrees with a brute-force model under churn at depth %i", (depth) => {
  checkAgainstModel(NetworkTopologyWithNodeGroup, { depth, levelsBelowRack: 1 });
});

test("a host needs a rack and a group", () => {
  expect(() => tree("/r1/h1")).toThrow(/h1 at \/r1.* node group/);
});

describe("where Hadoop is wrong", () => {
  test("the depth rule holds", () => {
    expect(errorOf(() => tree("/r1/g1/h1 /d1/r1/g1/h2")).code).toBe("mixed-depth");
    expect(errorOf(() => tree("/d1/r1/g1/h1 /d1/r1/g1")).code).toBe("mixed-depth");
  });

  test("order goes by true distance, with ties shuffled, for any reader", () => {
    const topology = tree("/d1/r1/g1/a /d1/r1/g1/b /d1/r2/g1/c /d2/r1/g1/d");
    const orders = (reader, hosts) =>
      [...tally(60, () => names(topology.sortByDistance(reader, hosts)).join("")).keys()].sort();
    expect(orders("a", ["d", "c"])).toEqual(["cd"]);
    expect(orders("/d1/r1/g1/client", ["a", "b", "c"])).toEqual(["abc", "bac"]);
    expect(orders("/d1/r2/g9/client", ["d", "a", "c"])).toEqual(["cad"]);
  });

  test("the rack is the grandparent, in the service count too", () => {
    const topology = tree("/r1/g1/a /r1/g2/b /r2/g1/c");
    expect([topology.rackOf("a").path, topology.nodeGroupOf("a").path]).toEqual(["/r1", "/r1/g1"]);
    topology.setInService("a", false);
    expect(topology.inServiceRackCount).toBe(2);
    topology.setInService("b", false);
    expect(topology.inServiceRackCount).toBe(1);
  });

  test("a host in the default rack goes by the path it came with", () => {
    const topology = tree("/default-rack/h");
    expect(topology.get("h").location).toBe("/default-rack/default-nodegroup");
    expect(topology.remove("/default-rack/h")).toBe(true);
    expect(topology.hostCount).toBe(0);
  });
});
