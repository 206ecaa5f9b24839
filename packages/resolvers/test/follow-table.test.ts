import { writeFileSync } from "node:fs";
import { NetworkTopology } from "@topo/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { followTable } from "../src/index";
import { eventually, renameIntoPlace, watchedTable } from "./support";

const pathsOf = (topology) =>
  topology
    .hosts()
    .map(({ path }) => path)
    .sort();

async function following(text) {
  const { file, table, errors } = await watchedTable(text, { watch: false });
  const topology = new NetworkTopology();
  const stop = followTable(table, topology);
  const edit = (next) => {
    writeFileSync(file, next);
    return table.reload();
  };
  return { topology, errors, edit, stop };
}

it("adds, moves and removes hosts as the file changes", async () => {
  const { file, table } = await watchedTable("a /r1\nb /r1\nc /r1\n");
  const topology = new NetworkTopology();
  const changes = [];
  followTable(table, topology, (change) => changes.push(change));
  const live = topology.get("b");
  renameIntoPlace(file, "a /r1\nb /r2\nd /r2\n");
  await eventually(() => expect(changes).toEqual([{ added: ["d"], moved: ["b"], removed: ["c"] }]));
  expect(pathsOf(topology)).toEqual(["/r1/a", "/r2/b", "/r2/d"]);
  expect(live.location).toBe("/r2");
});

it("keeps the caller's data and state, even over a change of depth", async () => {
  const { topology, edit } = await following("a /r1\n");
  topology.add({ name: "a", location: "/r1", data: "mine", inService: false });
  await edit("a /d1/r1\n");
  expect(topology.get("a")).toMatchObject({ path: "/d1/r1/a", data: "mine", inService: false });
});

it("leaves the caller's own hosts, and changes nothing if the table no longer fits them", async () => {
  const { topology, errors, edit } = await following("a /r1\n");
  topology.add({ name: "own", location: "/r9" });
  await edit("b /r1\n");
  await edit("c /d1/r1\n");
  expect(errors).toMatchObject([{ code: "mixed-depth" }]);
  expect(pathsOf(topology)).toEqual(["/r1/b", "/r9/own"]);
});

it("stops when told to", async () => {
  const { topology, edit, stop } = await following("a /r1\n");
  stop();
  await edit("a /r2\n");
  expect(pathsOf(topology)).toEqual(["/r1/a"]);
});

it("equals a tree built anew after any edit", async () => {
  const { topology, errors, edit } = await following("a /r1\n");
  const racks = fc.dictionary(fc.constantFrom(..."abcdef"), fc.constantFrom("/r1", "/r2", "/r3"));
  const property = fc.asyncProperty(racks, fc.constantFrom("", "", "/d1"), async (hosts, top) => {
    const rows = Object.entries(hosts);
    await edit(rows.map(([name, rack]) => `${name} ${top}${rack}\n`).join(""));
    expect(pathsOf(topology)).toEqual(rows.map(([name, rack]) => `${top}${rack}/${name}`).sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect(errors).toEqual([]);
});
