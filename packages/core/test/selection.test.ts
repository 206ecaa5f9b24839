import { describe, expect, test } from "vitest";
import { NetworkTopology } from "../src/index";
import { errorOf, seeded, tally, treeOf } from "./support/helpers";

/** Racks of very different sizes, so that a choice by rack would show. Every third host has an SSD. */
function lopsided(random) {
  const topology = new NetworkTopology({ random });
  const racks = { "/d1/r1": 200, "/d1/r2": 1, "/d1/r3": 4, "/d2/r1": 2, "/d3/r1": 3 };
  for (const [location, size] of Object.entries(racks)) {
    for (let added = 0; added < size; added++) {
      const storageTypes = topology.hostCount % 3 === 0 ? ["DISK", "SSD"] : ["DISK"];
      topology.add({ name: `h${topology.hostCount}`, location, storageTypes });
    }
  }
  return topology;
}

const firstHosts = (count) => Array.from({ length: count }, (_, index) => `h${index}`);

describe("the choice is uniform over hosts", () => {
  test.each([
    ["everywhere", undefined, 210],
    ["in a scope", { scope: "/d1" }, 205],
    ["with a few exclusions", { exclude: ["h0", "h200", "h209"] }, 207],
    ["outside a small rack", { scope: "~/d1/r3", exclude: ["h1", "h201"] }, 205],
    ["outside most of the tree", { scope: "~/d1/r1" }, 10],
    ["with nearly all excluded", { exclude: firstHosts(198) }, 12],
    ["with nearly all of one rack excluded", { scope: "/d1/r1", exclude: firstHosts(197) }, 3],
    ["by storage type", { storageType: "SSD" }, 70],
    ["by storage type beside exclusions", { storageType: "SSD", exclude: firstHosts(190) }, 6],
  ])("%s", (_, selection, hosts) => {
    const topology = lopsided(seeded(7));
    const each = 400;
    const counts = [...tally(each * hosts, () => topology.chooseRandom(selection)).values()];
    const chiSquare = counts.reduce((sum, count) => sum + (count - each) ** 2 / each, 0);
    expect(topology.countHosts(selection)).toBe(hosts);
    expect(counts).toHaveLength(hosts);
    // Four standard deviations above the statistic's mean.
    expect(chiSquare).toBeLessThan(hosts - 1 + 4 * Math.sqrt(2 * (hosts - 1)));
  });
});

test("one seed gives one sequence", () => {
  const sequence = (seed) => {
    const topology = lopsided(seeded(seed));
    return Array.from({ length: 20 }, () => topology.chooseRandom({ scope: "~/d2" }).name);
  };
  expect(sequence(1)).toEqual(sequence(1));
  expect(sequence(1)).not.toEqual(sequence(2));
});

test("the last free host is found even if the random source is stuck", () => {
  expect(lopsided(() => 0).chooseRandom({ exclude: firstHosts(209) }).name).toBe("h209");
});

test("a choice beside a huge excluded rack takes a few draws", () => {
  const random = seeded(3);
  let draws = 0;
  const topology = new NetworkTopology({
    random() {
      draws++;
      return random();
    },
  });
  for (const name of firstHosts(50_000)) topology.add({ name, location: "/huge" });
  topology.add({ name: "alone", location: "/small" });
  expect(topology.chooseRandom({ scope: "~/huge" }).name).toBe("alone");
  expect(draws).toBeLessThan(20);
});

test("exclusions may be a set, a generator or one name", () => {
  const topology = treeOf("/r1/ab /r1/a /r1/b");
  expect(topology.countHosts({ exclude: new Set(["a", topology.get("b")]) })).toBe(1);
  expect(topology.chooseRandom({ exclude: ["a", "b"].values() }).name).toBe("ab");
  expect(topology.countHosts({ exclude: "ab" })).toBe(2);
});

test("an empty tree has nothing to choose", () => {
  expect(treeOf("").chooseRandom()).toBeUndefined();
  expect(treeOf("").chooseRandom({ storageType: "SSD" })).toBeUndefined();
});

test("a misspelt storage type is refused", () => {
  const error = errorOf(() => treeOf("/r1/h1").chooseRandom({ storageType: "ssd" }));
  expect(error.code).toBe("invalid-storage-type");
});
