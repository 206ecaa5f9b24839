import { expect, test } from "vitest";
import { LAYERS, layerFaults } from "../src/layers.mjs";
import { list, read } from "../src/repository.mjs";

test("every package has a place in the layers", () => {
  expect([...list("packages"), ...list("apps")].sort()).toEqual(Object.keys(LAYERS).sort());
});

test.each(Object.keys(LAYERS))("%s imports only what it may", (folder) => {
  const sources = list(`${folder}/src`, { recursive: true }).filter((file) => file.endsWith(".ts"));
  expect(sources).not.toEqual([]);
  const faultsOf = (file) => layerFaults(folder, file.slice(folder.length + 1), read(file));
  expect(sources.flatMap(faultsOf)).toEqual([]);
});

test.each([
  ['import { run } from "@topo/cli";', "not a layer below"],
  ['export type { Policy } from "@topo/placement";', "not a layer below"],
  ['await import("node:fs");', "Node module"],
  ['const os = require("os");', "Node module"],
  ['import { Tree } from "@topo/core/src/tree";', "public entry"],
  ['import { Tree } from "../../core/src/tree";', "another package"],
])("catches %s", (source, fault) => {
  expect(layerFaults("packages/inventory", "src/index.ts", source)).toEqual([
    expect.stringContaining(fault),
  ]);
});
