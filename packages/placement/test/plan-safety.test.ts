// Plans for unwell clusters, judged by a truth that the planner is not told.
import { expect, test } from "vitest";
import { createMender, MEASURES, planMoves } from "../src/index";
import { CASES, dice, distinct, hostsAfter, total, treeOf } from "./plan-support";
import { times } from "./support";

function generate(seed) {
  const { below, chance, oneOf, some } = dice(seed);
  const [hidden, down, tight] = times(3, () => oneOf(0, 0.25));
  const hosts = times(4 + below(9), (at) => ({
    name: `h${at}`,
    trueRack: `r${below(4)}`,
    isHidden: at > 0 && chance(hidden),
    inService: !chance(down),
    room: chance(tight * 2) ? below(200) : undefined,
    upgradeDomain: `u${below(4)}`,
    storageTypes: oneOf(["DISK"], ["DISK"], ["DISK", "SSD"], ["SSD"]),
  })).map((host) => ({ ...host, rack: host.isHidden ? "default-rack" : host.trueRack }));
  const names = hosts.map(({ name }) => name);
  const sets = times(1 + below(25), (at) => {
    const [other, ...held] = some(hosts, 2 + below(4));
    return {
      id: `s${at}`,
      hosts: held.map(({ name }) => name),
      size: below(100),
      group: oneOf("a", "b", undefined),
      fixed: chance(0.1),
      replication: chance(0.3) ? 1 + below(4) : undefined,
      lagging: held.filter((host) => !host.inService || chance(down / 2)).map(({ name }) => name),
      exclude: chance(0.1) ? [other.name] : undefined,
      storageTypes: chance(0.2) ? ["SSD"] : undefined,
    };
  });
  const byName = Object.fromEntries(hosts.map((host) => [host.name, host]));
  const request = {
    sets,
    policy: oneOf("hdfs", "rack-fault-tolerant"),
    upgradeDomains: oneOf(0, 0, 3),
    drain: some(names, oneOf(0, 0, 1, 2)),
    balance: MEASURES.filter(() => chance(0.4)),
    room: ({ name }) => byName[name].room,
  };
  return { hosts, byName, request };
}

function harmsOf({ byName, request }, set, after, plan) {
  const { drain, upgradeDomains } = request;
  const wanted = set.replication ?? set.hosts.length;
  const arrivals = after.filter((name) => !set.hosts.includes(name)).map((name) => byName[name]);
  const left = set.hosts.filter((name) => !after.includes(name));
  const live = (names) => names.filter((name) => !set.lagging.includes(name));
  const span = (names, key) => distinct(names.map((name) => byName[name][key]));
  const fell = (measure, most = wanted) => measure(after) < Math.min(most, measure(set.hosts));
  const isDrained = left.some((name) => drain.includes(name));
  const dropsLagging = wanted < set.hosts.length && left.some((name) => set.lagging.includes(name));
  // Fewer replicas may keep either the racks or the upgrade domains, and the policy asks for those.
  const isForced = isDrained || dropsLagging || (upgradeDomains > 0 && wanted < set.hosts.length);
  const hasUnknown = [...set.hosts, ...after].some((name) => byName[name].isHidden);
  const isLiveUnknown = (name) => byName[name].isHidden && !set.lagging.includes(name);
  const losesDeadUnknown = left.some((name) => byName[name].isHidden && !isLiveUnknown(name));
  const racksFell = fell((names) => span(names, "trueRack"));
  const harms = {
    "repeats a host": distinct(after) < after.length,
    "touches a fixed set": set.fixed && after.join() !== set.hosts.join(),
    "loses replicas": fell((names) => names.length),
    "loses live replicas": fell((names) => live(names).length),
    "loses racks": racksFell && !isForced,
    "loses racks unannounced": racksFell && !losesDeadUnknown && (hasUnknown || !plan.narrowed),
    "loses live racks":
      fell((names) => span(live(names), "trueRack")) &&
      !isDrained &&
      !hasUnknown &&
      !(isForced && upgradeDomains > 0),
    "loses upgrade domains": fell(
      (names) => span(names, "upgradeDomain"),
      Math.min(wanted, upgradeDomains),
    ),
    "copies from nothing": arrivals.length > 0 && live(set.hosts).length === 0,
    "makes a lagging replica leader": after[0] !== set.hosts[0] && set.lagging.includes(after[0]),
    "uses a closed host": arrivals.some(
      ({ name, inService }) => !inService || drain.includes(name) || set.exclude?.includes(name),
    ),
    "uses the wrong storage":
      set.storageTypes && arrivals.some(({ storageTypes }) => !storageTypes.includes("SSD")),
    "is unfinished, yet feasible":
      plan.feasible &&
      (after.some((name) => drain.includes(name)) || (!set.fixed && after.length !== wanted)),
  };
  return Object.keys(harms).filter((harm) => harms[harm]);
}

test("no plan does harm, however the unknown racks lie", () => {
  const codes = new Set();
  let feasible = 0;
  for (let seed = 0; seed < 3 * CASES; seed++) {
    const scenario = generate(seed);
    const { hosts, request } = scenario;
    const plan = planMoves(treeOf(hosts), request);
    const harms = hostsAfter(request.sets, plan).flatMap((after, at) =>
      harmsOf(scenario, request.sets[at], after, plan).map((harm) => `s${at} ${harm}`),
    );
    const arriving = (name) =>
      total(plan.moves.filter(({ to }) => to === name).map((m) => m.bytes));
    const overfull = hosts.filter(({ name, room }) => arriving(name) > room);
    expect([...harms, ...overfull], `seed ${seed}`).toEqual([]);
    expect(plan.lowerBound, `seed ${seed}`).toBeLessThanOrEqual(plan.moves.length);
    expect(plan.lowerBoundBytes, `seed ${seed}`).toBeLessThanOrEqual(plan.bytes);
    for (const { code } of plan.obstacles) codes.add(code);
    feasible += Number(plan.feasible && plan.moves.length > 0);
  }
  expect(feasible).toBeGreaterThan(CASES / 3);
  expect(codes.size).toBe(8);
}, 600_000);

test("a mender that is given the same loads makes the moves of a whole plan", () => {
  for (let seed = 0; seed < CASES / 4; seed++) {
    const { hosts, request } = generate(seed);
    const topology = treeOf(hosts);
    const plan = planMoves(topology, { ...request, balance: [] });
    const load = ({ name }) => {
      const { bytes, replicas } = plan.hosts.find((host) => host.name === name).before;
      return bytes + replicas;
    };
    const { sets, balance: _balance, tolerance: _tolerance, ...options } = request;
    const mender = createMender(topology, { ...options, load });
    expect(sets.flatMap((set) => mender.mend(set).moves)).toEqual(plan.moves);
    const facts = (obstacles) => obstacles.map(({ message, unproven, ...rest }) => rest);
    expect(facts(mender.obstacles())).toEqual(facts(plan.obstacles));
  }
});
