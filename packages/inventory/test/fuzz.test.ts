import { isTopoError } from "@topo/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { buildTopology, checkInventory, parseInventory } from "../src/index";

const RUNS = 50_000;
const SAMPLES = {
  table: "192.0.2.1 a1 /d/r\nA1.x. /d/r\n[::1]:80 d/s # x\n10.0.0.0/8 /d/s\nb1:1 /d/s\nb1:2 /d/s\n",
  workers: "a1\n# x\nb1 [::1]:80\n",
  ambari: "[network_topology]\na1=/d/r\n192.0.2.1=/d/r\nb1: /d/s\n",
  cloudera: '<topology><node name="a1" rack="/r"/>\n<node name="::1" rack="/r"/></topology>',
  cassandra: "192.0.2.1=d:r\n\\:\\:1 d:\\\n s\ndefault=d:\\u0041\n",
  csv: 'host,ip,rack,weight\na1,::1,"d/r",2\n',
  netbox: "Name,Site,Rack\na1,s,r\nb1,s,\n",
  json: '{"default":"/r","hosts":[{"name":"a1","location":"/r","port":1},{"name":"a1","location":"/s","port":2,"aliases":["b"]}]}',
  "print-topology":
    "Rack: /r\n   192.0.2.1:1 (a1) In Service\n   192.0.2.1:2 (a1)\nRack: /s\n   192.0.2.2:1 (a1)\n",
  "dfsadmin-report":
    "Live datanodes (2):\nName: 192.0.2.1:1\nHostname: a1\nRack: /d/r\nDecommission Status : Normal\nLast contact: x\nName: 192.0.2.1:2\nDecommission Status : Normal\nLast contact: x\n",
  jmx: String.raw`{"beans":[{"LiveNodes":"{\"a1:1\":{\"xferaddr\":\"192.0.2.1:1\",\"location\":\"/d/r\"},\"a1:2\":{\"xferaddr\":\"192.0.2.1:2\"}}","DeadNodes":"{}"}]}`,
  nodetool: "Datacenter: d\n=====\nUN 192.0.2.1 ? 16 ? null r\nDN a1:1 ? 16 ? null s\n",
  kubernetes:
    '{"items":[{"metadata":{"name":"a1","labels":{"rack":"r"}},"status":{"addresses":[{"type":"InternalIP","address":"::1"}]}}]}',
  slurm: "SwitchName=s-l Nodes=n[1-2],m\nSwitchName=k Nodes=o\nSwitchName=s \\\n Switches=s-l,k\n",
  kafka: "a1:1 (id: 1 rack: r) -> (\n)\na1:2 (id: 2 rack: s) -> (\nb1:1 (id: 3 rack: null) -> (\n",
};
const PIECES = [
  ..." \n\t/\\:.,;=#\"'[]{}()<>&-0129aAé\0",
  "",
  "",
  "",
  "null",
  "__proto__",
  "a1",
  "default",
];
const numbers = fc.sample(fc.noBias(fc.nat(2 ** 30)), { seed: 1, numRuns: 100_003 });
let drawn = 0;
// The count of rounds shifts each pass through the numbers, so that no input repeats by period.
const below = (limit) =>
  (numbers[drawn % numbers.length] + Math.floor(drawn++ / numbers.length)) % limit;

function damaged(sample) {
  let text = sample;
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const [at, from] = [below(text.length + 1), below(sample.length)];
    const piece =
      below(5) === 0 ? sample.slice(from, from + below(30)) : PIECES[below(PIECES.length)];
    text = text.slice(0, at) + piece + text.slice(at + below(3));
  }
  return text;
}

/** Whatever was accepted is consistent: names are unique, each finds its host, and a tree takes them. */
function faultOf(inventory) {
  const { hosts } = inventory;
  if (new Set(hosts.map(({ name }) => name)).size < hosts.length) return "a name repeats";
  const lost = hosts.find(
    ({ name, location, port }) => port === undefined && inventory.locate(name) !== location,
  );
  if (lost && !hosts.some(({ port }) => port !== undefined)) return `${lost.name} is not found`;
  if (checkInventory(inventory).some(({ severity }) => severity === "error")) return undefined;
  if (inventory.findings.some(({ code }) => code === "unpaired-rows")) return undefined;
  return buildTopology(inventory).hostCount === hosts.length ? undefined : "the tree lacks a host";
}

it.each(Object.entries(SAMPLES))(
  "%s gives a sound inventory or a TopoError for damaged text",
  async (format, sample) => {
    let accepted = 0;
    // Stack traces are most of the cost of the refusals.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    for (let run = 0; run < RUNS; run++) {
      const text = damaged(sample);
      const result = await parseInventory(text, {
        from: run % 10 === 0 ? undefined : format,
      }).catch((error) => error);
      if (isTopoError(result)) continue;
      const fault = result instanceof Error ? result : faultOf(result);
      if (fault) expect.fail(`${fault}: ${JSON.stringify(text)}`);
      accepted++;
    }
    Error.stackTraceLimit = stackTraceLimit;
    expect(accepted).toBeGreaterThan(RUNS / 20);
  },
);
