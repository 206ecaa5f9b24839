// Two racks must never be read as one, nor one host as two.
import { describe, expect, it } from "vitest";
import {
  buildTopology,
  diffInventories,
  parseInventory,
  readInventory,
  writeInventory,
} from "../src/index";
import { faultsIn, marksOf, pathsOf } from "./support";

const read = async (text, options) => pathsOf(await readInventory(text, options));
const nodes = (...items) => JSON.stringify({ kind: "List", items });

describe.each([
  ["table", "", (key, rack) => `${key} /d/${rack}`, ""],
  ["csv", "host,dc,rack\n", (key, rack) => `${key},d,${rack}`, ""],
  ["cassandra", "", (key, rack) => `${key}=d:${rack}`, ""],
  ["ambari", "[network_topology]\n", (key, rack) => `${key}=/d/${rack}`, ""],
  [
    "cloudera",
    "<topology>\n",
    (key, rack) => `<node name="${key}" rack="/d/${rack}"/>`,
    "</topology>",
  ],
])("%s", (_, head, row, tail) => {
  const fileOf = (rows) =>
    head +
    rows
      .split(", ")
      .map((own) => `${row(...own.split(" "))}\n`)
      .join("") +
    tail;

  it.each([
    "a1 r1, b1 r2, c1 r3, 192.0.2.1 r1, 192.0.2.2 r2, 192.0.2.3 r3",
    "192.0.2.3 r3, 192.0.2.1 r1, 192.0.2.2 r2, a1 r1, b1 r2, c1 r3",
  ])("pairs each rack's one name with its one address, and says so: %s", async (rows) => {
    const { hosts, findings } = await readInventory(fileOf(rows));
    expect(hosts.map(({ name, addresses }) => `${name} ${addresses}`)).toEqual([
      "a1 192.0.2.1",
      "b1 192.0.2.2",
      "c1 192.0.2.3",
    ]);
    expect(findings.map(({ code }) => code)).toEqual(["paired-rows"]);
  });

  it.each([
    [
      "a1 r1, a10 r1, a2 r1, b1 r2, 192.0.2.1 r1, 192.0.2.2 r1, 192.0.2.10 r1, 192.0.2.3 r2",
      "a1 a10 a2 b1",
    ],
    [
      "a1 r1, a2 r1, 192.0.2.1 r1, 192.0.2.2 r1, b1 r2, b2 r2, 192.0.2.3 r2, 192.0.2.4 r2",
      "a1 a2 b1 b2",
    ],
    ["a1 r1, a2 r1, b1 r2, 192.0.2.1 r1, 192.0.2.3 r2", "a1 a2 b1"],
    [
      "a1 r1, a2 r1, b1 r2, 192.0.2.1 r1, 192.0.2.2 r1, 192.0.2.3 r2, 192.0.2.4 r2",
      "a1 a2 192.0.2.3 192.0.2.4",
    ],
  ])("guesses no address, and has each machine in the tree once: %s", async (rows, machines) => {
    const inventory = await readInventory(fileOf(rows));
    expect(["a2", "192.0.2.3"].map(inventory.locate)).toEqual(["/d/r1", "/d/r2"]);
    expect(inventory.require("a2").addresses).toEqual([]);
    expect(
      buildTopology(inventory)
        .hosts()
        .map(({ name }) => name),
    ).toEqual(machines.split(" "));
  });

  it("expands a host range", async () => {
    expect(await read(fileOf("dn[09-10].x r1, e[7] r2"))).toEqual([
      "/d/r1/dn09.x",
      "/d/r1/dn10.x",
      "/d/r2/e7",
    ]);
    await expect(read(fileOf("dn[4-1] r1"))).rejects.toMatchObject({ code: "malformed-line" });
  });

  it.each(["#NAME?", "#REF!", "#DIV/0!", "#N/A", "#WERT!"])(
    "takes %s for no rack",
    async (error) => {
      const { hosts, findings } = await parseInventory(fileOf(`a1 r1, a2 r2, b1 ${error}`));
      expect([hosts.length, findings.map(({ code }) => code)]).toEqual([2, ["malformed-line"]]);
    },
  );
});

it("pairs no rows in a table that marks its hosts with no address", async () => {
  expect(await read("- a1 /r1\n- b1 /r2\n192.0.2.1 /r1\n192.0.2.2 /r2")).toHaveLength(4);
});

it.each(["192.0.2.[1-2] dn[1,5] /r1", 'host,ip,rack\n"dn[1,5]",192.0.2.[1-2],r1'])(
  "gives a range of names a range of addresses: %j",
  async (text) => {
    expect((await readInventory(text)).require("192.0.2.2").name).toBe("dn5");
    await expect(read(text.replace("[1-2]", "1"))).rejects.toThrow("stands for 2 hosts");
  },
);

it("keeps a name with brackets in JSON, and does not write it where it would be a range", async () => {
  const inventory = await readInventory('[{"name": "dn[1-2]", "location": "/r1"}]');
  expect(pathsOf(inventory)).toEqual(["/r1/dn[1-2]"]);
  await expect(writeInventory(inventory, "table")).rejects.toMatchObject({
    code: "cannot-convert",
  });
});

it("does not pass over a row whose host is an error value", async () => {
  expect(await faultsIn("host,rack\n#REF!,r1\n# note,r1")).toEqual(["malformed-line:2"]);
});

describe("racks of one name in two places", () => {
  it.each([
    ["host,rack,Building\na1,A1,North\nb1,A1,South", "/North/A1/a1"],
    ["host,Floor No,site,row,rack\na1,1,s,x,A1\nb1,2,s,x,A1", "/s/1/x/A1/a1"],
    ["host,room,hall,rack\na1,x,h1,A1\nb1,x,h2,A1", "/x/h1/A1/a1"],
    ["host,cage,rack,node group\na1,c1,A1,g1\nb1,c2,A1,g2", "/c1/A1/g1/a1"],
    ["Name,Role,Site,Cage,Rack\na1,Server,s,c1,A1\nb1,Server,s,c2,A1", "/s/c1/A1/a1"],
  ])("are told apart by the column that differs: %j", async (text, path) => {
    const inventory = await readInventory(text);
    expect([pathsOf(inventory)[0], marksOf(inventory.findings)]).toEqual([
      path,
      ["place-column:1"],
    ]);
  });

  it("add no level where every rack is in one place", async () => {
    const text = "host,building,rack\na1,North,A1\na2,north,A1\na3,,A1\nb1,South,B1";
    expect(await read(text)).toEqual(["/A1/a1", "/A1/a2", "/A1/a3", "/B1/b1"]);
  });

  it("are refused where the location is a path, until the levels are named", async () => {
    const text = "host,site,path\na1,east,/r1\nb1,west,/r1";
    await expect(read(text)).rejects.toThrow('/r1 in both east and west, by the column "site"');
    expect(await read(text, { levels: ["site", "path"] })).toEqual(["/east/r1/a1", "/west/r1/b1"]);
  });

  it("are refused in Kubernetes labels", async () => {
    const node = (name, room) => ({
      metadata: { name, labels: { rack: "r1", "x.example/room": room } },
    });
    await expect(read(nodes(node("a1", "1"), node("b1", "2")))).rejects.toThrow("x.example/room");
  });

  it("get label values of their own, which diff sees through", async () => {
    const table = await readInventory("a1 /east/r1\nb1 /west/r1\nc1 /west/r2");
    const { text } = await writeInventory(table, "kubernetes");
    const labelled = text
      .trim()
      .split("\n")
      .map((line) => line.split(" "));
    const items = labelled.map(([, , , name, , ...pairs]) => ({
      metadata: { name, labels: Object.fromEntries(pairs.map((pair) => pair.split("="))) },
    }));
    const after = await readInventory(nodes(...items));
    expect(pathsOf(after)).toEqual(["/east/east-r1/a1", "/west/west-r1/b1", "/west/r2/c1"]);
    expect(diffInventories(table, after).differs).toBe(false);
  });
});

describe("states", () => {
  const stateOf = async (text, options) => {
    const { hosts, findings } = await readInventory(text, options);
    return [hosts[0].inService ?? true, ...marksOf(findings)];
  };

  it.each([
    ...["", "Active", "In Service", "in_use", "UP"].map((state) => [state, [true]]),
    ...["Out of service", "Not in service", "out-of-service", "Failed", "drained"].map((state) => [
      state,
      [false],
    ]),
    ...["burn-in", "active (disk failed)", "TBD", "#N/A"].map((state) => [
      state,
      [false, "unknown-state:2"],
    ]),
  ])("%j is read as %j", async (state, expected) => {
    expect(await stateOf(`host,rack,status\na1,r1,${state}`)).toEqual(expected);
  });

  it("are settled by another column, of which any may say out of service", async () => {
    expect(await stateOf("host,rack,status,in service\na1,r1,burn-in,yes")).toEqual([true]);
    expect(await stateOf("host,rack,status,in service\na1,r1,failed,yes")).toEqual([false]);
    expect(await stateOf("host,rack,state\na1,r1,Texas", { columns: { status: "" } })).toEqual([
      true,
    ]);
  });

  it("of printTopology are in service only when they say so", async () => {
    expect(await stateOf("Rack: /r1\n  192.0.2.1:9866 (a1) Dead")).toEqual([false]);
  });

  it.each([
    ["ToBeDeletedByClusterAutoscaler", false],
    ["karpenter.sh/disrupted", false],
    ["node.kubernetes.io/out-of-service", false],
    ["dedicated", true],
  ])("of a Kubernetes node follow the taint %s", async (key, inService) => {
    const node = { metadata: { name: "a1", labels: { rack: "r1" } }, spec: { taints: [{ key }] } };
    expect(await stateOf(nodes(node))).toEqual([inService]);
  });
});

it("takes NetBox's unnamed devices for no hosts", async () => {
  const text =
    "Name,Role,Site,Rack\na1,Server,s,r1\nUnnamed device,Server,s,r1\nUnnamed device,Server,s,r2";
  expect([await read(text), await faultsIn(text)]).toEqual([["/s/r1/a1"], ["skipped-row:3"]]);
});
