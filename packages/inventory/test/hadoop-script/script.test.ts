// interop/test/script-shells.test.ts runs the same checks under dash, bash and BusyBox.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { createInventory, generateHadoopScript, parseInventory } from "../../src/index";
import { checkGeneratedTables, checkHostileText, checkOddArguments, scriptRunner } from "./support";

const generate = async (text, options) =>
  generateHadoopScript(await parseInventory(text, { file: "t" }), options);
const entries = ({ includeFile }) => includeFile.split("\n").slice(1, -1);

describe("the script", () => {
  it("answers as the library does", () => checkGeneratedTables(undefined, 25));
  it("keeps names and racks as text", () => checkHostileText(undefined, 25));
  it("always answers", () => checkOddArguments());

  it("knows a short name only when one row fits", async () => {
    const { script } = await generate(
      "10.0.0.1 A.east /r1\n10.0.0.2 b.east /r2\n10.0.0.3 b.west /r3\n",
    );
    expect(scriptRunner().run(script, ["a", "a.east", "b"])).toEqual([
      "/r1",
      "/r1",
      "/default-rack",
    ]);
  });

  it("takes names that are each the start of the next", async () => {
    const names = Array.from({ length: 250 }, (_, index) => "x".repeat(index + 1));
    const { script } = await generate(
      names.map((name, i) => `10.0.0.${i} ${name} /r${i}`).join("\n"),
    );
    expect(scriptRunner().run(script, names)).toEqual(names.map((_, index) => `/r${index}`));
  });

  it("notes unknown hosts in the system log, without waiting for it", async () => {
    // This logger writes only once the script has returned and the test lets it.
    const wait =
      'n=0; until [ -e go ] || [ $((n += 1)) -gt 60 ]; do /bin/sleep 1; done; [ -e go ] && echo "$*" > log';
    const { run, folder } = scriptRunner(undefined, wait);
    run((await generate("10.0.0.1 /d1/r1\n")).script, ["10.0.0.8", "10.0.0.1", "-x"]);
    writeFileSync(join(folder, "go"), "");
    const expected =
      "-t topo not in the topology table, given /default-dc/default-rack: 10.0.0.8 -x\n";
    await vi.waitFor(
      () => expect(readFileSync(join(folder, "log"), "utf8")).toBe(expected),
      60_000,
    );
  });
});

describe("the include file", () => {
  it("lists addresses, in the form that Hadoop reads", async () => {
    const generated = await generate("10.0.0.1 dn1 /r1\n2001:db8::1 dn2 /r2\n");
    expect(entries(generated)).toEqual(["10.0.0.1", "[2001:db8:0:0:0:0:0:1]"]);
    expect(generated.findings).toEqual([]);
  });

  it("is not written when the table cannot name every DataNode", async () => {
    const generated = await generate("10.0.0.1 dn1 /r1\ndn2 /r2\n10.1.0.0/16 /r3\n");
    expect(generated).toMatchObject({ includeFile: undefined, admitted: [] });
    expect(generated.findings).toMatchObject(
      [2, 3].map((line) => ({ code: "not-admitted", line })),
    );
  });

  it("admits just the given DataNodes, also by CIDR rows", async () => {
    const dataNodes = ["DN1", "10.1.2.3", "dn4"].map((name) => ({ name }));
    const addresses = new Map([["dn4", ["10.1.0.4"]]]);
    const text = "10.0.0.1 dn1 /r1\n10.0.0.2 client /r1\n10.1.0.0/16 /r3\n";
    expect(entries(await generate(text, { dataNodes, addresses }))).toEqual([
      "10.0.0.1",
      "10.1.2.3",
      "10.1.0.4",
    ]);
  });
});

it("uses addresses that were looked up, before CIDR rows", async () => {
  const addresses = new Map([["dn1", ["10.0.0.1"]]]);
  const generated = await generate("dn1 /r1\n10.0.0.0/8 /r2\n", {
    addresses,
    dataNodes: [{ name: "dn1" }],
  });
  expect(scriptRunner().run(generated.script, ["10.0.0.1", "10.0.0.2"])).toEqual(["/r1", "/r2"]);
  expect(entries(generated)).toEqual(["10.0.0.1"]);
});

it.each([
  ["mixed-depth", "10.0.0.1 /r1\n10.0.0.2 /d1/r1\n", {}],
  ["malformed-line", "10.0.0.1 /r1\n10.0.0.2\n", {}],
  ["conflicting-host", "10.0.0.1 /r1\n10.0.0.1 /r2\n", {}],
  ["conflicting-host", "10.0.0.1 /r1\ndn2 /r2\n", { addresses: new Map([["dn2", ["10.0.0.1"]]]) }],
  ["empty-table", "# racks\n", {}],
  ["no-addresses", "dn1 /r1\n", {}],
  ["unmapped-host", "10.0.0.1 /r1\n", { dataNodes: [{ name: "10.0.0.2" }] }],
  ["no-hosts", "10.0.0.1 /r1\n", { dataNodes: [] }],
])("refuses %s: %j", async (code, text, options) => {
  await expect(generate(text, options)).rejects.toMatchObject({ code });
});

it("refuses a rack with a blank, which Hadoop would count as two answers", () => {
  const inventory = createInventory([{ name: "10.0.0.1", location: "/rack one" }]);
  expect(() => generateHadoopScript(inventory)).toThrow('cannot take "/rack one"');
});
