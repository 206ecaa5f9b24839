// Each kind of fault, in each format that can have it.
import { describe, expect, it } from "vitest";
import { checkInventory, parseInventory, readInventory } from "../src/index";
import { pathsOf } from "./support";

const segments = (location) => location.split("/").filter(Boolean);
const lines =
  (head, row, tail = "") =>
  (rows) =>
    `${head}${rows.map(row).join("\n")}\n${tail}`;
const items = (head, item) => (rows) =>
  `${head}[\n${rows.map((row) => JSON.stringify(item(row))).join(",\n")}\n]}`;

const FORMATS = {
  table: lines("# racks\n", ([host, location]) => `${host} ${location}`),
  ambari: lines("[network_topology]\n", ([host, location]) => `${host}=${location}`),
  cloudera: lines(
    "<topology>\n",
    ([host, location]) => `<node name="${host}" rack="${location}"/>`,
    "</topology>",
  ),
  cassandra: lines(
    "# racks\n",
    ([host, location]) => `${host.replaceAll(":", "\\:")}=${segments(location).join(":")}`,
  ),
  csv: lines("Rack,Host\n", ([host, location]) => `${location},${host}`),
  netbox: lines(
    "Name,Tenant,Site,Rack\n",
    ([host, location]) => `${host},,${segments(location).join(",")}`,
  ),
  json: items('{"hosts": ', ([name, location]) => ({ name, location })),
  "print-topology": lines("", ([host, location]) => `Rack: ${location}\n   ${host}:9866`),
  kubernetes: items('{"kind": "List", "items": ', ([name, location]) => {
    const [zone, rack] = segments(location);
    return { metadata: { name, labels: { "topology.kubernetes.io/zone": zone, rack } } };
  }),
  kafka: lines(
    "$ brokers\n",
    ([host, location], id) => `${host}:9092 (id: ${id} rack: ${location || null}) -> (`,
  ),
};
const lineOf = (format, row) => (format === "print-topology" ? 2 * row : row + 1);
const GOOD = [
  ["dn1.example", "/d1/r1"],
  ["dn2.example", "/d1/r2"],
];

describe.each(Object.entries(FORMATS))("%s", (format, write) => {
  const check = async (rows, options) =>
    checkInventory(await parseInventory(write(rows)), options).filter(
      ({ code }) => !code.startsWith("hadoop-"),
    );
  const thirdRow = (code) => [{ code, line: lineOf(format, 3) }];

  it("is known from its content, and has no findings when it is right", async () => {
    expect((await readInventory(write(GOOD))).format).toBe(format);
    expect(await check(GOOD)).toEqual([]);
  });

  it("matches every spelling and no near miss", async () => {
    const { locate } = await readInventory(
      write([
        ["DN1.Example.", "/d1/r1"],
        ["2001:db8::10", "/d1/r2"],
      ]),
    );
    const asked = ["dn1", "dn1.example:1", "[2001:DB8:0::10]:1", "dn10", "2001:db8::1"];
    expect(asked.map(locate)).toEqual(["/d1/r1", "/d1/r1", "/d1/r2", undefined, undefined]);
  });

  it("gives a fallback of its depth, and reports a worker that it lacks", async () => {
    expect((await readInventory(write(GOOD))).fallback).toBe("/default-dc/default-rack");
    expect(await check(GOOD, { hosts: ["DN1", "dn3"] })).toMatchObject([{ code: "unmapped-host" }]);
  });

  it("reports a row of another depth", async () => {
    const code = {
      cassandra: "malformed-line",
      netbox: "unmapped-host",
      kubernetes: "unmapped-host",
    }[format];
    expect(await check([...GOOD, ["dn3", "/r3"]])).toMatchObject(thirdRow(code ?? "mixed-depth"));
  });

  it("refuses a host in two racks", async () => {
    const error = { code: "conflicting-host", line: lineOf(format, 3) };
    await expect(readInventory(write([...GOOD, ["DN1.example", "/d1/r2"]]))).rejects.toMatchObject(
      error,
    );
  });

  it("reports a row with no location", async () => {
    const code = ["netbox", "kubernetes", "kafka"].includes(format)
      ? "unmapped-host"
      : "malformed-line";
    expect(await check([...GOOD, ["dn3", ""]])).toMatchObject(thirdRow(code));
  });

  it("warns of repeated rows, bad addresses and racks that look alike", async () => {
    expect(await check([...GOOD, GOOD[0]])).toMatchObject([
      ...thirdRow("duplicate-row"),
      ...(format === "ambari" ? thirdRow("ambari-differs") : []),
    ]);
    expect(await check([...GOOD, ["192.0.33", "/d1/r1"]])).toMatchObject(
      thirdRow("invalid-address"),
    );
    expect(await check([...GOOD, ["dn3", "/d1/R01"]])).toMatchObject(thirdRow("similar-racks"));
  });

  it("reads untidy text as it reads tidy text", async () => {
    const text = write(GOOD.map(([host, location]) => [host, `/${location}/`]));
    const forms = [
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      `\n${text.replaceAll("\n", " \n\n").trimEnd()}`,
      Buffer.from(`\ufeff${text}`),
      Buffer.from(`\ufeff${text}`, "utf16le"),
    ];
    for (const form of forms) {
      expect(pathsOf(await readInventory(form))).toEqual([
        "/d1/r1/dn1.example",
        "/d1/r2/dn2.example",
      ]);
    }
  });
});
