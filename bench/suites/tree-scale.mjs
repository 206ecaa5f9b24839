// @topo/core alone on awkward trees: no operation may slow down as the tree grows.
import { NetworkTopology } from "@topo/core";
import { timeOperations } from "../support/measure.mjs";
import { count, duration, printTable } from "../support/report.mjs";

const SIZES = [1_000, 1_000_000];
const BRIEFLY = { warmUpMs: 100, measureMs: 100 };
const CALLS = 100;

// In each, all but three hosts stand under /big.
const SHAPES = {
  "racks of 40": (host) => `/rack${Math.floor(host / 40)}`,
  "one huge rack": () => "/rack",
  "a rack per host": (host) => `/rack${host}`,
  "eight levels": (host) => [0, 2, 4, 6, 8, 10, 12].map((at) => `/l${(host >> at) & 3}`).join(""),
};

const timeCalls = (call) =>
  timeOperations(() => {
    for (let turn = 0; turn < CALLS; turn++) call();
    return CALLS;
  }, BRIEFLY);

function memoryInUse() {
  // The second collection waits for the buffers that the first one set free.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function measure(size, below) {
  const before = memoryInUse();
  const tree = new NetworkTopology();
  for (let host = 0; host < size; host++) {
    /** @type {import("@topo/core").StorageType[] | undefined} */
    const storageTypes = host === 5 ? ["SSD"] : undefined;
    const location = (host < 3 ? "/small" : "/big") + below(host);
    tree.add({ name: `dn${host}.example`, location, storageTypes });
  }
  const megabytes = (memoryInUse() - before) / 2 ** 20;
  const last = { ...tree.root.members[size - 1] };
  const allButOne = tree.root.members.slice(1);
  const excludeAll = () => (tree.chooseRandom({ exclude: allButOne }) ? size : Number.NaN);
  const times = [
    timeCalls(() => tree.chooseRandom({ scope: "/small" })),
    timeCalls(() => tree.chooseRandom({ scope: "~/big" })),
    timeCalls(() => tree.chooseRandom({ storageType: "SSD" })),
    timeOperations(excludeAll, BRIEFLY),
    timeCalls(() => tree.remove(last) && tree.add(last)),
  ];
  return [`${megabytes.toFixed(1)} MB`, ...times.map(duration)];
}

printTable(
  "The tree by size and shape",
  [
    "Shape",
    "Hosts",
    "Heap",
    "Choice in 3 hosts",
    "Choice outside all but 3",
    "The one SSD",
    "All but one excluded, per host",
    "One host leaves and returns",
  ],
  Object.entries(SHAPES).flatMap(([shape, below]) =>
    SIZES.map((size) => [shape, count(size), ...measure(size, below)]),
  ),
);
