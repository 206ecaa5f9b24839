import { describe, expect, it } from "vitest";
import { diffInventories, readDataNodes, readInventory, withoutNameServices } from "../src/index";
import { marksOf, pathsOf } from "./support";

const entry = (n, rack, more = "") =>
  `Name: 192.0.2.${n}:9866 (dn${n})\nHostname: dn${n}\n${rack ? `Rack: ${rack}\n` : ""}${more}Decommission Status : Normal\nLast contact: Mon Mar 03 10:00:01 UTC 2014\n\n`;
const section = (title, entries) =>
  `${title} datanodes (${entries.length}):\n\n${entries.join("")}`;
const report = (live, dead = []) => section("Live", live) + section("Dead", dead);
const placesOf = (nodes) =>
  nodes.map(({ hostname, location, state }) => `${hostname} ${location} ${state}`);

describe("dfsadmin -report", () => {
  const text = report([entry(1, "/d/r1", "Upgrade domain: u1\n"), entry(2, "/d/r2")], [entry(3)]);

  it("is a table, in which a dead DataNode that never registered has an unknown rack", async () => {
    const inventory = await readInventory(`$ hdfs dfsadmin -report\n${text}$ `);
    expect(inventory.format).toBe("dfsadmin-report");
    expect(pathsOf(inventory)).toEqual(["/d/r1/dn1", "/d/r2/dn2", "/default-dc/default-rack/dn3"]);
    expect(inventory.find("192.0.2.1")).toMatchObject({ upgradeDomain: "u1", port: 9866 });
    expect(inventory.hosts.map(({ inService }) => inService)).toEqual([
      undefined,
      undefined,
      false,
    ]);
    expect(marksOf(inventory.findings)).toEqual(["unmapped-host:19"]);
  });

  it("can be compared with a table", async () => {
    const table = await readInventory("dn1 /d/r1\n192.0.2.2 /d/r3\n10.0.0.0/8 /d/r4");
    const running = await readInventory(report([entry(1, "/d/r1"), entry(2, "/d/r2")]));
    expect(diffInventories(running, table)).toMatchObject({
      added: [],
      moved: [{ name: "dn2", from: "/d/r2", to: "/d/r3" }],
    });
  });

  it("is read as early Hadoop 2 prints it, and refused when that is cut", () => {
    const live = `Datanodes available: 1 (2 total, 1 dead)\n\nLive datanodes:\n${entry(1, "/r1")}`;
    expect(placesOf(readDataNodes(`${live}Dead datanodes:\n${entry(2, "/r2")}`))).toEqual([
      "dn1 /r1 live",
      "dn2 /r2 dead",
    ]);
    expect(() => readDataNodes(live)).toThrow("counts 1 dead DataNodes, but lists 0");
  });
});

describe("a Router's report", () => {
  it("loses the name service before each rack", () => {
    const nodes = readDataNodes(report([entry(1, "/ns0/r1"), entry(2, "/ns1/r1")]));
    expect(placesOf(nodes)).toEqual(["dn1 /r1 live", "dn2 /r1 live"]);
  });

  it("gives a DataNode once, in its worst state, and with no rack if they disagree", () => {
    const live = [entry(1, "/logs/r1"), entry(2, "/logs/r1"), entry(3, "/logs/r1")];
    const dead = [entry(1, "/web/r1"), entry(2, "/web/default-rack"), entry(3, "/web/r2")];
    expect(placesOf(readDataNodes(report(live, dead)))).toEqual([
      "dn1 /r1 dead",
      "dn2 /r1 dead",
      "dn3 undefined dead",
    ]);
  });

  it("calls a DataNode excluded if any name service does, in whichever order", () => {
    const twins = [{}, { excluded: true }].map((own) => ({
      address: "a:1",
      state: "dead",
      ...own,
    }));
    for (const nodes of [twins, twins.toReversed()])
      expect(withoutNameServices(nodes)).toMatchObject([{ excluded: true, decommissioning: true }]);
  });

  it("needs to be told of name services that could be data centres", async () => {
    const text = report([entry(1, "/logs/d/r1"), entry(2, "/web/d/r1")]);
    const told = ["dn1 /d/r1 live", "dn2 /d/r1 live"];
    const nodes = readDataNodes(text);
    expect(withoutNameServices(nodes, ["other"])).toEqual(nodes);
    expect(placesOf(withoutNameServices(nodes, ["logs", "web"]))).toEqual(told);
    expect(placesOf(withoutNameServices(withoutNameServices(nodes)))).toEqual(told);
    expect(pathsOf(await readInventory(text, { from: "router-report" }))).toEqual([
      "/d/r1/dn1",
      "/d/r1/dn2",
    ]);
  });
});

it("reads the NameNode's JMX as a table", async () => {
  const node = (n, more) => ({
    [`dn${n}:9866`]: { xferaddr: `192.0.2.${n}:9866`, lastContact: 1, ...more },
  });
  const LiveNodes = JSON.stringify(node(1, { location: "/r1", upgradeDomain: "u1" }));
  const DeadNodes = JSON.stringify(node(2, { location: "/r2" }));
  const { format, hosts } = await readInventory(
    JSON.stringify({ beans: [{ LiveNodes, DeadNodes }] }),
  );
  expect(format).toBe("jmx");
  expect(hosts).toMatchObject([
    { name: "dn1", location: "/r1", addresses: ["192.0.2.1"], upgradeDomain: "u1" },
    { name: "dn2", location: "/r2", inService: false },
  ]);
});

describe("nodetool status", () => {
  const id = "2b0a4b93-25ae-42e7-bcde-8c1d6fcd7045";
  const centre = (name, header, ...nodes) =>
    `Datacenter: ${name}\n================\nStatus=Up/Down\n|/ State=Normal/Leaving/Joining/Moving\n--  Address  Load  ${header}  Rack\n${nodes.join("\n")}\n`;
  const text =
    centre(
      "east",
      "Tokens  Owns (effective)  Host ID",
      `UN  192.0.2.1  1.2 GiB  16  50.0%  ${id}  r1`,
      "DN  192.0.2.2  ?  16  ?  null  rack 2",
    ) + centre("west", "Owns  Host ID  Token", `UL  c3:7000  65 KiB  ?  ${id}  -327366712  r1`);

  it("gives each node its data centre, rack and state", async () => {
    const inventory = await readInventory(`${text}\nNote: Non-system keyspaces differ\n$ `);
    expect(pathsOf(inventory)).toEqual([
      "/east/r1/192.0.2.1",
      "/east/rack 2/192.0.2.2",
      "/west/r1/c3:7000",
    ]);
    expect(inventory.hosts.map(({ inService }) => inService)).toEqual([undefined, false, false]);
  });

  it("refuses a line that was cut before its rack", async () => {
    await expect(readInventory(text.slice(0, -5))).rejects.toMatchObject({ line: 13 });
  });
});
