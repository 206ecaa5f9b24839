import { readdirSync, writeFileSync } from "node:fs";
import { setImmediate as tick } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { NetworkTopology } from "@topo/core";
import { expect, it } from "vitest";
import { followTable } from "../src/index";
import { renameIntoPlace, watchedTable } from "./support";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const openFiles = () => readdirSync("/dev/fd").length;

const EDITS = 1000;
const NAMES = Array.from({ length: 50 }, (_, index) => `dn${index}`);
const version = (edit) => NAMES.map((name) => `${name} /edit/${edit}\n`).join("");

it("answers from one whole, current table through a thousand edits, and keeps no old one", async () => {
  const { file, table, errors } = await watchedTable(version(0), { interval: 1 });
  const topology = new NetworkTopology();
  followTable(table, topology);
  const openAtFirst = openFiles();
  const tables = [];
  table.onChange((inventory) => tables.push(new WeakRef(inventory)));

  for (let edit = 1; edit <= EDITS; edit++) {
    if (edit % 50 === 0) {
      const reported = errors.length;
      renameIntoPlace(file, edit % 100 === 0 ? "" : `${version("broken")}dn99\n`);
      await lookUpUntil(() => errors.length > reported, edit - 1);
    }
    (edit % 2 === 0 ? renameIntoPlace : writeFileSync)(file, version(edit));
    await lookUpUntil((location) => location === `/edit/${edit}`, edit - 1);
  }

  async function lookUpUntil(isDone, previous) {
    for (;;) {
      const [location, ...others] = new Set(await table.resolve(NAMES));
      if (others.length > 0) throw new Error(`One look-up gave ${location} and ${others}`);
      if (isDone(location)) return;
      if (location !== `/edit/${previous}`) throw new Error(`${location} after edit ${previous}`);
      await tick();
    }
  }

  await tick();
  collectGarbage();
  expect(tables.length).toBe(EDITS);
  expect(tables.filter((weak) => weak.deref()).length).toBeLessThanOrEqual(2);
  expect(errors.length).toBe(EDITS / 50);
  expect(topology.domains().map(({ path }) => path)).toEqual(["", "/edit", `/edit/${EDITS}`]);
  expect(openFiles()).toBeLessThanOrEqual(openAtFirst + 2);
});
