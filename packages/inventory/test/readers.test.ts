import { NetworkTopology } from "@topo/core";
import { describe, expect, it } from "vitest";
import {
  buildTopology,
  expandHostlist,
  printTopologyLines,
  readInventory,
  writeInventory,
} from "../src/index";
import { faultsIn, fixture, jsonOf, marksOf, pathsOf } from "./support";

const RACKS = ["/east/r1", "/east/r1", "/east/r2", "/east/r2", "/west/r1", "/west/r1"];
const read = async (text, options) => pathsOf(await readInventory(text, options));

it.each([
  ["cassandra-topology.properties", []],
  ["kubernetes-nodes.json", ["unmapped-host:12"]],
  ["netbox-devices.csv", ["unmapped-host:9", "skipped-row:10"]],
  ["slurm-topology.conf", []],
])("reads the six hosts of %s", async (name, marks) => {
  const { hosts, findings } = await readInventory(fixture(name));
  expect([hosts.map(({ location }) => location), marksOf(findings)]).toEqual([RACKS, marks]);
});

describe("Ambari", () => {
  const pairs = "[network_topology]\na1=/r1\n192.0.2.1=/r1\nb1 = /r2 ; note\n192.0.2.2: /r2\n";

  it("joins each name to the address after it", async () => {
    const { hosts } = await readInventory(pairs);
    expect(hosts.map(({ name, addresses }) => [name, ...addresses])).toEqual([
      ["a1", "192.0.2.1"],
      ["b1", "192.0.2.2"],
    ]);
  });

  it("finds a host of which only one row was moved", async () => {
    expect(await faultsIn(pairs.replace("b1 = /r2", "b1=/r1"))).toEqual(["conflicting-host:5"]);
  });
});

describe("Cloudera", () => {
  it.each([
    ['<topology>\n<node name="a1" rack="/r">\n</topology>', /^t:3: .*XML/],
    [
      '<!DOCTYPE t [<!ENTITY e "/r">]>\n<topology><node name="a1" rack="&e;"/></topology>',
      /^t:2: .*entity/,
    ],
    ["<configuration/>", /`conf`/],
  ])("refuses %j", (text, message) =>
    expect(readInventory(text, { file: "t" })).rejects.toThrow(message),
  );
});

describe("Cassandra", () => {
  it("reads escapes, bare IPv6 keys, a comment after a value and the default", async () => {
    const inventory = await readInventory('2001:db8::1=Z\\u00fcrich:r1 # note\ndefault="d:r"');
    expect([inventory.locate("2001:db8::1"), inventory.fallback]).toEqual(["/Zürich/r1", "/d/r"]);
  });

  it("refuses a third field, which Cassandra would drop", async () => {
    expect(await faultsIn("a1=d:r\nb1=d:r:x")).toEqual(["malformed-line:2"]);
  });
});

describe("CSV", () => {
  it.each([
    "Racks, spring\n\nRACK;Data Centre;Host Name\n;;\nr1;d1;a1",
    "host\tlocation\na1\td1/r1",
    "sep=,\n name , dc, rack\n# note\n a1 , d1 , /r1\nname,dc,rack",
    "host,dc,rack\na1,d1,/d1/r1",
    "host,location,rack\na1,/d1/r1,r1",
    "host,region,dc,rack\na1,,d1,r1",
    "level2,host,level1\nr1,a1,d1",
    "host,ip,region,dc,rack\na1,-,N/A,d1,r1",
    "host,dc,rack,weight\na1,d1,r1,2\nTotal,,1,2",
  ])("reads %j", async (text) => expect(await read(text)).toEqual(["/d1/r1/a1"]));

  it.each(["-", "N/A", "#N/A", "NULL", "\\N", "TBD"])("takes %s for no rack", async (cell) => {
    expect(await faultsIn(`host,rack\na1,r1\na2,${cell}`)).toEqual(["malformed-line:3"]);
  });

  it("keeps a name that looks like a placeholder when it writes it", async () => {
    const { text } = await writeInventory(await readInventory("null /none"), "csv");
    expect(await read(text)).toEqual(["/none/null"]);
  });

  it("does not choose between two columns of one header", async () => {
    await expect(read("host,rack,Rack\na1,r1,r2")).rejects.toThrow('Two columns are headed "rack"');
  });

  it("takes headers and filters from the options, and asks for them", async () => {
    const text = "Gerät;Ort;Schrank;Art\na1;d1;r/1;Server\ns1;d1;r1;Switch";
    await expect(readInventory(text)).rejects.toThrow(/`columns`/);
    const options = {
      columns: { name: "gerät" },
      levels: ["Ort", "Schrank"],
      where: { Art: ["server"] },
    };
    expect(await read(text, options)).toEqual(["/d1/r-1/a1"]);
    await expect(readInventory(text, { ...options, levels: ["Raum"] })).rejects.toThrow(
      /no column "Raum"/,
    );
  });

  it("carries a host's details into the tree", async () => {
    const text =
      'host;rack;weight;storage types;in service;upgrade domain\na1;r1;1,5;"ssd, disk";no;u1';
    const details = {
      weight: 1.5,
      storageTypes: ["SSD", "DISK"],
      inService: false,
      upgradeDomain: "u1",
    };
    expect(buildTopology(await readInventory(text)).get("a1")).toMatchObject(details);
  });

  it("reports shifted cells and wrong values on their lines", async () => {
    const text = 'host,note,rack,weight\na1,"two\nlines",r1,1\nb1,x, y,r1,1\nc1,,r1,"1,500"';
    expect(await faultsIn(text)).toEqual(["malformed-line:4", "malformed-line:5"]);
    await expect(readInventory('host,rack\na1,r1\n"b1,r1\nc1,r1')).rejects.toMatchObject({
      line: 3,
    });
  });
});

describe("NetBox", () => {
  const text =
    "Name,Role,Tenant,Site,Location,Rack,Status\na1,Server,,s,hall,r1,Offline\nb1,Server,,s,,r1,Active\nt1,Leaf Switch,,s,,r1,Active";

  it("leaves switches out, and keeps one depth where only some racks have a Location", async () => {
    const inventory = await readInventory(text);
    expect(pathsOf(inventory)).toEqual(["/s/hall/r1/a1", "/s/no-location/r1/b1"]);
    expect([inventory.hosts[0].inService, marksOf(inventory.findings)]).toEqual([
      false,
      ["skipped-row:4"],
    ]);
    expect(await read(text, { where: { Role: ["Leaf Switch"] } })).toEqual(["/s/r1/t1"]);
    expect(await read(text, { levels: ["Tenant", "Rack"] })).toEqual(["/r1/a1", "/r1/b1"]);
  });
});

describe("JSON", () => {
  it("goes to and from the tree's own JSON", async () => {
    const tree = new NetworkTopology();
    tree.add({ name: "a1:1", location: "/r1", weight: 0, data: { hosts: [{}] } });
    tree.add({ name: "a1:2", location: "/r2", storageTypes: ["SSD"], inService: false });
    const inventory = await readInventory(JSON.stringify(tree, null, 1));
    expect(inventory.hosts.map(({ line }) => line)).toEqual([4, 14]);
    expect(NetworkTopology.fromJSON(jsonOf(inventory)).toJSON()).toEqual(tree.toJSON());
  });

  it("names the line of a wrong value and of wrong syntax", async () => {
    expect(await faultsIn('[\n{"name": "a1", "location": "/r", "weight": "2"}]')).toEqual([
      "malformed-line:2",
    ]);
    await expect(readInventory('{"hosts": [\n{"name" "a1"}]}')).rejects.toMatchObject({ line: 2 });
  });
});

describe("printTopology", () => {
  const shared =
    "WARN util.NativeCodeLoader: no library\nRack: /r1\n   127.0.0.1:1 (localhost) In Service\n   127.0.0.2:1 (localhost) In Service\n\nRack: /r2\n   127.0.0.1:2 (localhost) Decommissioned\n\n";

  it("reads Hadoop 2's output, and prints it with states as Hadoop 3.5 does", async () => {
    const text = String(fixture("print-topology.txt"));
    const printed = [...printTopologyLines(await readInventory(text)), ""].join("\n");
    expect(printed).toBe(text.replaceAll(")", ") In Service"));
  });

  it("keeps servers apart that share an address or a name", async () => {
    const inventory = await readInventory(shared);
    expect(pathsOf(inventory)).toEqual(["/r1/127.0.0.1:1", "/r1/127.0.0.2:1", "/r2/127.0.0.1:2"]);
    expect(["127.0.0.1:2", "127.0.0.2", "127.0.0.1"].map(inventory.locate)).toEqual([
      "/r2",
      "/r1",
      undefined,
    ]);
    expect([...printTopologyLines(inventory), ""].join("\n")).toBe(shared.replace(/.*\n/, ""));
    expect(await read(JSON.stringify(jsonOf(inventory)))).toEqual(pathsOf(inventory));
  });
});

describe("Kubernetes", () => {
  const nodes = fixture("kubernetes-nodes.json");

  it("reads addresses and states, and takes levels from chosen labels", async () => {
    const inventory = await readInventory(nodes, { levels: ["topology.kubernetes.io/zone"] });
    expect(inventory.locate("192.0.2.17")).toBe("/west");
    expect(
      inventory.hosts.filter((host) => host.inService === false).map((host) => host.aliases),
    ).toEqual([["n02"], ["n04"]]);
  });

  it("reads a bare node, and filters by label", async () => {
    expect(await read(JSON.stringify(JSON.parse(nodes).items[0]))).toEqual([
      "/east/r1/n01.example",
    ]);
    expect(await read(nodes, { where: { "topology.example/rack": ["r2"] } })).toHaveLength(2);
  });

  it.each([
    ["apiVersion: v1\nitems: []", /-o json/],
    ['{"kind": "List", "items": [{"kind": "Pod"}]}', /not a list of nodes/],
    ['{"kind": "Node", "metadata": {"labels": {"a/rack": "1", "b/rack": "2"}}}', /`levels`/],
  ])("refuses %j", (text, message) => expect(readInventory(text)).rejects.toThrow(message));
});

describe("Kafka", () => {
  it("keeps broker ids", async () => {
    const { hosts } = await readInventory(fixture("kafka-brokers.txt"));
    expect(hosts[2]).toMatchObject({
      name: "n03.example",
      location: "/east-r2",
      brokerId: 3,
      port: 9092,
    });
  });

  it("keeps brokers of one machine apart", async () => {
    const text =
      "k1:1 (id: 1 rack: a isFenced: false) -> (\nk1:2 (id: 2 rack: b c isFenced: true) -> ERROR: x (y)";
    expect(await read(text)).toEqual(["/a/k1:1", "/b c/k1:2"]);
  });
});

describe("Slurm", () => {
  it("reads parallel spines as one, separate tops, and blocks", async () => {
    const leaves = "SwitchName=l1 Nodes=a1\nSwitchName=l2 Nodes=b1\n";
    const spines = `${leaves}SwitchName=s1 Switches=l[1-2]\nSwitchName=s2 Switches=l[1-2]`;
    expect([await read(spines), await faultsIn(spines)]).toEqual([
      ["/l1/a1", "/l2/b1"],
      ["not-a-tree:1"],
    ]);
    expect(await read(`${leaves}SwitchName=s1 Switches=l1\nSwitchName=s2 Switches=l2`)).toEqual([
      "/s1/l1/a1",
      "/s2/l2/b1",
    ]);
    expect(await read('BlockName = b1 Nodes="a1 b1"\nBlockSizes=2')).toEqual(["/b1/a1", "/b1/b1"]);
  });

  it.each([
    ["SwitchName=s Nodes=b1 Switches=l", "malformed-line"],
    ["SwitchName=s Nodes=b1 Speed=1", "malformed-line"],
    ["SwitchName=l Nodes=b1", "malformed-line"],
    ["SwitchName=s Switches=l,m", "malformed-line"],
    ["SwitchName=s Nodes=a[1-2]", "conflicting-host"],
    ["SwitchName=s Switches=l,s", "unreadable-table"],
    ...["[3-1]", "[]", "[a-c]", "[1-5:2]", "[[1]]", "[1-2", "[0-65536]"].map((range) => [
      `SwitchName=s Nodes=n${range}`,
      "malformed-line",
    ]),
  ])("refuses %j", async (line, code) => {
    await expect(readInventory(`SwitchName=l Nodes=a1\n${line}`)).rejects.toMatchObject({
      code,
      line: 2,
    });
  });

  it("expands ranges by the width of the low bound", () => {
    expect(expandHostlist("n[9-10],m[09-10,1] ,r[1-2]n[1].x").join(" ")).toBe(
      "n9 n10 m09 m10 m1 r1n1.x r2n1.x",
    );
  });
});
