// Files as teams have them: pasted, annotated, or of another kind than was asked for.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  checkInventory,
  javaAddress,
  parseInventory,
  readInventory,
  writeInventory,
} from "../src/index";
import { faultsIn, fixture, marksOf, pathsOf } from "./support";

const read = async (text, options) => pathsOf(await readInventory(text, options));

it.each([
  'host,model,rack\na1,19" 2U,r1\nb1,19" 4U,r2',
  'host, note, rack\na1, "x, y", r1\nb1, , r2',
  'host,comments,rack\na1,"see\n{""asset"": 1}\n{""hosts"": []}\nRack: /old",r1\nb1,,r2',
  "#,host,rack\n1,a1,r1\n2,b1,r2",
  "a1 /r1 # moved, host, rack\nb1 /r2 # was k:9092 (id: 1",
  "[hdfs@nn1 ~]$ cat racks\na1 /r1\nb1 /r2\n[hdfs@nn1 ~]$\n[hdfs@nn1 ~]$ ",
  'hdfs@nn1:/etc/hadoop$ cat racks.json\n[{"name": "a1", "location": "/r1"},\n{"name": "b1", "location": "/r2"}]\nhdfs@nn1:/etc/hadoop$',
  "$ scontrol show topology\nSwitchName=r1 Level=0 LinkSpeed=1 Nodes=a1\nSwitchName=r2 Level=0 LinkSpeed=1 Nodes=b1 Switches=(null)\nSwitchName=top Level=1 LinkSpeed=1 Nodes=a1,b1 Switches=r[1-2]\n-bash-4.2$ ",
  'SwitchName=r1 Nodes=a1\nSwitchName=r2 Nodes=b1\nSwitchName=new\nSwitchName=next Nodes=""\nSwitchName=top Switches=r[1-2]',
  "BlockName=r1 BlockIndex=0 Nodes=a1\nBlockName=r2 Nodes=b1\nBlockLevels=0-2",
  "RingName=r1 Nodes=a1\nRingName=r2 Nodes=b1",
])("reads %j", async (text) => {
  expect([await read(text), await faultsIn(text)]).toEqual([["/r1/a1", "/r2/b1"], []]);
});

it.each([
  [
    "apiVersion: v1\nitems:\n- metadata:\n    annotations:\n      note: |\n        Rack: /r1\n",
    "-o json",
  ],
  ["NAME   STATUS   ROLES    AGE\nn01    Ready    <none>   1d", "-o json"],
  [
    '{"blocks": 1, "lostIfRackFails": {}, "hosts": [{"name": "a1", "location": "/r1"}]}',
    "of an audit",
  ],
  [
    "Connecting to namenode\nFSCK started by hdfs from /127.0.0.1 for path /",
    "listing of replicas",
  ],
])("says what %j is", (text, words) => expect(parseInventory(text)).rejects.toThrow(words));

describe("Slurm", () => {
  const text = "Include leaves.conf\nSwitchName=top Switches=r[1-2]";
  const files = {
    "leaves.conf": "SwitchName=r1 Nodes=a1\ninclude more",
    more: "SwitchName=r2 Nodes=b1",
  };

  it("follows Include lines, and refuses a circle of them", async () => {
    expect(await read(text, { include: async (path) => files[path] })).toEqual([
      "/r1/a1",
      "/r2/b1",
    ]);
    await expect(read(text, { include: async () => text })).rejects.toThrow("included twice");
    await expect(read(text)).rejects.toThrow("scontrol show topology");
  });

  it("gets switch names of at most 64 characters, which stay apart", async () => {
    const long = "hall".repeat(16);
    const written = await writeInventory(
      await readInventory(`a1 /east/${long}/r1\nb1 /west/${long}/r1`),
      "slurm",
    );
    expect(written.text).not.toMatch(/SwitchName=\S{65}/);
    expect(written.losses).toEqual([expect.stringContaining("at most 64")]);
    expect(
      new Set((await readInventory(written.text)).hosts.map(({ location }) => location)).size,
    ).toBe(2);
  });
});

describe("a mistyped option", () => {
  const csv = "host,role,rack\na1,Server,r1\nb1,Storage,r2";

  it.each([
    [
      csv,
      { where: { role: ["Server", "Storag"] } },
      'role=Storag, which is nowhere in the file. It has "Server", "Storage"',
    ],
    [csv, { levels: [] }, "`levels` is empty"],
    [fixture("kubernetes-nodes.json"), { where: { rak: ["r1"] } }, "rak=r1"],
    [fixture("kubernetes-nodes.json"), { levels: ["rak"] }, 'No node has the label "rak"'],
  ])("is refused (%#)", (text, options, words) =>
    expect(read(text, options)).rejects.toThrow(words),
  );

  it("is reported when the format has no use for it", async () => {
    expect(await faultsIn("a1 /r1", { where: { role: ["Server"] }, columns: {} })).toEqual([
      "unused-option",
    ]);
  });
});

describe("check, on a file that is deployed as it is", () => {
  const check = async (text) =>
    marksOf(
      checkInventory(await parseInventory(text)).filter(({ code }) => code.endsWith("-differs")),
    );

  it.each([
    "c1=d:r1 # note",
    'c1="d:r1"',
    "c1=Zürich:r1",
    "2001:db8::1=d:r1",
    "c[1-2]=d:r1",
    "Default=d:r1",
  ])("names %j for Cassandra", async (row) =>
    expect(await check(`# "x" # y\n\\:\\:1 = d:r1\n${row}`)).toEqual(["cassandra-differs:3"]),
  );

  it.each([
    "c1=/r1 # note",
    "c1=/r1 ; note",
    'c1="/r1"',
    " c1=/r1",
    "c1=r1",
    "::1=/r1",
    "A1=/r1",
    "10.0.0.0/8=/r1",
  ])("names %j for Ambari", async (row) =>
    expect(await check(`[network_topology]\na1 : /r1\n${row}\n ; x`)).toEqual(["ambari-differs:3"]),
  );

  it("names a section in the wrong case, a byte-order mark and a range", async () => {
    expect(await check("[Network_Topology]\na1=/r1")).toEqual(["ambari-differs:1"]);
    expect(await check("\ufeffa1=d:r1")).toEqual(["cassandra-differs:1"]);
    expect(await check('<topology>\n<node name="a[1-2]" rack="/r1"/></topology>')).toEqual([
      "cloudera-differs:2",
    ]);
  });
});

it("takes the same text for an IPv6 address as the platform's URL parser", () => {
  const piece = fc.constantFrom(
    ":",
    ":",
    "::",
    "0:",
    "1:",
    "00aB:",
    "f:0:0:",
    "10",
    "0000",
    "00001",
    "192.0.2.1",
  );
  const short = (text) =>
    URL.canParse(`http://[${text}]`) ? new URL(`http://[${text}]`).hostname : undefined;
  let valid = 0;
  const property = fc.property(fc.array(piece, { maxLength: 9 }), (pieces) => {
    const text = pieces.join("");
    if (!text.includes(":")) return;
    const ours = javaAddress(text);
    if (ours) valid++;
    if ((ours && short(ours)) !== short(text)) expect.fail(text);
    if (ours) expect(ours).toMatch(/^(?:(?:0|[1-9a-f][\da-f]*)(?::|$)){8}$/);
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
  expect(valid).toBeGreaterThan(300);
});
