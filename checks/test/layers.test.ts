import { expect, test } from "vitest";
import { importCircles } from "../src/circles.mjs";
import { LAYERS, layerFaults } from "../src/layers.mjs";
import { list, read } from "../src/repository.mjs";

test("every package has a place in the layers", () => {
  expect(["internal", ...list("packages"), ...list("apps")].sort()).toEqual(
    Object.keys(LAYERS).sort(),
  );
});

const sourcesOf = (folder) =>
  list(`${folder}/src`, { recursive: true }).filter((file) => /\.tsx?$/.test(file));

test.each(Object.keys(LAYERS))("%s imports only what it may", (folder) => {
  const sources = sourcesOf(folder);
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

test.each(Object.keys(LAYERS))("%s has no import circle", (folder) => {
  expect(importCircles(new Map(sourcesOf(folder).map((file) => [file, read(file)])))).toEqual([]);
});

test("catches a circle that runs through a type and a folder's index", () => {
  const sources = new Map([
    ["a.ts", 'import { b } from "./b";'],
    ["b/index.ts", 'export * from "./c";'],
    ["b/c.tsx", 'import type { A } from "../a";'],
  ]);
  expect(importCircles(sources)).toEqual(["a.ts → b/index.ts → b/c.tsx → a.ts"]);
});
