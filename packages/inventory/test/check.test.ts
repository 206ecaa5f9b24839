import { expect, it } from "vitest";
import { checkInventory, parseInventory } from "../src/index";
import { marksOf } from "./support";

const check = async (text, options) => marksOf(checkInventory(await parseInventory(text, options)));
const tableOf = (...locations) =>
  locations.map((location, i) => `192.0.2.${i} ${location}`).join("\n");

it.each([
  [["/r1", "/r2"], []],
  [["/r1", "/r1"], ["single-rack:1"]],
  [["/r1", "/r1", "/r1", "/r2"], []],
  [["/r1", "/r1", "/r1", "/r1", "/r2"], ["uneven-racks:5"]],
  [["/rack1", "/Rack-01"], ["similar-racks:2"]],
  [["/r1", "/r1,"], ["similar-racks:2"]],
  [["/DC1/r1", "/dc1/r2"], ["similar-racks:2"]],
  [["/r1-2", "/r12", "/r10", "/r1"], []],
  [["/d1/r1", "/d2/r1"], []],
  [
    ["/r1", "/default-rack", "/default"],
    ["default-rack:2", "default-rack:3"],
  ],
  [
    ["/d/r1", "/default/rack", "/d/rack-default", "/default/rack7"],
    ["default-rack:2", "default-rack:3"],
  ],
  [[], ["empty-table"]],
])("racks %j give %j", async (locations, marks) => {
  expect(await check(tableOf(...locations))).toEqual(marks);
});

it("warns of a name and an address that stand apart, where all other such pairs agree", async () => {
  const pairs = ["/r1", "/r1", "/r2", "/r2"]
    .map((rack, i) => `dn${i} ${rack}\n192.0.2.${i} ${rack}\n`)
    .join("");
  expect(await check(pairs)).toEqual([]);
  expect(await check(pairs.replace("dn1 /r1", "dn1 /r2"))).toContain("similar-hosts:4");
});

it("counts racks, not node groups", async () => {
  expect(await check(tableOf("/r1/g1", "/r1/g2"), { nodeGroups: true })).toEqual(["single-rack:1"]);
  expect(await check(tableOf("/r1", "/r2"), { nodeGroups: true })).toEqual(["invalid-location:1"]);
});

it("warns of what may be one host or machine in two racks", async () => {
  expect(await check("host,rack\na1,r1\na1.example,r2")).toEqual(["similar-hosts:3"]);
  expect(await check("k1:1 (id: 1 rack: a) -> (\nk1:2 (id: 2 rack: b) -> (")).toEqual([
    "shared-machine:2",
  ]);
});

it.each([
  ["192.0.2.9 /r1 # note", "hadoop-skips-row"],
  ["192.0.2.9 dn9 /r1", "hadoop-skips-row"],
  ["dn9 /r1", "hadoop-never-matches"],
  ["2001:db8::9 /r1", "hadoop-never-matches"],
  ["192.0.2.9:9866 /r1", "hadoop-never-matches"],
  ["192.0.2.0/24 /r1", "hadoop-never-matches"],
  ["192.0.2.9 r1", "hadoop-never-matches"],
])("says that TableMapping misses %j", async (row, code) => {
  expect(await check(`${tableOf("/r1", "/r2")}\n${row}`)).toEqual([`${code}:3`]);
});

it("says that TableMapping misreads a byte-order mark", async () => {
  expect(await check(Buffer.from(`\ufeff${tableOf("/r1", "/r2")}`))).toEqual([
    "hadoop-never-matches:1",
  ]);
});
