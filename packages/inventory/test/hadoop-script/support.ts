import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished } from "vitest";
import {
  createInventory,
  generateHadoopScript,
  javaAddress,
  parseInventory,
} from "../../src/index";

/**
 * Runs scripts in an empty folder, with `logger` as the only program on PATH: it is a stand-in, so
 * that no test writes to the real system log.
 */
export function scriptRunner([shell, ...flags] = ["/bin/sh"], logger = "") {
  const folder = mkdtempSync(join(tmpdir(), "topo-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  if (logger) writeFileSync(join(folder, "logger"), `#!/bin/sh\n${logger}\n`, { mode: 0o755 });
  const run = (script, args) => {
    writeFileSync(join(folder, "topology.sh"), script);
    const options = { cwd: folder, env: { PATH: folder, LANG: "C.UTF-8" }, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(
      shell,
      [...flags, "topology.sh", ...args],
      options,
    );
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout.split("\n").slice(0, -1);
  };
  return { run, folder };
}

const many = (item, maxLength) => fc.array(item, { maxLength, size: "max" });
const octet = fc.oneof(fc.constantFrom(0, 1, 10, 11, 100, 127, 128, 255), fc.nat(255));
const group = fc.constantFrom("0", "1", "a", "10", "ff", "7fff", "8000", "ffff");
const ipv4 = fc
  .tuple(fc.constantFrom(10, 192), fc.nat(1), octet, octet)
  .map((parts) => parts.join("."));
const ipv6 = fc.tuple(group, group, group).map(([a, b, c]) => `2001:DB8:${a}::${b}:${c}`);
const address = fc.oneof(ipv4, ipv6);
const network = fc.oneof(
  fc.tuple(ipv4, fc.nat(32)).map((parts) => parts.join("/")),
  fc.tuple(ipv6, fc.nat(128)).map((parts) => parts.join("/")),
);
const plainName = fc
  .tuple(
    fc.constantFrom("dn", "DN", "cafe", "d"),
    fc.nat(300),
    fc.constantFrom("", ".east.test", ".West.test."),
  )
  .map((parts) => parts.join(""));

const HOSTILE = [
  ..."'\"`$\\*?[]!;&|<>(){}~#%=-^aé机😀\u0101\u0188",
  "$(>ran)",
  "`>ran`",
  ";>ran;",
  "\\n",
  "%s",
];
const hostile = (extra) =>
  fc.string({ unit: fc.constantFrom(...HOSTILE, ...extra), minLength: 1, maxLength: 4 });

/** Keeps the rows that bring no error with them. */
async function goodTable(rows) {
  const text = rows.map(([key, rack]) => `${key} /dc/r${rack}`);
  const { findings } = await parseInventory(text.join("\n"));
  const bad = new Set(findings.filter((f) => f.severity === "error").map(({ line }) => line));
  return bad.size === 0
    ? parseInventory(text.join("\n"))
    : goodTable(rows.filter((_, i) => !bad.has(i + 1)));
}

function expectAgreement(run, inventory, names) {
  const expected = names.map((name) => inventory.locate(name) ?? inventory.fallback);
  expect(run(generateHadoopScript(inventory).script, names)).toEqual(expected);
}

/** The script answers as the library does, for addresses as Java spells them and listed names. */
export async function checkGeneratedTables(shell, numRuns) {
  const { run } = scriptRunner(shell);
  const key = fc.oneof(
    address,
    plainName,
    fc.tuple(address, plainName).map((pair) => pair.join(" ")),
  );
  const rows = (keys, most) => many(fc.tuple(keys, fc.nat(40)), most);
  const property = fc.asyncProperty(
    rows(key, 500),
    rows(network, 12),
    many(address, 60),
    async (hosts, networks, others) => {
      const inventory = await goodTable([["192.0.2.1", 0], ...hosts, ...networks]);
      const addresses = [
        ...inventory.hosts.flatMap((host) => host.addresses),
        ...inventory.networks.map((row) => row.address),
        ...others.map(javaAddress),
      ];
      const names = inventory.hosts.flatMap(({ name, aliases }) => [name, ...aliases]);
      // With addresses alone, the script takes a shorter way.
      expectAgreement(run, inventory, addresses);
      expectAgreement(run, inventory, [...names, ...addresses, "stranger.test"]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns });
}

/** Names and racks stay text, whatever they hold. */
export function checkHostileText(shell, numRuns) {
  const { run, folder } = scriptRunner(shell);
  const property = fc.property(
    many(fc.tuple(hostile([" x"]), hostile([])), 400),
    hostile([]),
    (rows, spare) => {
      const distinct = new Map(rows.map(([name, rack]) => [name.trim(), rack]));
      const hosts = [...distinct].map(([name, rack]) => ({ name, location: `/${rack}` }));
      const first = { name: "192.0.2.1", location: "/r1" };
      const inventory = createInventory([first, ...hosts], { default: `/${spare}` });
      fc.pre(inventory.findings.every(({ severity }) => severity !== "error"));
      const strangers = [...HOSTILE, "[!x]"].map((text) => `${text}?*?*?*?*?`);
      expectAgreement(run, inventory, [...inventory.hosts.map(({ name }) => name), ...strangers]);
    },
  );
  fc.assert(property, { seed: 1, numRuns });
  expect(readdirSync(folder)).toEqual(["topology.sh"]);
}

/** It answers once for each argument, and with status 0, whatever it is given. */
export async function checkOddArguments(shell) {
  const inventory = await parseInventory(
    "10.0.0.1 /d/a\n10.0.0.2 /d/a\n0.0.0.0/0 /d/b\n::/0 /d/c\nfe80::1 /d/z\n",
  );
  const { script } = generateHadoopScript(inventory);
  const odd = [
    "",
    " ",
    "-n",
    "--help",
    "*",
    ".",
    "...",
    ":::::::",
    "1.2.3",
    "1.2.3.4.",
    ".1.2.3",
    "1..2.3",
    "1.2.3.4.5",
  ];
  odd.push(
    "08.1.1.1",
    "256.1.1.1",
    "a.b.c.d",
    "10.0.0.1\t2",
    "10.0.0.1\n",
    "10.0.0.1 10.0.0.2",
    "%",
    "1:2:3:4:5:6:7:1.2",
  );
  odd.push(
    "1:2:3:4:5:6:7:fffff",
    "1:2:3:4:5:6:7:8:9",
    `${"9".repeat(40)}.1.1.1`,
    "x".repeat(20_000),
  );
  const { run } = scriptRunner(shell);
  expect(run(script, odd)).toEqual(odd.map(() => inventory.fallback));
  expect(run(script, ["fe80:0:0:0:0:0:0:1%eth0", "fe80:0:0:0:0:0:0:2%2"])).toEqual([
    "/d/z",
    "/d/c",
  ]);
  expect(run(script, [])).toEqual([]);
}
