import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkInventory, readInventory } from "@topo/inventory";
import { expect, it } from "vitest";
import { folderWith, topo } from "../../packages/cli/test/run-topo";
import { compileJava, runJava } from "../support/java.mjs";

const sources = ["AskTableMapping", "ReadProperties"].map((name) =>
  fileURLToPath(new URL(`../java/${name}.java`, import.meta.url)),
);
const classpath = compileJava("hadoop", sources);
const convert = async (stdin, format) =>
  (await topo(`convert --table - --to ${format}`, { stdin })).stdout;

function askHadoop(table, hosts, dns = "") {
  const folder = folderWith({ table, dns });
  const options = { hostsFile: join(folder, "dns") };
  return runJava(classpath, "AskTableMapping", [join(folder, "table"), ...hosts], options)
    .trim()
    .split("\n");
}

it("TableMapping gives our answers from --to hadoop-table, and none from the untidy source", async () => {
  const table =
    "\ufeff192.0.2.1 dn1.test d/r1/ # note\r\n2001:DB8::2 dn2.test /d/r2\r\n192.0.2.2 dn2.test /d/r2\r\n192.0.2.3:9866 /d//r3\r\nghost. /d/r#4\r\n::ffff:192.0.2.5 /d/r5";
  const dns = "192.0.2.1 dn1.test\n2001:db8::2 dn2.test\n";
  const hosts = [
    "192.0.2.1",
    "dn1.test",
    "2001:db8::2",
    "dn2.test",
    "192.0.2.2",
    "192.0.2.3",
    "ghost",
    "192.0.2.5",
  ];
  const ours = await topo(["resolve", "--table", "-", "--strict", ...hosts], { stdin: table });
  expect(askHadoop(await convert(table, "hadoop-table"), hosts, dns)).toEqual(
    ours.stdout.trim().split("\n"),
  );
  expect(new Set(askHadoop(table, hosts, dns))).toEqual(new Set(["/default-rack"]));
});

it("check names exactly the rows whose hosts TableMapping gets wrong", async () => {
  const rows = [
    ["\ufeff192.0.2.1 /r1", "192.0.2.1"],
    [" 192.0.2.2\t/r1 ", "192.0.2.2"],
    ["192.0.2.3 /r1 # note", "192.0.2.3"],
    ["192.0.2.4 dn4.test /r1", "192.0.2.4"],
    ["dn5.test /r1", "dn5.test"],
    ["2001:db8::6 /r1", "2001:db8::6"],
    ["2001:db8:0:0:0:0:0:7 /r1", "2001:db8::7"],
    ["192.0.2.8:9866 /r1", "192.0.2.8"],
    ["198.51.100.0/24 /r1", "198.51.100.9"],
    ["192.0.2.10,/r1", "192.0.2.10"],
  ];
  const table = Buffer.from(rows.map(([row]) => row).join("\n"));
  const answers = askHadoop(
    table,
    rows.map(([, host]) => host),
    "192.0.2.5 dn5.test\n",
  );
  const findings = checkInventory(await readInventory(table)).filter(({ code }) =>
    code.startsWith("hadoop-"),
  );
  const named = findings.flatMap(({ line, lines = [line] }) => lines).sort((a, b) => a - b);
  expect(named).toEqual(answers.flatMap((answer, index) => (answer === "/r1" ? [] : index + 1)));
});

it("Java reads --to cassandra as it was meant", async () => {
  const input = await convert(
    "host,rack\n2001:db8::1,/Zürich/r 1\ndn2,/a=b/#\\\ndefault,/d/r\n",
    "cassandra",
  );
  const pairs = runJava(classpath, "ReadProperties", [], { input }).trim().split("\n");
  expect(pairs.map((pair) => String(Buffer.from(pair, "base64"))).sort()).toEqual([
    "2001:db8:0:0:0:0:0:1 Zürich:r 1",
    "default d:r",
    "dn2 a=b:#\\",
  ]);
});

/** Whether check says that the file's own reader differs, and each key's location as topo reads it. */
async function verdictOn(text) {
  const inventory = await readInventory(Buffer.from(text));
  const differs = checkInventory(inventory).some(({ code }) => code.endsWith("-differs"));
  return {
    differs,
    rows: inventory.hosts.map(({ name, location }) => `${name} ${location}`).sort(),
  };
}

it.each([
  "b1=d:r2",
  "b1 = d : r2  ",
  "b1 d:r2",
  "b1:d:r2",
  "b1=d:\\\n  r2",
  "b1=d:r#2",
  "b1=Z\\u00fcrich:r2",
  "b1=d:r2 # moved",
  'b1="d:r2"',
  "b1=Zürich:r2",
  "2001:db8::1=d:r2",
  "2001\\:db8\\:\\:1=d:r2",
  "b[1-2]=d:r2",
])("check names %j exactly if Java's properties would give Cassandra another rack", async (row) => {
  const input = `a1=d:r1\n${row}\n`;
  const theirs = runJava(classpath, "ReadProperties", [], { input })
    .trim()
    .split("\n")
    .map((pair) => /^(\S+) ([^:]*):([^:]*)/.exec(String(Buffer.from(pair, "base64"))))
    .map(([, key, dc, rack]) => `${key} /${dc.trim()}/${rack.trim()}`);
  const { differs, rows } = await verdictOn(input);
  expect(differs).toBe(theirs.sort().join() !== rows.join());
});

const READ_INI = `
import configparser, sys
ini = configparser.ConfigParser()
ini.read_string(sys.stdin.read())
for key, rack in sorted(ini.items("network_topology")): print(key, rack)`;

it.each([
  ...["b1=/r2", "b1 : /r2 ", "; note\nb1=/r#2", "[other]\nb1=/r2 # x"].map((row) => [
    "network_topology",
    row,
  ]),
  ...[
    "b1=/r2 # moved",
    "b1=/r2 ; moved",
    'b1="/r2"',
    " b1=/r2",
    "b1=r2",
    "b1=/r%2",
    "a1=/r1",
    "2001:db8::1=/r2",
    "b[1-2]=/r2",
  ].map((row) => ["network_topology", row]),
  ["Network_Topology", "b1=/r2"],
])(
  "check names [%s] %j exactly if Python would give Ambari's script another rack",
  async (section, row) => {
    const input = `[${section}]\na1=/r1\n${row}\n`;
    const python = spawnSync("python3", ["-c", READ_INI], { input, encoding: "utf8" });
    expect(python.error).toBeUndefined();
    const { differs, rows } = await verdictOn(input);
    expect(differs).toBe(python.stdout.trim() !== rows.join("\n"));
  },
);
