import { expect, test } from "vitest";
import { orderReplicas, pipelineHops } from "../src/index";
import { fromPaths, names, times } from "./support";

const tree = () => fromPaths("/d/r/a /d/r/b /d/s/c /e/r/d /e/r/e");

test("replicas come nearest first, then stale ones, then those out of service", () => {
  const topology = tree();
  const order = (reader, options) =>
    names(orderReplicas(topology, reader, [..."dcba"], options)).join("");
  expect(order("a")).toBe("abcd");
  expect(order("/d/s/client")[0]).toBe("c");
  topology.setInService("a", false);
  expect(order("a", { isStale: ({ name }) => name === "b" })).toBe("cdba");
});

test("replicas at one distance share the reads", () => {
  const topology = tree();
  const firsts = times(50, () => orderReplicas(topology, "a", ["d", "e"])[0].name);
  expect(new Set(firsts)).toEqual(new Set(["d", "e"]));
});

test("a pipeline's hops say which boundaries they cross", () => {
  const crossings = (writer, hosts, topology = tree()) =>
    pipelineHops(topology, writer, [...hosts]).map((hop) => [
      hop.distance,
      hop.crossesRack,
      hop.crossesDataCentre,
    ]);
  expect(crossings("a", "abcd")).toEqual([
    [2, false, false],
    [4, true, false],
    [6, true, true],
  ]);
  expect(crossings("/d/r/client", "a")).toEqual([[2, false, false]]);
  expect(crossings(undefined, "ab", fromPaths("/r/a /s/b"))).toEqual([[4, true, false]]);
});
