import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  byAddress,
  chain,
  hadoopTableMapping,
  openTable,
  scriptResolver,
  withCache,
} from "../src/index";
import scriptVectors from "./fixtures/script.json";
import tableVectors from "./fixtures/table.json";
import { fakeDns, folderWith } from "./support";

const NONE = "/default-rack";
const spelled = (answers) => answers.map((location) => location ?? NONE);

/** Our answer at the first look-up of each scenario where we differ: locations or an error code. */
const TABLE_DIFFERENCES = {
  "names are case-sensitive": ["/r1", "/r1"],
  "a port is part of the name": ["/r1", "/r1"],
  "no wildcards or CIDR": ["/r1", "/r1", "/r1", "/r1"],
  "last duplicate wins": "conflicting-host",
  "one column is skipped": "malformed-line",
  "three columns are skipped": "malformed-line",
  "a trailing comment spoils its line": ["/r1", "/r2", "/r3", NONE],
  "comma is no separator": ["/r1", "/r2", NONE, NONE],
  "rack text is returned unchecked": ["/r1", "/r2", "/d1/r3", NONE],
  "missing file": "cannot-read",
  "missing file is not retried until reload": "cannot-read",
};

describe("TableMapping's recorded answers", () => {
  const dns = fakeDns(tableVectors.dns);

  it.each(tableVectors.scenarios)("$name", async ({ name, lax, steps }) => {
    const file = join(folderWith(), "table");
    let table;
    for (const { op, text, names, expect: expected } of steps) {
      if (op === "write") writeFileSync(file, text);
      if (op === "delete") rmSync(file);
      if (op === "reload") await table.reload().catch((e) => expect(e.code).toBe("cannot-read"));
      if (op !== "resolve") continue;
      const lookUp = async () => {
        table ??= await openTable(file, { watch: false, dns });
        return spelled(await table.resolve(names));
      };
      const answer = await lookUp().catch((error) => error.code);
      expect(answer).toEqual(lax ? TABLE_DIFFERENCES[name] : expected);
      if (lax) break;
    }
  });

  const addresses = new Map(Object.entries(tableVectors.dns));
  const written = tableVectors.scenarios.filter(({ steps }) => steps[0].op === "write");
  it.each(written)("hadoopTableMapping: $name", async ({ steps: [{ text }, step] }) => {
    const mapping = hadoopTableMapping(text);
    const names = step.names.map((name) => addresses.get(name) ?? name);
    expect(spelled(await mapping.resolve(names))).toEqual(step.expect);
  });
});

describe("ScriptBasedMapping's recorded answers and calls", () => {
  const dns = fakeDns(scriptVectors.dns);
  const LOG_CALL = `(IFS='|'; printf '%s\\n' "$*") >> calls\n`;
  const REFUSALS = {
    "batch size 0": "invalid-option",
    "rack text is returned unchecked": "invalid-answer",
  };

  it.each(scriptVectors.scenarios)("$name", async ({ name, lax, script, numberArgs, steps }) => {
    const cwd = folderWith({ "topology.sh": script?.replace("\n", () => `\n${LOG_CALL}`) ?? "" });
    const make = () =>
      script === null
        ? chain([])
        : scriptResolver("./topology.sh", { cwd, batchSize: numberArgs ?? undefined });
    if (lax) {
      const attempt = async () => make().resolve(steps[0].names);
      return expect(attempt()).rejects.toMatchObject({ code: REFUSALS[name] });
    }
    const resolver = byAddress(withCache(make()), { dns });
    for (const step of steps) {
      if (step.op === "reload") {
        await resolver.reload();
        continue;
      }
      writeFileSync(join(cwd, "calls"), "");
      expect(await resolver.resolve(step.names).then(spelled, () => null)).toEqual(step.expect);
      const calls = readFileSync(join(cwd, "calls"), "utf8").split("\n").slice(0, -1);
      // We ask again, so that a host is found as soon as the script knows it.
      const expected = name === "the default rack is cached too" ? [step.names] : step.calls;
      expect(calls.map((call) => call.split("|"))).toEqual(expected);
    }
  });
});
