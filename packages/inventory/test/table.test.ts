import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { buildTopology, parseHostList, parseInventory, readInventory } from "../src/index";
import { faultsIn, fixture, marksOf, pathsOf } from "./support";

it("reads three columns, with the name column as the name", async () => {
  const { hosts } = await readInventory(fixture("three-column.data"));
  expect(hosts[2]).toEqual({
    name: "dn93",
    location: "/dc1/rack2",
    addresses: ["192.0.2.93"],
    aliases: [],
    line: 3,
  });
});

it("warns of a cut-off address and still finds its host by name", async () => {
  const inventory = await readInventory(fixture("truncated-addresses.data"));
  expect(marksOf(inventory.findings)).toEqual(
    [1, 2, 3, 4].map((line) => `invalid-address:${line}`),
  );
  expect([inventory.locate("site-dn-26"), inventory.locate("192.0.35")]).toEqual([
    "/J/04",
    undefined,
  ]);
});

it.each([
  "host rack\ndn1 /r1",
  "dn1 /r1 # moved in spring",
  "dn1\u00a0/r1",
  "dn1,/r1\n,",
  "dn1; /r1",
  "dn1 = /r1",
  '"dn1" "/r1"',
  "'dn1' '/r1'",
  "“dn1” “/r1”",
  "dn1: /r1",
  "dn1 : /r1",
  "dn1:/r1",
  "dn1 -> /r1",
  "host rack\n---- ----\ndn1 /r1",
  "dn1 r1",
  "dn1 192.0.2.1 /r1",
  "1dn 192.0.2.1 /r0\ndn1 /r1",
  "- dn1 /r1",
  "dn1/192.0.2.1 /r1",
])("reads %j", async (text) => {
  const inventory = await readInventory(text);
  expect([pathsOf(inventory).at(-1), inventory.findings]).toEqual(["/r1/dn1", []]);
});

it.each([
  "dn1 /",
  "dn1 /rack 1",
  "a b c /r1",
  "192.0.2.0/33 /r1",
  "192.0.2.1 dn1",
  "dn1 192.0.2.1",
  "Rack table",
  "dn\u200b1 /r1",
  "dn1 /Z\ufffdrich",
  "dn1 rack1\n192.0.2.2 dn2 /r1",
])("refuses %j", async (text) => {
  expect(await faultsIn(text)).toEqual(["malformed-line:1"]);
});

it("names the option that settles a bare number", async () => {
  await expect(readInventory("192.0.2.1 01", { file: "t" })).rejects.toThrow(/^t:1: .*`prefix`/);
  const inventory = await readInventory("192.0.2.1 01", { prefix: "/dc1/rack" });
  expect(inventory.locate("192.0.2.1")).toBe("/dc1/rack01");
});

it("blames the rarer depth when it builds a tree, even on the first line", async () => {
  const inventory = await readInventory("a1 /default-rack\nb1 /d/r\nc1 /d/r", { file: "t" });
  expect(() => buildTopology(inventory)).toThrow(/^t:1: a1 is at \/default-rack/);
});

it("reads a workers file", () => {
  const hosts = parseHostList("\ufeffa1 b1\r\n# c1\r\n\r\n d1 # new");
  expect(hosts.map(({ name, line }) => `${name}:${line}`)).toEqual(["a1:1", "b1:1", "d1:4"]);
});

it("a title may stand above a header, but a row may not pass for one", async () => {
  const rows = "host rack\ndn1 /r1\ndn2 /r2\n";
  const { hosts } = await readInventory(`Rack map for hall 1, 01/02\n\n${rows}`);
  expect(hosts.map(({ name }) => name)).toEqual(["dn1", "dn2"]);
  await expect(readInventory(`192.0.2.9\n${rows}`)).rejects.toThrow("has no location");
  await expect(readInventory("Rack map\ndn1 /r1\n")).rejects.toThrow("Start a title with #");
});

it.each([
  ["gzip", gzipSync("dn1 /r1\n")],
  ["a workbook", Buffer.from("504b030414000600080000002100", "hex")],
  ["UTF-16 with no mark", Buffer.from("dn1 /r1\n", "utf16le")],
])("says that %s is not text, in place of a fault for each line", async (_, bytes) => {
  await expect(parseInventory(bytes, { file: "t" })).rejects.toThrow(/^t: This is not UTF-8 text/);
});

it("takes a Markdown table's line of dashes for no host", async () => {
  const inventory = await readInventory("| host | rack |\n|---|---|\n| dn1 | /r1 |\n");
  expect(pathsOf(inventory)).toEqual(["/r1/dn1"]);
});

it("keeps the final colons of an IPv6 address", async () => {
  expect((await readInventory("2001:db8:: /r1")).locate("2001:db8::0")).toBe("/r1");
});

it.each(["dn1,dn2", "*.example", "dn[01:04]", "dn{1..4}", "192.0.2.1-192.0.2.9"])(
  "warns that %s is one name",
  async (name) => {
    expect(marksOf((await readInventory(`${name} /r1`)).findings)).toEqual(["host-pattern:1"]);
  },
);

it("warns that an interface's address with its mask claims the whole network", async () => {
  const { findings, locate } = await readInventory("192.0.2.5/24 /r1\n198.51.100.0/24 /r2");
  expect([marksOf(findings), locate("192.0.2.9")]).toEqual([["invalid-address:1"], "/r1"]);
});
