import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { NetworkTopology, parsePath } from "../../src/index";

export function seeded(seed) {
  const generator = xoroshiro128plus(seed);
  // Its first numbers follow the seed closely.
  generator.jump();
  return () => uniformFloat64(generator);
}

/** A tree of blank-separated host paths. */
export function treeOf(paths, Topology = NetworkTopology) {
  const topology = new Topology({ random: seeded(1) });
  for (const path of paths.split(" ").filter(Boolean)) topology.add(parsePath(path));
  return topology;
}

export const names = (nodes) => nodes.map((node) => node.name);

export const paths = (nodes) => nodes.map((node) => node.path);

/** How often each value came up. */
export function tally(times, draw) {
  const counts = new Map();
  for (let turn = 0; turn < times; turn++) {
    const value = draw();
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts;
}

/** The error that an action throws, or undefined. */
export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}
