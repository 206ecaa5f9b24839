import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { parseInventory } from "../src/index";
import { hashOf } from "../src/read/hash-slots";
import { WaitingRows } from "../src/read/waiting-rows";

async function answersOf(text, queries, options) {
  const inventory = await parseInventory(text, options);
  // Look-ups come first, as asking for the hosts ends all waiting.
  const found = queries.map((query) => inventory.find(query));
  const { findings, hosts, networks, depth, fallback } = inventory;
  for (const host of found) if (host) expect(hosts).toContain(host);
  return { found, findings, hosts, networks, depth, fallback };
}

async function expectAsInFull(text, queries, options = {}) {
  const read = (eager) => answersOf(text, queries, { from: "table", eager, ...options });
  const takes = vi.spyOn(WaitingRows.prototype, "takes");
  const inFull = await read(true);
  expect(takes).not.toHaveBeenCalled();
  const answers = await read(false);
  const waited = takes.mock.results.filter(({ value }) => value).length;
  takes.mockRestore();
  expect(answers).toEqual(inFull);
  return { ...answers, waited };
}

const NAMES = [(n) => `dn${n}`, (n) => `DN${n}.east`, (n) => `dn${n}.west`, (n) => `dn${n}:9866`];
const ADDRESSES = [(n) => `192.0.2.${n}`, (n) => `fe80:0:0:0:0:0:0:${n}`, (n) => `fe80::${n}`];
const ODD_KEYS = ["default", "DEFAULT", "host", "dn[1-3]", "192.0.2.0/29", "192.0.2.01", "dné"];
const KEYS = [...NAMES, ...ADDRESSES];
const RACKS = [
  "/d/r1",
  "/d/r2",
  "/d/R1",
  "/d/r1/",
  "/r1",
  "r1",
  "rack",
  '"/d/r1"',
  "dn1 /d/r1",
  "192.0.2.01 /d/r1",
  "-> /d/r1",
  "/d/ä",
  "/d/ö",
];
const GAPS = [" ", "\t", "  ", ",", ", ", " ,", ";", "=", " | ", ": "];
const ENDS = ["", "", "", " ", "  # x", "\u00a0# x", " # a1 /b", "#x", " # ü", ",", " more"];

const layout = fc.record({
  indent: fc.constantFrom("", "", " "),
  keys: fc.array(fc.constantFrom(...KEYS), { minLength: 1, maxLength: 2 }),
  gaps: fc.array(fc.constantFrom(" ", " ", ...GAPS), { minLength: 2, maxLength: 2 }),
  rack: fc.constantFrom("/d/r1", ...RACKS),
  end: fc.constantFrom(...ENDS),
});
const row = fc.record({
  layout: fc.nat(),
  // Below 0, a row has a number of its own and ordinary keys.
  number: fc.integer({ min: -1500, max: 40 }),
  oddKey: fc.integer({ min: -150, max: ODD_KEYS.length - 1 }),
});

it("answers as if every row had been read in full", async () => {
  let waited = 0;
  const table = fc.tuple(
    fc.array(layout, { minLength: 1, maxLength: 3 }),
    fc.array(row, { minLength: 2, maxLength: 40, size: "max" }),
    fc.array(fc.tuple(fc.constantFrom(...KEYS), fc.nat(40)), { minLength: 6 }),
    fc.constantFrom(undefined, "/d/"),
  );
  const property = fc.asyncProperty(fc.noBias(table), async ([layouts, rows, asked, prefix]) => {
    const lines = rows.map(({ layout, number, oddKey }, at) => {
      const { indent, keys, gaps, rack, end } = layouts[layout % layouts.length];
      const words = keys.map((key) => ODD_KEYS[oddKey] ?? key(number < 0 ? at : number));
      return `${indent}${words.map((word, at) => word + gaps[at]).join("")}${rack}${end}`;
    });
    const queries = asked.map(([key, number]) => key(number));
    waited += (await expectAsInFull(lines.join("\n"), queries, { prefix })).waited;
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(waited).toBeGreaterThan(2000);
});

it("tells apart names, and racks, whose hashes are equal", async () => {
  const seen = new Map();
  let twins;
  for (let n = 0; !twins; n++) {
    const word = `r${(n * 7919).toString(36)}x${n % 977}`;
    if (seen.has(hashOf(word))) twins = [seen.get(hashOf(word)), word];
    seen.set(hashOf(word), word);
  }
  const [a, b] = twins;
  const text = `h0 ${a}\nh1 ${a}\nh2 ${b}\nh3 ${b}\nh4 /r\n${a} /r\nh5 /s\n${b} /s\n`;
  const { found, findings } = await expectAsInFull(text, [b, a, "h1", "h3"]);
  expect(found.map(({ location }) => location)).toEqual(["/s", "/r", `/${a}`, `/${b}`]);
  expect(findings).toEqual([]);
  const absent = await expectAsInFull(`h0 /r\n${a} /r\n`, [b]);
  expect(absent.found).toEqual([undefined]);
});

it("finds a conflict between two rows far apart in a long table", async () => {
  const rows = Array.from({ length: 5000 }, (_, n) => `n${n} /r${n % 7}\n`);
  const { findings } = await expectAsInFull(`${rows.join("")}N4000 /r0\n`, []);
  expect(findings.map(({ message }) => message)).toEqual([
    "N4000 is at /r0 here, but at /r3 on line 4001.",
  ]);
});
