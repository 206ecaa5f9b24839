import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createPolicy } from "../src/index";
import { stableReference } from "./stable-reference";
import { forAll, hostsInRacks, names, racks, tally, times, topologyOf, withCode } from "./support";

function answers(topology, count, replicas = 3, options = {}) {
  const policy = createPolicy("stable", topology, options);
  return times(count, (key) => names(policy.choose({ replicas, key }).hosts));
}

/** Each host's replicas over its share by weight. */
function loads(topology, count, replicas = 3) {
  const held = tally(answers(topology, count, replicas).flat());
  const total = topology.hosts().reduce((sum, host) => sum + host.weight, 0);
  return topology
    .hosts()
    .map((host) => (held.get(host.name) * total) / (count * replicas * host.weight));
}

const moved = (before, after) =>
  after.flatMap((hosts, key) => hosts.filter((name) => !before[key].includes(name)));

const digest = (lists) =>
  createHash("sha256").update(JSON.stringify(lists)).digest("hex").slice(0, 16);

// Users have data where these say. A failure here is a break of the format: never update them.
describe("golden answers", () => {
  test("for a few keys", () => {
    const policy = createPolicy("stable", racks([4, 4, 4, 4]));
    const keys = [0, "0", "", "users/42", "ключ", "🔑"];
    const lines = keys.map((key) => `${key}: ${names(policy.choose({ replicas: 3, key }).hosts)}`);
    expect(lines).toMatchInlineSnapshot(`
      [
        "0: r2h3,r3h0,r0h0",
        "0: r2h3,r3h0,r0h0",
        ": r0h3,r2h3,r1h3",
        "users/42: r0h0,r1h0,r3h1",
        "ключ: r0h2,r3h1,r2h3",
        "🔑: r1h2,r2h2,r0h0",
      ]
    `);
  });

  test("for thousands of keys on each kind of tree", () => {
    const weighted = (rack, host) => ({ weight: [1, 2.5, 12][(rack + host) % 3] });
    const inCentres = (rack) => ({ location: `/d${rack % 3}/r${rack}` });
    expect({
      even: digest(answers(racks(times(50, () => 20)), 3000)),
      uneven: digest(answers(racks([10, 10, 10, 3]), 3000)),
      oneHugeRack: digest(answers(racks([500, ...times(300, () => 1)]), 3000)),
      weighted: digest(answers(racks([7, 5, 9, 4, 8], weighted), 3000)),
      moreReplicasThanRacks: digest(answers(racks([6, 6, 2]), 1000, 9)),
      centres: digest(
        answers(
          racks(
            times(7, () => 5),
            inCentres,
          ),
          1000,
          5,
          { spreadDepth: 1 },
        ),
      ),
    }).toMatchInlineSnapshot(`
      {
        "centres": "d87cf092732e677d",
        "even": "10d3601bf5014321",
        "moreReplicasThanRacks": "95a961841cc72f5f",
        "oneHugeRack": "8fa3af023c2f84df",
        "uneven": "f0e435960d6b0531",
        "weighted": "fc02378fcd06cbc8",
      }
    `);
  });
});

test("the index gives the answers of the plain definition, in any order of hosts", () => {
  const host = fc.record({
    rack: fc.oneof(fc.constant(0), fc.nat(6)),
    weight: fc.constantFrom(1, 1, 1, 2, 3, 50, 2 ** 30),
    inService: fc.nat(9).map((n) => n < 9),
  });
  const cases = fc.tuple(
    fc.array(host, { minLength: 1, maxLength: 60, size: "max" }),
    fc.integer({ min: 1, max: 7 }),
    fc.string(),
  );
  forAll(cases, 150, ([specs, replicas, prefix]) => {
    const hosts = specs.map((spec, at) => ({
      ...spec,
      name: `h${at}`,
      location: `/r${spec.rack}`,
    }));
    const policy = createPolicy("stable", topologyOf(hosts.toReversed()));
    for (const key of times(4, (n) => prefix + n)) {
      const expected = stableReference(topologyOf(hosts), key, replicas);
      expect(names(policy.choose({ replicas, key }).hosts)).toEqual(names(expected));
    }
  });
});

test("the order of hosts does not matter when upgrade domains call for a search", () => {
  const hosts = hostsInRacks([3, 3, 3], (rack, host) => ({
    upgradeDomain: `u${host % (rack + 1)}`,
  }));
  const run = (order) => answers(topologyOf(order), 200, 3, { upgradeDomains: 3 });
  expect(run(hosts).every((found) => found.length === 3)).toBe(true);
  expect(run(hosts.toReversed())).toEqual(run(hosts));
  expect(digest(run(hosts))).toMatchInlineSnapshot(`"ffa1fe90d0cd6f92"`);
});

test("a host that joins or leaves moves its own replicas and no others", () => {
  const topology = racks(times(10, () => 10));
  const before = answers(topology, 20_000);
  topology.add({ name: "new", location: "/r3" });
  expect(new Set(moved(before, answers(topology, 20_000)))).toEqual(new Set(["new"]));
  topology.remove("new");
  topology.remove("r5h5");
  expect(new Set(moved(answers(topology, 20_000), before))).toEqual(new Set(["r5h5"]));
});

test("an outage moves only its own replicas, on uneven racks too", () => {
  const topology = racks([10, 10, 10, 3]);
  const before = answers(topology, 5000);
  topology.setInService("r3h0", false);
  expect(new Set(moved(answers(topology, 5000), before))).toEqual(new Set(["r3h0"]));
});

test.each([
  ["racks of 10, 10, 10 and 3", racks([10, 10, 10, 3]), 3],
  ["one rack of nearly a third", racks([12, 5, 5, 5, 4, 4, 3]), 3],
  ["weights from 1 to 16", racks([5, 5, 5, 5, 5, 5], (_, host) => ({ weight: 2 ** host })), 3],
  ["six parts on eight racks", racks([6, 6, 6, 6, 6, 5, 3, 2]), 6],
])("every host is within a tenth of its share: %s", (_, topology, replicas) => {
  for (const load of loads(topology, 80_000, replicas))
    expect(Math.abs(load - 1)).toBeLessThan(0.1);
});

test("weights at the ends of the number range still give an answer", () => {
  const weights = [Number.MIN_VALUE, 1e-300, 1, 1e300, Number.MAX_VALUE, Number.MAX_VALUE];
  const topology = racks([1, 1, 1, 1, 2], (rack, host) => ({ weight: weights[rack + host] }));
  for (const replicas of [2, 4, 6])
    expect(answers(topology, 5, replicas).flat()).toHaveLength(5 * replicas);
});

test("a lost replica goes back to its place, and the surplus one is the stranger", () => {
  const topology = racks([5, 5, 5, 5]);
  const policy = createPolicy("stable", topology);
  for (let key = 0; key < 50; key++) {
    const { hosts } = policy.choose({ replicas: 3, key });
    expect(policy.choose({ replicas: 3, key, existing: hosts.slice(1) }).hosts).toEqual([hosts[0]]);
    const stranger = topology.chooseRandom({ exclude: hosts });
    expect(policy.chooseSurplus([stranger, ...hosts], { key })).toBe(stranger);
  }
});

test("a request needs a key", () => {
  expect(() => createPolicy("stable", racks([3])).choose({ replicas: 1 })).toThrow(
    withCode("missing-key"),
  );
});
