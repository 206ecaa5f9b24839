import { describe, expect, test } from "vitest";
import { fromPaths, names, seeded, times } from "./support";

describe("a spread over data centres", () => {
  const topology = fromPaths("/e/r1/a /e/r1/b /e/r1/c /w/r2/d /w/r3/e /w/r4/f");
  const options = { spreadDepth: 1 };

  test("adds to the rack rule", () => {
    const policy = seeded("rack-fault-tolerant", topology, options);
    expect(policy.verify(["a", "b", "d"]).reason).toBe("The block is on 2 racks and needs 3.");
    expect(policy.verify(["d", "e", "f"]).violations).toMatchObject([{ depth: 1, found: 1 }]);
    for (const { hosts } of times(50, () => policy.choose({ replicas: 4 }))) {
      expect(new Set(hosts.map(({ location }) => location)).size).toBe(4);
    }
  });

  test("binds hdfs too", () => {
    const policy = seeded("hdfs", topology, options);
    expect(policy.verify(["d", "e", "f"]).satisfied).toBe(false);
    for (const { hosts } of times(50, () => policy.choose({ replicas: 2, writer: "d" }))) {
      expect(hosts[1].location).toBe("/e/r1");
    }
  });

  test("asks of stable only the racks that its equal shares reach", () => {
    const policy = seeded("stable", topology, options);
    for (const { hosts } of times(50, (key) => policy.choose({ replicas: 4, key }))) {
      expect(hosts.filter(({ location }) => location === "/e/r1")).toHaveLength(2);
      expect(policy.verify(hosts).satisfied).toBe(true);
    }
    const regular = fromPaths("/e/r1/a /e/r1/b /e/r2/c /w/r3/d /w/r4/e");
    expect(seeded("stable", regular, options).verify(["a", "b", "d"]).satisfied).toBe(false);
  });
});

describe("a host of unknown rack", () => {
  const topology = fromPaths("/r1/a /r1/b /r2/c /default-rack/u /rack-default/v");

  test("is no further rack", () => {
    const policy = seeded("hdfs", topology);
    expect(policy.verify(["a", "u"]).reason).toBe(
      "The block is on 1 rack and needs 2. The rack of u is unknown.",
    );
    expect(policy.verify(["u", "v"]).satisfied).toBe(false);
    expect(policy.verify(["a", "c", "u"]).satisfied).toBe(true);
    expect(policy.verify(["u"]).satisfied).toBe(true);
    expect(seeded("rack-fault-tolerant", topology).requirements(4)).toMatchObject([
      { distinct: 2 },
    ]);
  });

  test.each(["hdfs", "rack-fault-tolerant", "copyset"])(
    "is not picked by %s for its rack",
    (name) => {
      const policy = seeded(name, topology, { upgradeDomains: 2 });
      const chosen = times(100, () => policy.choose({ replicas: 2, existing: ["a"] }).hosts);
      expect(new Set(names(chosen.flat()))).toEqual(new Set(["c"]));
      for (const { hosts } of times(100, () => policy.choose({ replicas: 3, writer: "u" }))) {
        expect([hosts.length, hosts[0].name, policy.verify(hosts).satisfied]).toEqual([
          3,
          "u",
          true,
        ]);
      }
    },
  );

  test("keeps the keys that stable gave it", () => {
    const named = fromPaths("/r1/a /r1/b /r2/c /r3/u /r4/v");
    const hostsOf = (tree) =>
      times(50, (key) => names(seeded("stable", tree).choose({ replicas: 3, key }).hosts));
    expect(hostsOf(topology)).toEqual(hostsOf(named));
  });
});
