// interop/test/dns.test.ts tries the same code against a real server.
import { setImmediate as tick } from "node:timers/promises";
import { readInventory } from "@topo/inventory";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  createDns,
  expandService,
  inventoryResolver,
  templateResolver,
  txtResolver,
} from "../src/index";
import { failureOf, fakeDns } from "./support";

describe("txtResolver", () => {
  const locate = (texts) =>
    txtResolver({ dns: fakeDns({}, { dn1: texts }) }).resolve(["DN1.:9866"]);

  it.each(["/d1/r1/", "rack=/d1/r1", "Location = /d1/r1"])(
    "reads %s beside other records",
    async (text) => {
      expect(await locate(["v=spf1 a/24 -all", text])).toEqual(["/d1/r1"]);
    },
  );

  it("refuses records that disagree or hold no path", async () => {
    expect((await failureOf(locate(["/r2", "/r1"]))).message).toContain("both /r1 and /r2");
    expect((await failureOf(locate("rack=r1"))).code).toBe("invalid-answer");
  });

  it("bounds its look-ups over all calls", async () => {
    let open = 0;
    let most = 0;
    async function texts() {
      most = Math.max(most, ++open);
      await tick();
      open--;
      return [];
    }
    const resolver = txtResolver({ dns: { ...fakeDns(), texts }, concurrency: 3 });
    const names = Array.from({ length: 20 }, (_, index) => `dn${index}`);
    await Promise.all([resolver.resolve(names), resolver.resolve(names)]);
    expect(most).toBe(3);
  });

  it("stops asking at the first failure", async () => {
    let asked = 0;
    const texts = async () => (++asked === 1 ? Promise.reject(new Error("outage")) : tick([]));
    const resolver = txtResolver({ dns: { ...fakeDns(), texts }, concurrency: 2 });
    await failureOf(resolver.resolve(Array.from({ length: 100 }, (_, index) => `dn${index}`)));
    for (let turn = 0; turn < 10; turn++) await tick();
    expect(asked).toBe(2);
  });
});

describe("templateResolver", () => {
  const dns = fakeDns();

  it.each([
    ["{host}.{rack}.{dc}.example", "DN1.R1.East.example.:9866", "/east/r1"],
    ["{host}.{rack}.{dc}.example", "dn1.r1.east.example.org", undefined],
    ["{host}.{rack}.{dc}.example", "dn1.r1.eastxexample", undefined],
    ["{dc}-{rack}-{host}.example", "east-r1-big-data-1.example", "/east/r1"],
    ["{host}-{rack}.{dc}.example", "big-data-r1.us-east.example", "/us-east/r1"],
    ["{host}.rack{cage}.Example.", "dn1.rack07.example", "/07"],
  ])("%s reads %s as %s", async (pattern, name, location) => {
    expect(await templateResolver(pattern, { dns }).resolve([name])).toEqual([location]);
  });

  it("takes the order of other levels from a location", async () => {
    const resolver = templateResolver("{host}.{cage}.{site}", { dns, location: "/{site}/c{cage}" });
    expect(await resolver.resolve(["dn1.7.ams"])).toEqual(["/ams/c7"]);
    expect(resolver.fallback).toBe("/default-dc/default-rack");
  });

  it.each([
    ["{host}.example", undefined, "should look like"],
    ["{host}.{rack", undefined, "should look like"],
    ["{rack}.{rack}", undefined, "twice"],
    ["{dc}{rack}.example", undefined, "a dot or a hyphen"],
    ["{host}.{cage}.{site}", undefined, "unknown order"],
    ["{host}.{rack}", "/{dc}/{rack}", "has no {dc}"],
    ["{host}.{rack}", "/", "needs a placeholder"],
  ])("refuses %s with %s", (pattern, location, cause) => {
    expect(() => templateResolver(pattern, { dns, location })).toThrow(cause);
  });

  it("reads a name back, or refuses the pattern, for 100,000 generated and damaged patterns", async () => {
    const parts = ["{host}", "{rack}", "{dc}", "{x}", ".", ".", ".", "-", "-", "a", ..."{}(*\\[é$"];
    const patterns = fc.array(fc.constantFrom(...parts), { maxLength: 6, size: "max" });
    let accepted = 0;
    for (const pattern of fc
      .sample(patterns, { seed: 1, numRuns: 100_000 })
      .map((p) => p.join(""))) {
      let resolver;
      try {
        resolver = templateResolver(pattern, { dns });
      } catch (error) {
        if (error.code !== "invalid-template") throw error;
        continue;
      }
      const expected = ["dc", "rack", "x"].filter((level) => pattern.includes(`{${level}}`));
      const [location] = await resolver.resolve([pattern.replace(/\{(\w+)\}/g, "$1")]);
      if (pattern.includes("{a")) continue;
      expect(location, pattern).toBe(`/${expected.join("/")}`);
      accepted++;
    }
    expect(accepted).toBeGreaterThan(1000);
  });
});

describe("a table that matches by DNS", () => {
  const dns = fakeDns({
    "dn1.test": "192.0.2.1",
    "dn2.test": "192.0.2.2",
    "dn3.test": "192.0.2.3",
  });
  const text = "dn1 /named\n192.0.2.2 /addressed\n192.0.2.0/24 /network\n";

  it("prefers an exact row, however it is reached, to a CIDR row", async () => {
    const resolver = inventoryResolver(await readInventory(text), { dns });
    const answers = await resolver.resolve(["192.0.2.1", "dn2.test", "dn3.test", "dn9.test"]);
    expect(answers).toEqual(["/named", "/addressed", "/network", undefined]);
  });

  it("does not unless asked", async () => {
    const resolver = inventoryResolver(await readInventory(text));
    expect(await resolver.resolve(["192.0.2.1", "dn2.test"])).toEqual(["/network", undefined]);
  });
});

describe("expandService", () => {
  const dns = fakeDns({ "nn.test": ["2001:db8::1", "192.0.2.10", "192.0.2.9"] });

  it("sorts the servers and keeps the port", async () => {
    expect(await expandService("hdfs://nn.test:8020/user", { dns })).toEqual([
      { address: "192.0.2.9", port: 8020 },
      { address: "192.0.2.10", port: 8020 },
      { address: "2001:db8:0:0:0:0:0:1", port: 8020 },
    ]);
  });

  it.each([
    ["gone.test", "unknown-service"],
    ["nn.test:99999", "invalid-name"],
    ["nn.test:rpc", "invalid-name"],
    ["", "invalid-name"],
  ])("refuses %j", async (service, code) => {
    expect((await failureOf(expandService(service, { dns }))).code).toBe(code);
  });
});

it.each(["ns1.test", "127.0.0.1:0", "127.0.0.1:99999"])("refuses the DNS server %s", (server) => {
  expect(() => createDns({ servers: [server] })).toThrow(`"${server}"`);
});
