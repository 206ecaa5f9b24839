// Each test is a place where Hadoop's own mappings go wrong.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { byAddress, openTable, scriptResolver, withCache, withFallback } from "../src/index";
import { failureOf, fakeDns, fileWith, folderWith, scriptWith } from "./support";

const dns = fakeDns({ "dn1.test": "192.0.2.1" });
const tableOf = (text, options) => openTable(fileWith("t", text), { watch: false, ...options });

describe("W15: rows that Hadoop never matches", () => {
  it("matches a resolvable name, by the name and by its address", async () => {
    const table = await tableOf("dn1.test /r1\n", { dns });
    expect(await table.resolve(["dn1.test", "192.0.2.1"])).toEqual(["/r1", "/r1"]);
  });

  it("matches short IPv6, and line 1 after a byte-order mark", async () => {
    const table = await tableOf("\uFEFF192.0.2.1 /r1\n2001:db8::1 /r2\n");
    expect(await table.resolve(["192.0.2.1", "2001:db8:0:0:0:0:0:1"])).toEqual(["/r1", "/r2"]);
  });
});

describe("W16: falling back in silence", () => {
  it("refuses a missing table", async () => {
    const error = await failureOf(openTable(join(folderWith(), "absent")));
    expect(error.message).toMatch(/absent: Cannot read it: no such file/);
  });

  it("reads a row with a comment, and names just the hosts that fell back", async () => {
    const used = [];
    const table = await tableOf("dn1 /d1/r1 # moved in May\n");
    const resolver = withFallback(table, { onFallback: (...use) => used.push(use) });
    expect(await resolver.resolve(["dn9", "dn1"])).toEqual(["/default-dc/default-rack", "/d1/r1"]);
    expect(used).toEqual([["dn9", "/default-dc/default-rack"]]);
  });

  it("can be strict", async () => {
    const onFallback = (name) => {
      throw new Error(`${name} is unknown`);
    };
    const strict = withFallback(await tableOf("dn1 /r1\n"), { onFallback });
    await expect(strict.resolve(["dn1", "dn9"])).rejects.toThrow("dn9 is unknown");
  });
});

it("W17: a reload by name reads the table again and evicts the name's address", async () => {
  const file = fileWith("t", "192.0.2.1 /r1\n");
  const resolver = byAddress(withCache(await openTable(file, { watch: false })), { dns });
  expect(await resolver.resolve(["192.0.2.1"])).toEqual(["/r1"]);
  writeFileSync(file, "192.0.2.1 /r2\n");
  await resolver.reload(["DN1.test."]);
  expect(await resolver.resolve(["192.0.2.1"])).toEqual(["/r2"]);
});

it("W18: a short run and a long one do not add up to a right answer", async () => {
  const script = scriptWith('if [ "$1" = a ]; then echo /r1; else echo /r2 /r3 /r4; fi');
  const error = await failureOf(scriptResolver(script, { batchSize: 2 }).resolve([..."abcd"]));
  expect(error).toMatchObject({ code: "script-answer-count", file: script });
  expect(error.message).toContain("1 answer for 2 hosts");
});

describe("W19: scripts that block or are misled", () => {
  it("closes standard input", async () => {
    expect(await scriptResolver(scriptWith("cat; echo /r1")).resolve(["a"])).toEqual(["/r1"]);
  });

  it("times out", async () => {
    const resolver = scriptResolver(scriptWith("sleep 600"), { timeout: 100 });
    expect((await failureOf(resolver.resolve(["a"]))).code).toBe("script-timeout");
  });

  it.each(["--help", "", "a\0b"])("never passes %j", async (name) => {
    const script = scriptWith('touch "$0.ran"; echo /r1');
    expect((await failureOf(scriptResolver(script).resolve([name]))).code).toBe("invalid-name");
    expect(existsSync(`${script}.ran`)).toBe(false);
  });
});

describe("W20: locations that fail later", () => {
  it.each(["r1", "/"])("refuses a script's %s, naming the script and the host", async (answer) => {
    const script = scriptWith(`echo ${answer}`);
    const { message } = await failureOf(scriptResolver(script).resolve(["dn1"]));
    expect(message).toContain(`${script}: The answer for dn1 is "${answer}"`);
  });

  it("gives a table's r1 its slash, and names the line of a row with no location", async () => {
    expect(await (await tableOf("dn1 r1\n")).resolve(["dn1"])).toEqual(["/r1"]);
    expect((await failureOf(tableOf("dn1 /r1\ndn2 /\n"))).line).toBe(2);
  });
});
