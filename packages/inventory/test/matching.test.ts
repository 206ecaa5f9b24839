import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fallbackLocation, hostKey, javaAddress, readInventory } from "../src/index";
import { faultsIn, pathsOf } from "./support";

describe("locate", () => {
  const table = `
    192.0.2.1 dn1.east.example /east/r1
    dn1.west.example /west/r1
    DN2.Example. /east/r2
    dn3 /east/r3
    2001:db8::10 /v6/r1
    2001:db8::10:20 /v6/r2
    __proto__ /odd/r1
    192.0.2.0/24 /net/wide
    192.0.2.130/25 /net/narrow
    2001:db8:f::/48 /net/v6`;

  it.each([
    ["DN1.East.Example.:9866", "/east/r1"],
    ["192.0.2.1:9866", "/east/r1"],
    ["::ffff:192.0.2.1", "/east/r1"],
    ["other/192.0.2.1:9866", "/east/r1"],
    ["/192.0.2.1:9866", "/east/r1"],
    ["dn3/198.51.100.1:9866", "/east/r3"],
    ["dn3/<unresolved>:9866", "/east/r3"],
    ["dn2", "/east/r2"],
    ["dn3.example", "/east/r3"],
    ["dn1", undefined],
    ["dn2.other", undefined],
    ["dn", undefined],
    ["192", undefined],
    ["2001:DB8:0:0:0:0:0:0010", "/v6/r1"],
    ["[2001:db8::10]:9866", "/v6/r1"],
    ["2001:db8:0:0:0:0:0:10:9866", "/v6/r1"],
    ["2001:db8::10%eth0", "/v6/r1"],
    ["2001:db8::10:20", "/v6/r2"],
    ["__proto__", "/odd/r1"],
    ["constructor", undefined],
    ["192.0.2.127", "/net/wide"],
    ["192.0.2.128:1", "/net/narrow"],
    ["192.0.3.1", undefined],
    ["2001:db8:f:1::1", "/net/v6"],
    ["", undefined],
  ])("%s is at %s", async (spelling, location) => {
    expect((await readInventory(table)).locate(spelling)).toBe(location);
  });

  it("does not take another domain's host for one that is listed in full", async () => {
    const inventory = await readInventory("dn1 /r1\ndn1.east /r1\n");
    expect(inventory.locate("dn1.west")).toBeUndefined();
  });

  it("finds the longest network as a scan of all rows does", async () => {
    const dotted = (n) => [24, 16, 8, 0].map((shift) => (n >>> shift) & 255).join(".");
    const address = fc.nat(1023).map((n) => (n * 0x400001) >>> 0);
    const top = (n, bits) => Math.floor(n / 2 ** (32 - bits));
    const rows = fc.uniqueArray(fc.tuple(address, fc.nat(32)), {
      selector: ([n, bits]) => `${top(n, bits)}/${bits}`,
    });
    const property = fc.asyncProperty(rows, address, async (networks, asked) => {
      const text = networks.map(([n, bits]) => `${dotted(n)}/${bits} /r${bits}\n`).join("");
      const fits = networks
        .filter(([n, bits]) => top(n, bits) === top(asked, bits))
        .map(([, bits]) => bits);
      expect((await readInventory(text)).locate(dotted(asked))).toBe(
        fits.length > 0 ? `/r${Math.max(...fits)}` : undefined,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("rows of one host", () => {
  it.each([
    ["two addresses", "192.0.2.1 a1 /r\n192.0.2.2 a1 /r", ["/r/a1"]],
    ["a row that links two", "a1 /r\n192.0.2.1 /r\n192.0.2.1 a1 /r", ["/r/a1"]],
    ["short and full", "a1.example /r\na1 /r", ["/r/a1.example"]],
    ["a short name that fits two", "a1.x /r\na1.y /r\na1 /r", ["/r/a1.x", "/r/a1.y", "/r/a1"]],
    ["name, then address", "a1 /r\n192.0.2.1 /r\nb1 /s\n192.0.2.2 /s", ["/r/a1", "/s/b1"]],
    ["address, then name", "192.0.2.1 /r\na1 /r\n192.0.2.2 /s\nb1 /s", ["/r/a1", "/s/b1"]],
    ["one chance pair", "a1 /r\n192.0.2.1 /r", ["/r/a1", "/r/192.0.2.1"]],
    ["two ports", "a1:1 /r\na1:2 /r", ["/r/a1:1", "/r/a1:2"]],
  ])("%s", async (_, text, paths) => {
    const inventory = await readInventory(text);
    expect(pathsOf(inventory)).toEqual(paths);
    expect(inventory.findings).toEqual([]);
  });

  it("warns when two names share an address", async () => {
    expect(await faultsIn("192.0.2.1 a1 /r\n192.0.2.1 b1 /r")).toEqual(["duplicate-row:2"]);
  });

  it.each([
    "192.0.2.1 a1 /r\n192.0.2.1 b1 /s",
    "a1:1 /r\na1:2 /s",
    "2001:db8::1 /r\n2001:DB8:0::1 /s",
    "192.0.2.0/24 /r\n::ffff:192.0.2.0/120 /s",
    "default /r\ndefault /s",
  ])("finds the conflict in %j", async (text) => {
    expect(await faultsIn(text)).toEqual(["conflicting-host:2"]);
  });

  it("finds the conflict between networks that differ only in their host bits", async () => {
    expect(await faultsIn("192.0.2.0/24 /r\n192.0.2.9/24 /s")).toEqual([
      "invalid-address:2",
      "conflicting-host:2",
    ]);
  });
});

describe("spellings", () => {
  it("gives every spelling of an IPv6 address one key, which is its own", () => {
    const property = fc.property(fc.ipV6(), (address) => {
      const key = javaAddress(address);
      expect(key).toMatch(/^(?:[\da-f]{1,4}:){7}[\da-f]{1,4}$|^[\d.]+$/);
      expect([key, `[${address.toUpperCase()}]:80`].map(hostKey)).toEqual([key, key]);
      const canonical = (text) => new URL(`http://[${text}]`).hostname;
      expect(canonical(key.includes(":") ? key : `::ffff:${key}`)).toBe(canonical(address));
    });
    fc.assert(property, { seed: 1, examples: [["::"], ["::1"], ["1::"], ["1:0:2:3:4:5:6:7"]] });
  });

  it.each(["10.1", "1234", "010.0.0.1", "256.0.0.1", "1::2::3", "a]/[::1"])(
    "%s is no address",
    (text) => {
      expect(javaAddress(text)).toBeUndefined();
    },
  );
});

describe("the fallback", () => {
  it.each([
    [0, false, "/default-rack"],
    [2, false, "/default-dc/default-rack"],
    [4, false, "/default-dc/default-2/default-3/default-rack"],
    [2, true, "/default-rack/default-nodegroup"],
    [3, true, "/default-dc/default-rack/default-nodegroup"],
  ])("at depth %i, node groups %s", (depth, nodeGroups, location) => {
    expect(fallbackLocation(depth, { nodeGroups })).toBe(location);
  });

  it("is the option's, then the file's", async () => {
    const text = "a1 /d/r\ndefault /d/file";
    expect((await readInventory(text)).fallback).toBe("/d/file");
    expect((await readInventory(text, { default: "d/flag/" })).fallback).toBe("/d/flag");
    expect(await faultsIn("a1 /d/r", { default: "/flat" })).toEqual(["mixed-depth"]);
  });
});
