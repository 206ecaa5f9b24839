import { readFileSync } from "node:fs";
import { NetworkTopology } from "@topo/core";
import { describe, expect, test } from "vitest";
import { topo } from "./run-topo";

const example = readFileSync(new URL("../../../examples/topology.data", import.meta.url));
const onTable = (args, table = example, io = {}) =>
  topo(`${args} --table t`, { files: { t: table }, ...io });

describe("print", () => {
  test("draws the tree with counts", async () => {
    const table = "192.0.2.1 a /d1/r1/\n192.0.2.2 b /d1/r2\n192.0.2.3 c /d2/r1\n192.0.2.4 d /d1/r1";
    expect((await onTable("print", table)).stdout).toBe(`/  4 hosts in 3 racks
├── d1  3 hosts in 2 racks
│   ├── r1  2 hosts
│   │   ├── a  192.0.2.1
│   │   └── d  192.0.2.4
│   └── r2  1 host
│       └── b  192.0.2.2
└── d2  1 host in 1 rack
    └── r1  1 host
        └── c  192.0.2.3
`);
  });

  test("counts grandparents as racks with --node-groups, and stops at --depth", async () => {
    const { stdout } = await onTable("print --node-groups --depth 1", "a /r1/g1\nb /r1/g2");
    expect(stdout).toBe("/  2 hosts in 1 rack\n└── r1  2 hosts\n");
  });

  test("shows CIDR rows", async () => {
    const { stdout } = await onTable("print", "192.0.2.0/24 /r1");
    expect(stdout).toContain("192.0.2.0/24  /r1");
  });

  test("gives Hadoop's layout", async () => {
    const { stdout } = await onTable("print --format hadoop");
    expect(stdout).toMatch(/^Rack: \/east\/rack1\n {3}192\.0\.2\.11\S* \(dn1\)/);
  });

  test("gives JSON that core reads", async () => {
    const json = JSON.parse((await onTable("print --json")).stdout);
    expect(json.hosts[0]).toMatchObject({ name: "dn1", location: "/east/rack1" });
    expect(NetworkTopology.fromJSON(json).distance("dn1", "dn7")).toBe(6);
  });

  test("refuses mixed depth in one line that names the row", async () => {
    const result = await onTable("print", "a /d1/r1\nb /d1/r2\nc /default-rack");
    expect(result).toMatchObject({ exit: 2, stdout: "" });
    expect(result.stderr).toMatch(/^error: t:3: [^\n]+\n$/);
  });

  test("uses colour on a terminal only", async () => {
    const hasColour = async (io) => (await onTable("print", example, io)).stdout.includes("\x1b[");
    expect(await hasColour({ isTTY: true })).toBe(true);
    expect(await hasColour({ isTTY: true, env: { NO_COLOR: "1" } })).toBe(false);
    expect(await hasColour({ env: { CI: "true" } })).toBe(false);
  });
});

describe("distance", () => {
  test.each([
    ["/D1/R1/H1", 0],
    ["/D1/R1/H2", 2],
    ["/D1/R2/H4", 4],
    ["/D2/R3/H7", 6],
  ])("from /D1/R1/H1 to %s is %i", async (path, distance) => {
    expect((await topo(["distance", "/D1/R1/H1", path])).stdout).toBe(`${distance}\n`);
  });

  test.each([
    ["DN1 192.0.2.11:9866", 0],
    ["dn1 /east/rack1/dn1", 0],
    ["dn1 dn2", 2],
    ["dn1 /west/rack9/client", 6],
    ["dn1 nobody --default /east/spare", 4],
  ])("of %s is %i", async (operands, distance) => {
    expect(JSON.parse((await onTable(`distance --json ${operands}`)).stdout).distance).toBe(
      distance,
    );
  });

  test("is not guessed for an unknown host", async () => {
    const result = await onTable("distance dn1 dn99");
    expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining("dn99") });
  });

  test("can come from a script", async () => {
    const files = { "map.sh": '#!/bin/sh\nfor host; do echo "/rack-$host"; done\n' };
    const { stdout } = await topo("distance --script ./map.sh 192.0.2.1 192.0.2.2", { files });
    expect(stdout).toBe("4\n");
  });
});

describe("nearest", () => {
  test("prints the hosts as typed, nearest first", async () => {
    const { stdout } = await onTable("nearest dn1 dn7 192.0.2.21 DN2 dn1");
    expect(stdout).toBe("dn1\nDN2\n192.0.2.21\ndn7\n");
  });

  test("takes a path or an unlisted client as the reader", async () => {
    expect((await onTable("nearest /west/rack1/client dn1 dn7")).stdout).toBe("dn7\ndn1\n");
    const unlisted = await onTable("nearest laptop dn1");
    expect(unlisted).toMatchObject({ exit: 0, stderr: expect.stringContaining("laptop") });
  });

  test("shuffles ties, the same way for one seed", async () => {
    const order = async (seed) => (await onTable(`nearest --seed ${seed} dn1 dn7 dn8 dn9`)).stdout;
    expect(await order(1)).toBe(await order(1));
    expect(new Set(await Promise.all([1, 2, 3, 4, 5, 6].map(order))).size).toBeGreaterThan(1);
  });
});
