import { describe, expect, test } from "vitest";
import { isTopoError, MAX_DEPTH, NetworkTopology } from "../src/index";
import { errorOf, names, paths, treeOf } from "./support/helpers";

describe("hosts", () => {
  test("are found by object, name or path", () => {
    const topology = new NetworkTopology();
    const host = topology.add({ name: "h1", location: "//d1/r1/", data: { port: 9866 } });
    expect(host).toMatchObject({ location: "/d1/r1", path: "/d1/r1/h1", data: { port: 9866 } });
    for (const ref of [host, "h1", "/d1/r1/h1", "/d1//r1/h1/"])
      expect(topology.get(ref)).toBe(host);
    for (const ref of ["h2", "/d1/r2/h1", "/d1/r1", ""]) expect(topology.get(ref)).toBeUndefined();
  });

  test("serialise as plain data", () => {
    const host = treeOf("/r1/h1").get("h1");
    expect(JSON.parse(JSON.stringify(host))).toEqual({ ...host });
  });

  test("of one tree stand in another only for their path", () => {
    const stranger = treeOf("/r1/h1").get("h1");
    const topology = treeOf("/r1/h1");
    expect(topology.get(stranger)).toBe(topology.get("h1"));
    expect(treeOf("/r2/h1").remove(stranger)).toBe(false);
  });

  test("keep their order through removal and replacement", () => {
    const topology = treeOf("/r2/a /r1/b /r2/c /r2/d /r2/e");
    topology.remove("a");
    topology.add({ name: "d", location: "/r2", weight: 2 });
    expect(names(topology.hosts())).toEqual(["c", "d", "e", "b"]);
    expect(names(topology.hosts("~/r1"))).toEqual(["c", "d", "e"]);
    expect(topology.get("d").weight).toBe(2);
  });

  test("move with all that they carry", () => {
    const topology = treeOf("/d2/r1/other");
    const host = topology.add({ name: "h1", location: "/d1/r1", data: 5, inService: false });
    expect(topology.get("/d1/r1/h1")).toBe(host);
    expect(topology.move(host, "/d2/r2")).toBe(host);
    expect(host).toMatchObject({ path: "/d2/r2/h1", data: 5, inService: false });
    expect(topology.get("/d1/r1/h1")).toBeUndefined();
    expect(topology.domain("/d1")).toBeUndefined();
  });
});

test("inner nodes can be walked", () => {
  const topology = treeOf("/d1/r1/a /d1/r2/b /d2/r1/c");
  expect(paths(topology.domains("/d1"))).toEqual(["/d1", "/d1/r1", "/d1/r2"]);
  expect(paths(topology.racks("/d2"))).toEqual(["/d2/r1"]);
  expect([...topology.root.children.keys()]).toEqual(["d1", "d2"]);
  expect(topology.rackOf("b").parent).toBe(topology.domain("/d1/"));
});

test("the revision changes with the tree, and only then", () => {
  const topology = treeOf("/r1/a /r1/b");
  const changes = (action) => {
    const before = topology.revision;
    errorOf(action);
    return topology.revision !== before;
  };
  expect(changes(() => topology.setInService("a", false))).toBe(true);
  expect(changes(() => topology.move("a", "/r2"))).toBe(true);
  expect(changes(() => topology.remove("a"))).toBe(true);
  expect(changes(() => topology.remove("a"))).toBe(false);
  expect(changes(() => topology.add({ name: "c", location: "/d1/r1" }))).toBe(false);
});

test("toString is Hadoop's", () => {
  expect(`${treeOf("/r1/a /r2/b")}`).toBe(
    "Number of racks: 2\nExpected number of leaves:2\n/r1/a\n/r2/b\n",
  );
});

test.each([
  [{ name: "h1", location: "/r2" }, "duplicate-host", /already at \/r1; use move/],
  [{ name: "", location: "/r1" }, "invalid-name", /not empty/],
  [{ name: "a/b", location: "/r1" }, "invalid-name", /a\/b/],
  [{ name: "a", location: "r1" }, "invalid-path", /r1/],
  [{ name: "a" }, "invalid-path", /undefined/],
  [{ name: "a", location: "/r2", weight: Number.NaN }, "invalid-host", /weight of a/],
  [{ name: "a", location: "/r2", inService: "no" }, "invalid-host", /inService of a/],
  [{ name: "a", location: "/r2", storageTypes: ["TAPE"] }, "invalid-storage-type", /TAPE/],
])("refuses %j and stays as it was", (host, code, message) => {
  const topology = treeOf("/r1/h1");
  const error = errorOf(() => topology.add(host));
  expect(isTopoError(error)).toBe(true);
  expect(error.code).toBe(code);
  expect(error.message).toMatch(message);
  expect(paths(topology.domains())).toEqual(["", "/r1"]);
});

test("depth has a limit", () => {
  expect(treeOf(`${"/x".repeat(MAX_DEPTH)}/h`).depth).toBe(MAX_DEPTH);
  expect(() => treeOf(`${"/x".repeat(MAX_DEPTH + 1)}/h`)).toThrow(`the limit is ${MAX_DEPTH}`);
});

describe("JSON", () => {
  test("version 1 opens whole, and is what is written", () => {
    const stored = {
      version: 1,
      hasEverBeenMultiRack: true,
      hosts: [
        { name: "a", location: "/r1" },
        { name: "b", location: "/r1", weight: 2, storageTypes: ["SSD"], inService: false },
        { name: "c", location: "/r1", upgradeDomain: "u1", data: { id: 7 } },
      ],
    };
    expect(NetworkTopology.fromJSON(stored).toJSON()).toEqual(stored);
  });

  test.each([
    null,
    {},
    { hosts: [null] },
    { version: 2, hosts: [] },
    { nodeGroups: true, hosts: [] },
  ])("refuses %j", (json) =>
    expect(errorOf(() => NetworkTopology.fromJSON(json)).code).toBe("invalid-json"),
  );
});
