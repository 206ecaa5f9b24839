import { NetworkTopology } from "@topo/core";
import { expect, test } from "vitest";
import { names, racks, seeded, times, topologyOf, withCode, withNodeGroups } from "./support";

/** What every policy promises. `skip` maps a case that does not apply to the reason. */
export function policyContract(policy, skip = {}) {
  const promise = (name, check) => (name in skip ? undefined : test(name, check));
  const blocks = (topology, request, options) => {
    const chosen = seeded(policy, topology, options);
    return times(50, (key) => chosen.choose({ replicas: 3, key, ...request }));
  };
  const usedBy = (placements) => new Set(placements.flatMap(({ hosts }) => names(hosts)));

  promise("places distinct hosts that it then accepts", () => {
    const topology = racks([5, 4, 3, 1]);
    for (const replicas of [1, 2, 3, 5, 9]) {
      for (const { hosts, shortfall } of blocks(topology, { replicas })) {
        expect(shortfall).toBeUndefined();
        expect(new Set(hosts).size).toBe(replicas);
        expect(seeded(policy, topology).verify(hosts).satisfied).toBe(true);
      }
    }
  });

  promise("repeats itself for one seed", () => {
    const run = () => blocks(racks([5, 5, 5])).map(({ hosts }) => names(hosts));
    expect(run()).toEqual(run());
  });

  promise("takes hosts with awkward names", () => {
    const awkward = ["constructor", "__proto__", "toString", "a b", "2001:db8::1", "ラック"];
    const topology = topologyOf(awkward.map((name) => ({ name, location: `/${name}` })));
    expect(usedBy(blocks(topology))).toEqual(new Set(awkward));
  });

  promise("leaves out hosts that are excluded, filtered or out of service", () => {
    const topology = racks([3, 3, 3, 3, 3]);
    topology.setInService("r1h0", false);
    const request = { exclude: ["r2h0", "/r0", "absent"], filter: ({ name }) => name !== "r3h0" };
    const used = usedBy(blocks(topology, request, { exclude: new Set(["r4h0"]).values() }));
    expect([...used].sort().join(" ")).toBe("r1h1 r1h2 r2h1 r2h2 r3h1 r3h2 r4h1 r4h2");
  });

  promise("finds the last three hosts among thousands", () => {
    const topology = racks([2000, 2000, 2000]);
    const left = ["r0h7", "r1h1999", "r2h0"];
    const request = { replicas: 3, key: 1, filter: ({ name }) => left.includes(name) };
    expect(names(seeded(policy, topology).choose(request).hosts).sort()).toEqual(left);
  });

  promise("adds to existing replicas", () => {
    const topology = racks([3, 3, 3]);
    for (const { hosts } of blocks(topology, { existing: ["r0h0", "/r1/r1h1", "r0h0"] })) {
      expect(hosts).toHaveLength(1);
      const all = ["r0h0", "r1h1", ...names(hosts)];
      expect(new Set(all).size).toBe(3);
      expect(seeded(policy, topology).verify(all).satisfied).toBe(true);
    }
    expect(blocks(topology, { replicas: 1, existing: ["r0h0", "r1h0"] })[0].hosts).toEqual([]);
  });

  promise("takes favoured hosts", () => {
    for (const { hosts } of blocks(racks([9, 9, 9]), { favoured: ["absent", "r2h4", "r1h8"] })) {
      expect(names(hosts)).toEqual(expect.arrayContaining(["r2h4", "r1h8"]));
    }
  });

  promise("keeps replicas out of one node group", () => {
    const topology = withNodeGroups("/r0/g/a /r0/g/b /r0/h/c /r1/g/d /r1/g/e");
    for (const { hosts } of blocks(topology)) {
      expect(hosts.map((host) => host.location).sort()).toEqual(["/r0/g", "/r0/h", "/r1/g"]);
    }
    expect(blocks(topology, { replicas: 4 })[0].shortfall.constraint).toBe("node-groups");
  });

  promise("follows changes to the topology", () => {
    const topology = racks([1, 1, 1]);
    const chosen = seeded(policy, topology);
    const used = () => usedBy(times(60, (key) => chosen.choose({ replicas: 3, key })));
    expect(used()).toEqual(new Set(["r0h0", "r1h0", "r2h0"]));
    topology.remove("r0h0");
    topology.add({ name: "new", location: "/r3" });
    topology.add({ name: "r1h0", location: "/r1", data: "replaced" });
    topology.move("r2h0", "/r4");
    expect(used()).toEqual(new Set(["new", "r1h0", "r2h0"]));
    const { hosts } = chosen.choose({ replicas: 3, key: 0 });
    expect(hosts.every((host) => host === topology.get(host.name))).toBe(true);
    topology.setInService("new", false);
    expect(used()).toEqual(new Set(["r1h0", "r2h0"]));
  });

  promise("says so when there are too few hosts", () => {
    for (const topology of [new NetworkTopology(), racks([2])]) {
      const { hosts, shortfall } = seeded(policy, topology).choose({ replicas: 3, key: 0 });
      expect(hosts).toHaveLength(topology.hostCount);
      expect(shortfall).toMatchObject({ constraint: "hosts", missing: 3 - hosts.length });
    }
  });

  promise("drops a surplus replica without breaking the rule", () => {
    const topology = racks([3, 3, 3]);
    const chosen = seeded(policy, topology);
    const replicas = ["r1h0", "r0h0", "r0h1", "r2h0"];
    const surplus = chosen.chooseSurplus(replicas);
    expect(replicas).toContain(surplus.name);
    expect(chosen.verify(replicas.filter((name) => name !== surplus.name)).satisfied).toBe(true);
    expect(chosen.chooseSurplus(replicas, { replication: 4 })).toBeUndefined();
  });

  promise("refuses mistakes", () => {
    const choose = (request) => () => blocks(racks([3]), request);
    for (const replicas of [-1, 1.5, "3", undefined, 1025]) {
      expect(choose({ replicas })).toThrow(withCode("invalid-option"));
    }
    expect(choose({ writer: "absent" })).toThrow(withCode("unknown-host"));
    expect(choose({ existing: ["absent"] })).toThrow(withCode("unknown-host"));
    expect(choose({ storagePolicy: "constructor" })).toThrow(withCode("unknown-storage-policy"));
  });
}
