import { describe, expect, test } from "vitest";
import { createPolicy, seededRandom } from "../src/index";
import {
  fromPaths,
  hostsInRacks,
  names,
  racks,
  seeded,
  shapeOf,
  tally,
  times,
  topologyOf,
  withCode,
  withNodeGroups,
} from "./support";

/** Racks as letters in order of appearance: the writer and a remote pair are `abb`. */
function pattern(hosts) {
  const locations = hosts.map((host) => host.location);
  return locations
    .map((location) => "abcdefghi"[[...new Set(locations)].indexOf(location)])
    .join("");
}

const patternsOf = (policy, request) =>
  new Set(times(200, () => pattern(policy.choose(request).hosts)));

describe("hdfs", () => {
  const policy = seeded("hdfs", racks([4, 4, 4]));
  const firstOf = (request) =>
    new Set(times(100, () => policy.choose({ replicas: 3, ...request }).hosts[0].name));

  test("takes the writer, a remote rack, and that rack again", () => {
    expect(patternsOf(policy, { replicas: 3, writer: "r1h2" })).toEqual(new Set(["abb"]));
    expect(firstOf({ writer: "r1h2" })).toEqual(new Set(["r1h2"]));
  });

  test("starts in the rack of a writer that cannot store", () => {
    expect(firstOf({ writer: "r1h2", exclude: ["r1h2"] })).toEqual(
      new Set(["r1h0", "r1h1", "r1h3"]),
    );
    expect(firstOf({ writer: "/r1/client" }).size).toBe(4);
    expect(firstOf({ writer: "/elsewhere/client" }).size).toBe(12);
  });

  test("comes back to the writer's rack when the remote one has a single host", () => {
    const request = { replicas: 3, writer: "r0h0" };
    expect(patternsOf(seeded("hdfs", racks([4, 1])), request)).toEqual(new Set(["aab"]));
  });

  test("copies to another rack when the replicas share one, else beside the source", () => {
    const rackOfCopy = (request) => policy.choose({ replicas: 3, ...request }).hosts[0].location;
    expect(rackOfCopy({ existing: ["r0h0", "r0h1"] })).not.toBe("/r0");
    expect(rackOfCopy({ existing: ["r0h0", "r1h0"] })).toBe("/r0");
    expect(rackOfCopy({ existing: ["r0h0", "r1h0"], writer: "r1h0" })).toBe("/r1");
  });

  test("orders a pipeline that enters each rack once, and keeps to the cap", () => {
    for (const found of patternsOf(policy, { replicas: 5, writer: "r0h0" })) {
      expect(found).toMatch(/^a{1,3}b{1,3}c{0,3}$/);
    }
  });

  test("draws remote hosts evenly, even past one huge rack", () => {
    const lopsided = seeded("hdfs", racks([5000, 1, 3]));
    const seconds = times(
      4000,
      () => lopsided.choose({ replicas: 2, writer: "r0h0" }).hosts[1].name,
    );
    const counts = [...tally(seconds).values()];
    expect(counts).toHaveLength(4);
    for (const count of counts) expect(Math.abs(count - 1000)).toBeLessThan(120);
  });

  test("lets a host of the same node group stand in for the writer or a favoured host", () => {
    const grouped = seeded("hdfs", withNodeGroups("/r/g/a /r/g/b /r/h/c /r/i/d /s/g/e"));
    for (const request of [{ writer: "a" }, { favoured: ["a"] }]) {
      expect(names(grouped.choose({ replicas: 1, exclude: ["a"], ...request }).hosts)).toEqual([
        "b",
      ]);
    }
  });
});

test("local-rack-first takes the writer, its rack, and another rack", () => {
  const policy = seeded("local-rack-first", racks([4, 4, 4]));
  expect(patternsOf(policy, { replicas: 3, writer: "r1h2" })).toEqual(new Set(["aab"]));
  expect(patternsOf(policy, { replicas: 2, writer: "r1h2" })).toEqual(new Set(["ab"]));
});

describe.each(["rack-fault-tolerant", "stable"])("%s over data centres", (name) => {
  const hosts = hostsInRacks([9, 3, 3, 3, 3, 3], (rack) => ({
    location: `/d${rack >> 1}/r${rack}`,
  }));

  test("is even over them, and over the racks of each", () => {
    const policy = seeded(name, topologyOf(hosts), { spreadDepth: 1 });
    for (const placement of times(100, (key) => policy.choose({ replicas: 9, key }))) {
      expect(shapeOf(placement.hosts, (host) => host.parent.parent)).toEqual([3, 3, 3]);
      expect(shapeOf(placement.hosts)).toEqual([2, 2, 2, 1, 1, 1]);
    }
    expect(policy.verify(["r0h0", "r1h0", "r2h0"]).reason).toBe(
      "The block is on 2 level-1 domains and needs 3.",
    );
  });

  test("refuses a level below the racks", () => {
    const policy = seeded(name, topologyOf(hosts), { spreadDepth: 3 });
    expect(() => policy.choose({ replicas: 3, key: 0 })).toThrow(/the racks are level 2/);
  });
});

describe("copyset", () => {
  const setsOf = (policy, request) =>
    new Set(
      times(8000, () =>
        names(policy.choose({ replicas: 3, ...request }).hosts)
          .sort()
          .join(),
      ),
    );

  test("uses few sets, and gives a host about as many partners as the scatter width", () => {
    const sets = setsOf(seeded("copyset", racks(times(10, () => 12)), { scatterWidth: 4 }));
    expect(sets.size).toBeLessThanOrEqual(80);
    const members = [...sets].map((set) => set.split(","));
    const partners = times(
      12,
      (host) => new Set(members.filter((set) => set.includes(`r0h${host}`)).flat()).size - 1,
    );
    expect(Math.max(...partners)).toBe(4);
    expect(Math.min(...partners)).toBeGreaterThanOrEqual(3);
  });

  test("has the same sets for any seed and any order of hosts", () => {
    const hosts = hostsInRacks(times(10, () => 12));
    const other = createPolicy("copyset", topologyOf(hosts.toReversed()), {
      random: seededRandom(99),
    });
    expect(setsOf(other)).toEqual(setsOf(seeded("copyset", topologyOf(hosts))));
  });

  test("keeps its sets when hosts come and go", () => {
    const topology = racks(times(10, () => 12));
    const policy = seeded("copyset", topology, { scatterWidth: 4 });
    const before = setsOf(policy);
    topology.remove("r0h0");
    topology.add({ name: "new", location: "/r3" });
    const added = [...setsOf(policy)].filter((set) => !before.has(set));
    expect(added.length).toBeLessThanOrEqual(4);
    expect(added.join()).toContain("new");
  });

  test("restores a block to its own set, and drops the replica outside it", () => {
    const topology = racks(times(10, () => 12));
    const policy = seeded("copyset", topology);
    const sets = setsOf(policy);
    const isSet = (hosts) => sets.has(names(hosts).sort().join());
    for (const { hosts } of times(20, () => policy.choose({ replicas: 3 }))) {
      const { hosts: copy } = policy.choose({ replicas: 3, existing: hosts.slice(1) });
      expect(isSet([...hosts.slice(1), ...copy])).toBe(true);
      const four = [topology.chooseRandom({ exclude: hosts }), ...hosts];
      const surplus = policy.chooseSurplus(four);
      expect(isSet(four.filter((host) => host !== surplus))).toBe(true);
    }
  });
});

describe("storage policies", () => {
  const typesByHost = [["DISK"], ["DISK"], ["SSD"], ["ARCHIVE"]];
  const mixed = racks([4, 4, 4], (_, host) => ({ storageTypes: typesByHost[host] }));
  const typesOf = (topology, request) => {
    const { hosts, storageTypes } = seeded("hdfs", topology).choose({
      replicas: 3,
      storagePolicy: "HOT",
      ...request,
    });
    for (const [at, host] of hosts.entries()) expect(host.storageTypes).toContain(storageTypes[at]);
    return storageTypes.sort().join(" ");
  };

  test.each([
    ["HOT", "DISK DISK DISK", "DISK DISK DISK"],
    ["WARM", "ARCHIVE ARCHIVE DISK", "DISK DISK DISK"],
    ["COLD", "ARCHIVE ARCHIVE ARCHIVE", ""],
    ["ONE_SSD", "DISK DISK SSD", "DISK DISK DISK"],
    ["ALL_SSD", "SSD SSD SSD", "DISK DISK DISK"],
    ["LAZY_PERSIST", "DISK DISK DISK", "DISK DISK DISK"],
  ])("%s gives %s, and on disks alone falls back to '%s'", (storagePolicy, wanted, fallback) => {
    expect(typesOf(mixed, { storagePolicy })).toBe(wanted);
    expect(typesOf(racks([3, 3]), { storagePolicy })).toBe(fallback);
  });

  test("HOT falls back to ARCHIVE only for a copy", () => {
    const topology = racks([1, 2], (rack) => ({ storageTypes: [rack ? "ARCHIVE" : "DISK"] }));
    expect(typesOf(topology, {})).toBe("DISK");
    expect(typesOf(topology, { existing: ["r0h0"] })).toBe("ARCHIVE ARCHIVE");
  });

  test("Hadoop's policies need DISK unless told otherwise, and stable takes any host", () => {
    const placed = (name) => seeded(name, mixed).choose({ replicas: 12, key: 0 }).hosts.length;
    expect([placed("hdfs"), placed("stable")]).toEqual([6, 12]);
  });

  test("ONE_SSD adds no second SSD replica", () => {
    expect(typesOf(mixed, { storagePolicy: "ONE_SSD", existing: ["r0h2"] })).toBe("DISK DISK");
  });
});

test("with usage, the emptier half of the hosts gets Hadoop's 55% of the blocks", () => {
  const usage = (host) => (host.location === "/r0" ? 0.2 : 0.8);
  const share = (options) => {
    const policy = seeded("hdfs", racks([10, 10]), options);
    const chosen = times(20_000, () => policy.choose({ replicas: 1 }).hosts[0].location);
    return tally(chosen).get("/r0") / chosen.length;
  };
  expect(share({ usage })).toBeCloseTo(0.55, 1.6);
  expect(share({ usage, emptierPreference: 1 })).toBeCloseTo(0.75, 1.6);
  expect(share({ usage: (host) => usage(host) / 20 })).toBeCloseTo(0.5, 1.6);
});

test("a greedy choice that blocks the upgrade domains is undone", () => {
  const topology = racks([2, 1], (rack, host) => ({
    upgradeDomain: rack + host === 1 ? "v" : "u",
  }));
  const policy = seeded("hdfs", topology, { upgradeDomains: 2 });
  const { hosts } = policy.choose({ replicas: 2, writer: "r0h1" });
  expect(names(hosts)).toEqual(["r0h0", "r1h0"]);
});

describe("a shortfall names its constraint", () => {
  const explain = (name, topology, request, options) => {
    const { shortfall } = seeded(name, topology, options).choose({
      replicas: 3,
      key: 0,
      ...request,
    });
    return `${shortfall.constraint}: ${shortfall.message}`;
  };

  test("of hosts", () => {
    const odd = (extra) => racks([3], (_, host) => (host === 0 ? extra : {}));
    expect([
      explain("hdfs", racks([2])),
      explain("hdfs", odd({ inService: false })),
      explain("hdfs", odd({}), { exclude: "r0h0" }),
      explain("stable", odd({ weight: 0 })),
      explain("hdfs", odd({ storageTypes: ["SSD"] })),
      explain("hdfs", odd({}), { filter: () => false }),
    ]).toMatchInlineSnapshot(`
      [
        "hosts: Placed 2 of 3 replicas: the topology has only 2 hosts.",
        "in-service: Placed 2 of 3 replicas: every other host is out of service.",
        "excluded: Placed 2 of 3 replicas: every other host in service is excluded.",
        "weight: Placed 2 of 3 replicas: every other usable host has weight 0.",
        "storage-type: Placed 2 of 3 replicas: no other usable host has DISK storage.",
        "filter: Placed 0 of 3 replicas: the filter refuses every other usable host.",
      ]
    `);
  });

  test("of spread", () => {
    expect([
      explain("hdfs", racks([9, 1]), { replicas: 7 }),
      explain("hdfs", racks([9, 1]), { exclude: ["/r1"] }),
      explain("hdfs", withNodeGroups("/r/g/a /r/g/b /s/g/c")),
      explain(
        "hdfs",
        racks([2, 2], () => ({ upgradeDomain: "u" })),
        {},
        { upgradeDomains: 3 },
      ),
    ]).toMatchInlineSnapshot(`
      [
        "rack-cap: Placed 6 of 7 replicas: a rack may hold at most 5, and the racks that hold fewer have no usable host left.",
        "racks: Placed 2 of 3 replicas: they must span 2 racks, and no further one has a usable host.",
        "node-groups: Placed 2 of 3 replicas: they must span 3 node groups, and no further one has a usable host.",
        "upgrade-domains: Placed 1 of 3 replicas: they must span 3 upgrade domains, and no further one has a usable host.",
      ]
    `);
  });
});

describe("verify", () => {
  test("gives every broken requirement, and the replicas that would mend them", () => {
    const policy = createPolicy("hdfs", withNodeGroups("/r/g/a /r/g/b /r/g/c /s/g/d"));
    expect(policy.requirements(3)).toEqual([
      { constraint: "racks", depth: 1, distinct: 2 },
      { constraint: "node-groups", depth: 2, distinct: 3 },
    ]);
    expect(policy.verify(["a", "b", "c"])).toMatchObject({
      satisfied: false,
      reason: "The block is on 1 rack and needs 2. The block is on 1 node group and needs 3.",
      additionalReplicas: 2,
    });
  });

  test("asks for no more racks than are in service", () => {
    const topology = racks([2, 1]);
    const policy = createPolicy("hdfs", topology);
    expect(policy.verify(["r0h0"], { replication: 3 }).satisfied).toBe(false);
    topology.setInService("r1h0", false);
    expect(policy.verify(["r0h0"], { replication: 3 }).satisfied).toBe(true);
  });
});

describe("chooseSurplus", () => {
  const tree = () => fromPaths("/r/a /r/b /r/c /s/d /t/e");
  const surplusOf = (replicas, options, policyOptions, topology = tree()) =>
    createPolicy("hdfs", topology, policyOptions).chooseSurplus([...replicas], options).name;

  test("takes the fullest of those that share a rack", () => {
    const usage = (host) => ({ a: 0.9, b: 0.5, d: 1, e: 1 })[host.name];
    expect(surplusOf("abde", {}, { usage })).toBe("a");
  });

  test("follows a hint unless that breaks the rule", () => {
    expect(surplusOf("abcd", { hint: "a" })).toBe("a");
    expect(surplusOf("abcd", { hint: "d" })).not.toBe("d");
  });

  test("takes a host out of service first", () => {
    const topology = tree();
    topology.setInService("e", false);
    expect(surplusOf("eabd", {}, {}, topology)).toBe("e");
  });
});

test("an unknown policy or a bad option is refused", () => {
  expect(() => createPolicy("toString", racks([1]))).toThrow(withCode("unknown-policy"));
  for (const options of [{ scatterWidth: 0 }, { spreadDepth: 0 }, { emptierPreference: 2 }]) {
    expect(() => createPolicy("hdfs", racks([1]), options)).toThrow(withCode("invalid-option"));
  }
});
