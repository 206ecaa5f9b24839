// Plans for small clusters, against a search through every plan there is.
import { expect, test } from "vitest";
import { planMoves } from "../src/index";
import { CASES, choicesOf, dice, distinct, hostsAfter, total, treeOf } from "./plan-support";
import { shapeOf, times } from "./support";

function generate(seed) {
  const { below, chance, oneOf, some } = dice(seed);
  const centres = oneOf(1, 1, 2);
  const isWeighted = chance(0.3);
  const hosts = times(3 + below(5), (at) => {
    const centre = `d${below(centres)}`;
    const rack = `${centre}/r${below(centres === 1 ? 4 : 2)}`;
    return { name: `h${at}`, centre, rack, group: below(3), weight: isWeighted ? 1 + below(3) : 1 };
  });
  const names = hosts.map(({ name }) => name);
  const drain = some(names, oneOf(0, 0, 1, 2));
  const holders = some(names, Math.max(2, names.length - below(3)));
  const most = Math.min(4, names.length - drain.length);
  const sets = times(1 + below(4), (at) => ({
    id: `s${at}`,
    hosts: some(holders, 1 + below(4)),
    group: oneOf("a", "b"),
  })).map((set) => ({
    ...set,
    replication: chance(0.3) ? 1 + below(most) : Math.min(most, set.hosts.length),
  }));
  const policy = oneOf("rack-fault-tolerant", "rack-fault-tolerant", "hdfs");
  const spreadDepth = centres > 1 ? oneOf(1, undefined) : undefined;
  return { hosts, nodeGroups: chance(0.15), request: { sets, drain, policy, spreadDepth } };
}

const hadoopCap = (count, racks) =>
  count > 1 && racks > 1 ? Math.min(Math.floor((count - 1) / racks) + 2, count - 1) : count;

/** The cap binds only new replicas, so what such a set may do depends on the order of its moves. */
function startsAboveCap({ hosts, request }, set) {
  const racks = distinct(
    hosts.flatMap(({ name, rack }) => (request.drain.includes(name) ? [] : rack)),
  );
  const [fullest] = shapeOf(
    hosts.filter(({ name }) => set.hosts.includes(name)),
    ({ rack }) => rack,
  );
  return request.policy === "hdfs" && fullest > Math.max(2, hadoopCap(set.replication, racks));
}

/** Every list of hosts that a set may end on, from the written rules alone. */
function endingsOf({ hosts, nodeGroups, request }, set) {
  const { drain, policy, spreadDepth } = request;
  const count = set.replication;
  const staying = hosts.filter(({ name }) => !drain.includes(name));
  const was = hosts.filter(({ name }) => set.hosts.includes(name));
  const span = (some, level) => distinct(some.map((host) => host[level]));
  const fullest = (some, level) => shapeOf(some, (host) => host[level])[0];
  const least = (endings, measure) => {
    const best = Math.min(...endings.map(measure));
    return endings.filter((ending) => measure(ending) === best);
  };
  const racks = span(staying, "rack");
  let endings = choicesOf(staying, count).filter(
    (ending) =>
      (!nodeGroups || distinct(ending.map((host) => host.rack + host.group)) === count) &&
      span(ending, "rack") >= Math.min(count, racks, policy === "hdfs" ? 2 : count) &&
      (!spreadDepth || span(ending, "centre") >= Math.min(count, span(staying, "centre"))),
  );
  if (policy !== "hdfs") {
    if (spreadDepth) endings = least(endings, (ending) => fullest(ending, "centre"));
    endings = least(endings, (ending) => fullest(ending, "rack"));
  } else {
    const cap = hadoopCap(count, racks);
    const isWithinCap = (ending) => (host) =>
      was.includes(host) || ending.filter(({ rack }) => rack === host.rack).length <= cap;
    endings = endings.filter((ending) => ending.every(isWithinCap(ending)));
  }
  return endings.map((ending) => ({
    names: ending.map(({ name }) => name),
    moves: ending.filter((host) => !was.includes(host)).length,
    spans: ["centre", "rack"].map((level) => span(ending, level)),
    spansBefore: ["centre", "rack"].map((level) => Math.min(count, span(was, level))),
  }));
}

const endingNamed = (endings, names) =>
  endings.find((ending) => ending.names.join() === [...names].sort().join());

/** The least cost of each load that some choice of one option for each set gives. */
function cheapestByLoad(names, optionsOfSets) {
  let states = new Map([["", { load: names.map(() => 0), cost: 0 }]]);
  for (const options of optionsOfSets) {
    const next = new Map();
    for (const state of states.values()) {
      for (const option of options) {
        const load = state.load.map((held, at) => held + Number(option.names.includes(names[at])));
        const cost = state.cost + option.moves;
        if (!(next.get(load.join())?.cost <= cost)) next.set(load.join(), { load, cost });
      }
    }
    states = next;
  }
  return [...states.values()];
}

/** The evenest mix of the loads that can be reached, by Frank and Wolfe's method with away steps. */
function evenestMix(loads, weights) {
  const mix = new Map([[loads[0], 1]]);
  const point = [...loads[0]];
  const slope = (load) => load.reduce((sum, held, at) => sum + (held * point[at]) / weights[at], 0);
  for (let step = 0; step < 5000; step++) {
    const slopes = loads.map(slope);
    const toward = loads[slopes.indexOf(Math.min(...slopes))];
    const away = [...mix.keys()].reduce((a, b) => (slope(a) >= slope(b) ? a : b));
    const gap = slope(away) - slope(toward);
    if (gap < 1e-10) break;
    const direction = toward.map((held, at) => held - away[at]);
    const curve = total(direction.map((change, at) => change ** 2 / weights[at]));
    const length = Math.min(mix.get(away), gap / curve);
    for (const [at, change] of direction.entries()) point[at] += length * change;
    mix.set(toward, (mix.get(toward) ?? 0) + length);
    if (length === mix.get(away)) mix.delete(away);
    else mix.set(away, mix.get(away) - length);
  }
  return point;
}

const isNear = (load, shares) => load.every((held, at) => Math.abs(held - shares[at]) < 1 - 1e-6);

test("each set is mended in the fewest moves, or no way to mend it exists", () => {
  let moved = 0;
  for (let seed = 0; seed < CASES; seed++) {
    const scenario = generate(seed);
    const { hosts, nodeGroups, request } = scenario;
    const plan = planMoves(treeOf(hosts, nodeGroups), request);
    const endings = request.sets.map((set) => endingsOf(scenario, set));
    const isPossible = endings.every(({ length }) => length > 0);
    expect(plan.feasible, `seed ${seed}`).toBe(isPossible);
    if (!isPossible) continue;
    const fewest = total(endings.map((all) => Math.min(...all.map(({ moves }) => moves))));
    expect(plan.moves.length, `seed ${seed}`).toBe(fewest);
    expect(plan.lowerBound, `seed ${seed}`).toBeLessThanOrEqual(fewest);
    for (const [set, names] of hostsAfter(request.sets, plan).entries()) {
      const { spans, spansBefore, moves } = endingNamed(endings[set], names) ?? {};
      expect(spans, `seed ${seed}`).toBeDefined();
      const keepsRacks = (ending) => ending.moves <= moves && ending.spans[1] >= spansBefore[1];
      if (endings[set].some(keepsRacks)) {
        expect(spans[1], `seed ${seed}`).toBeGreaterThanOrEqual(spansBefore[1]);
      }
    }
    moved += fewest;
  }
  expect(moved).toBeGreaterThan(CASES);
}, 600_000);

test("replicas are balanced in the fewest moves, and the bound says so", () => {
  let proved = 0;
  for (let seed = 0; seed < CASES; seed++) {
    const scenario = generate(seed);
    const { hosts, nodeGroups, request } = scenario;
    const topology = treeOf(hosts, nodeGroups);
    const mended = planMoves(topology, request);
    if (!mended.feasible || request.sets.some((set) => startsAboveCap(scenario, set))) continue;
    const staying = hosts.filter(({ name }) => !request.drain.includes(name));
    // No set may end on fewer racks or data centres than it had, unless the drain forces that.
    const options = hostsAfter(request.sets, mended).map((names, set) => {
      const endings = endingsOf(scenario, request.sets[set]);
      const { spans, spansBefore } = endingNamed(endings, names);
      const floors = spans.map((span, level) => Math.min(span, spansBefore[level]));
      return endings.filter((ending) => ending.spans.every((span, at) => span >= floors[at]));
    });
    const states = cheapestByLoad(
      staying.map(({ name }) => name),
      options,
    );
    const shares = evenestMix(
      states.map(({ load }) => load),
      staying.map(({ weight }) => weight),
    );
    const fewest = Math.min(...states.filter((s) => isNear(s.load, shares)).map((s) => s.cost));
    const plan = planMoves(topology, { ...request, balance: ["replicas"] });
    const after = hostsAfter(request.sets, plan);
    const load = staying.map(({ name }) => after.filter((names) => names.includes(name)).length);
    const isAllowed = after.every((names, set) => endingNamed(options[set], names));
    expect([plan.feasible, isAllowed, isNear(load, shares)], `seed ${seed}`).toEqual([
      true,
      true,
      true,
    ]);
    expect(plan.lowerBound, `seed ${seed}`).toBeLessThanOrEqual(fewest);
    expect(plan.moves.length, `seed ${seed}`).toBe(fewest);
    proved += Number(plan.lowerBound === fewest);
  }
  expect(proved).toBeGreaterThan(CASES * 0.8);
}, 600_000);

test("leaders are as even as reordering allows, with the fewest changes", () => {
  for (let seed = 0; seed < CASES; seed++) {
    const { below, some } = dice(seed);
    const hosts = times(2 + below(4), (at) => ({ name: `h${at}`, rack: `r${at}` }));
    const names = hosts.map(({ name }) => name);
    const sets = times(1 + below(9), (at) => ({ id: `s${at}`, hosts: some(names, 1 + below(3)) }));
    for (const set of sets) if (below(2)) set.hosts.sort();
    const plan = planMoves(treeOf(hosts), { sets, balance: ["leaders"] });
    const states = cheapestByLoad(
      names,
      sets.map((set) => set.hosts.map((name, at) => ({ names: [name], moves: Math.sign(at) }))),
    );
    const unevenness = (load) => total(load.map((held) => held ** 2));
    const evenest = Math.min(...states.map(({ load }) => unevenness(load)));
    const best = states.filter(({ load }) => unevenness(load) === evenest);
    const led = names.map((name) => plan.hosts.find((host) => host.name === name).after.leaders);
    expect([plan.moves, unevenness(led)], `seed ${seed}`).toEqual([[], evenest]);
    if (Math.max(...led) - Math.min(...led) > 1) continue;
    expect(plan.changes.length, `seed ${seed}`).toBe(Math.min(...best.map(({ cost }) => cost)));
  }
}, 600_000);
