import { NetworkTopology } from "@topo/core";
import { NetworkTopologyWithNodeGroup } from "@topo/nodegroup";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createPolicy, POLICY_NAMES, seededRandom } from "../src/index";
import { forAll, shapeOf, subsetsOf, topologyOf } from "./support";

const rarely = fc.nat(7).map((n) => n === 7);

const scenarios = fc.record({
  hosts: fc.array(
    fc.record({
      centre: fc.nat(1),
      rack: fc.nat(1),
      group: fc.nat(2),
      upgradeDomain: fc.constantFrom("u", "v", "w", "u", undefined),
      storageTypes: fc.constantFrom(["DISK"], ["DISK"], ["SSD"], ["SSD", "DISK"], ["ARCHIVE"]),
      isRetired: rarely,
      isExcluded: rarely,
      isBusy: rarely,
      isExisting: rarely,
      isFavoured: rarely,
    }),
    { minLength: 1, maxLength: 8, size: "max" },
  ),
  replicas: fc.integer({ min: 1, max: 6 }),
  nodeGroups: fc.boolean(),
  upgradeDomains: fc.constantFrom(0, 2, 3, 3),
  spreadDepth: fc.constantFrom(undefined, 2, 1),
  storagePolicy: fc.constantFrom("HOT", "ONE_SSD", "ALL_SSD", "WARM"),
  seed: fc.nat(),
});

const rackOf = (host) => `${host.centre}/${host.rack}`;
const countOf = (hosts, keyOf) => new Set(hosts.map(keyOf)).size;

/** Whether these new hosts complete a valid placement, from the written rules alone. */
function isValid(policy, scenario, added) {
  const { hosts, replicas, nodeGroups, upgradeDomains, spreadDepth, storagePolicy } = scenario;
  const existing = hosts.filter((host) => host.isExisting);
  const all = [...existing, ...added];
  const types = {
    HOT: existing.length > 0 ? ["DISK", "ARCHIVE"] : ["DISK"],
    WARM: ["DISK", "ARCHIVE"],
  }[storagePolicy] ?? ["DISK", "SSD"];
  const isFit = (host) =>
    !(host.isRetired || host.isExcluded || host.isBusy || host.isExisting) &&
    host.storageTypes.some((type) => types.includes(type));
  // Where the existing replicas put a number out of reach, each new one has to help.
  const spans = (keyOf, wanted) =>
    countOf(all, keyOf) >= Math.min(wanted, countOf(existing, keyOf) + added.length);
  if (!added.every(isFit)) return false;
  if (!spans((host) => host.upgradeDomain ?? host, Math.min(upgradeDomains, replicas)))
    return false;
  if (policy === "rack-blind") return true;
  if (nodeGroups && !spans((host) => `${rackOf(host)}/${host.group}`, replicas)) return false;

  const serving = hosts.filter((host) => !host.isRetired);
  const spansAll = (keyOf) => spans(keyOf, Math.min(replicas, countOf(serving, keyOf)));
  const widest = spreadDepth === 1 ? (host) => host.centre : rackOf;
  if (policy === "stable") return spansAll(widest);
  if (policy === "rack-fault-tolerant") return spansAll(widest) && spansAll(rackOf);
  if (spreadDepth !== undefined && !spansAll(widest)) return false;
  const rackCount = countOf(serving, rackOf);
  const total = Math.min(replicas, hosts.length);
  let cap = Math.floor((total - 1) / rackCount) + 2;
  if (cap === total) cap--;
  if (rackCount <= 1 || total <= 1) cap = Infinity;
  const fitsCap = (host) => all.filter((other) => rackOf(other) === rackOf(host)).length <= cap;
  return spans(rackOf, Math.min(2, replicas, rackCount)) && added.every(fitsCap);
}

function place(name, { hosts, nodeGroups, replicas, storagePolicy, seed, ...options }) {
  const inits = hosts.map((host, index) => ({
    ...host,
    name: `h${index}`,
    location: `/${rackOf(host)}${nodeGroups ? `/${host.group}` : ""}`,
    inService: !host.isRetired,
    data: host,
  }));
  const topology = topologyOf(inits, nodeGroups ? NetworkTopologyWithNodeGroup : NetworkTopology);
  const those = (flag) => inits.filter((host) => host[flag]);
  const policy = createPolicy(name, topology, { ...options, random: seededRandom(seed) });
  const placement = policy.choose({
    replicas,
    storagePolicy,
    key: seed,
    writer: "h0",
    existing: those("isExisting"),
    exclude: those("isExcluded"),
    favoured: those("isFavoured"),
    filter: (host) => !host.data.isBusy,
  });
  return { policy, ...placement };
}

test.each(POLICY_NAMES)("%s finds a valid placement whenever brute force does", (name) => {
  const outcomes = new Set();
  forAll(scenarios, 2500, (scenario) => {
    const wanted = Math.max(
      0,
      scenario.replicas - scenario.hosts.filter((h) => h.isExisting).length,
    );
    const exists = subsetsOf(scenario.hosts).some(
      (subset) => subset.length === wanted && isValid(name, scenario, subset),
    );
    const { policy, hosts, shortfall } = place(name, scenario);
    outcomes.add(shortfall?.constraint);
    expect(shortfall === undefined).toBe(exists);
    expect(new Set(hosts).size + (shortfall?.missing ?? 0)).toBe(wanted);
    if (!exists) return;
    const added = hosts.map((host) => host.data);
    expect(isValid(name, scenario, added)).toBe(true);
    if (wanted < scenario.replicas) return;
    // A key keeps its hosts even where the request leaves a data centre too few racks.
    const excused = name === "stable" && scenario.spreadDepth === 1 ? "racks" : undefined;
    const { violations } = policy.verify(hosts);
    expect(violations.filter(({ constraint }) => constraint !== excused)).toEqual([]);
  });
  expect([...outcomes]).toEqual(expect.arrayContaining([undefined, "filter", "upgrade-domains"]));
});

test.each(["rack-fault-tolerant", "stable"])("%s is as even as any choice of hosts", (name) => {
  const cases = fc.tuple(fc.array(fc.nat(3), { minLength: 1, maxLength: 9 }), fc.nat(8), fc.nat());
  forAll(cases, 400, ([rackNumbers, fewer, key]) => {
    const topology = topologyOf(
      rackNumbers.map((n, at) => ({ name: `h${at}`, location: `/${n}` })),
    );
    const replicas = Math.max(1, topology.hostCount - fewer);
    const evenest = subsetsOf(topology.hosts())
      .filter((subset) => subset.length === replicas)
      .map((subset) => shapeOf(subset).join(""))
      .sort()[0];
    const policy = createPolicy(name, topology, { random: seededRandom(key) });
    expect(shapeOf(policy.choose({ replicas, key }).hosts).join("")).toBe(evenest);
  });
});
