import fc from "fast-check";
import { expect } from "vitest";
import { errorOf, paths, tally, treeOf } from "./helpers";

const isWithin = (path, scope) => path === scope || path.startsWith(`${scope}/`);
const pathOf = (host) => `${host.location}/${host.name}`;

/** A list of hosts, with every answer worked out by a scan. */
class Model {
  hosts = [];
  hasEverBeenMultiRack = false;

  constructor(levelsBelowRack) {
    this.rackOf = (host) =>
      pathOf(host)
        .split("/")
        .slice(0, -1 - levelsBelowRack)
        .join("/");
  }

  named = (name) => this.hosts.find((host) => host.name === name);
  racks = (hosts = this.hosts) => new Set(hosts.map(this.rackOf));

  fitsDepth = (location, others) =>
    others.every((host) => host.location.split("/").length === location.split("/").length);

  put(host) {
    this.hosts = [...this.hosts.filter(({ name }) => name !== host.name), host];
    if (this.racks().size > 1) this.hasEverBeenMultiRack = true;
  }

  // Each change gives the code that it is refused with, if any.
  add(host) {
    const present = this.named(host.name);
    if (present && present.location !== host.location) return "duplicate-host";
    if (!this.fitsDepth(host.location, this.hosts)) return "mixed-depth";
    this.put(host);
  }

  move(name, location) {
    const host = this.named(name);
    if (!host) return "unknown-host";
    const others = this.hosts.filter((other) => other !== host);
    if (!this.fitsDepth(location, others)) return "mixed-depth";
    this.put({ ...host, location });
  }

  remove(name) {
    this.hosts = this.hosts.filter((host) => host.name !== name);
  }

  setInService(name, inService) {
    if (!this.named(name)) return "unknown-host";
    this.put({ ...this.named(name), inService });
  }

  select({ scope, exclude, storageType }) {
    return this.hosts
      .filter((host) => isWithin(pathOf(host), scope.replace("~", "")) !== scope.startsWith("~"))
      .filter((host) => !exclude.some((ref) => ref === host.name || isWithin(pathOf(host), ref)))
      .filter((host) => !storageType || host.storageTypes.includes(storageType))
      .map(pathOf)
      .sort();
  }

  /** The inner nodes on the way to a path. */
  ancestors = (path) => [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));

  distance(a, b) {
    const [first, second] = [a, b].map((path) => [...this.ancestors(path), path]);
    const shared = first.filter((node) => second.includes(node)).length;
    return first.length + second.length - 2 * shared;
  }
}

// Few names, some of them prefixes of others or keys of Object.prototype, so that changes collide.
const name = fc.constantFrom("h1", "h10", "h2", "h3", "h4", "h5", "constructor", "__proto__");
const pathWith = (minLength, maxLength) =>
  fc
    .array(fc.constantFrom("/r1", "/r10", "/toString"), { minLength, maxLength })
    .map((segments) => segments.join(""));

function scenario(depth) {
  const location = fc.oneof(
    { weight: 9, arbitrary: pathWith(depth, depth) },
    { weight: 1, arbitrary: pathWith(depth + 1, depth + 1) },
  );
  const hostPath = fc.record({ name, location }).map(pathOf);
  const storageTypes = fc.subarray(["DISK", "SSD"]);
  const add = fc.tuple(
    fc.constant("add"),
    fc.record({ name, location, storageTypes, inService: fc.boolean() }),
  );
  const change = fc.oneof(
    { weight: 3, arbitrary: add },
    fc.tuple(fc.constant("move"), name, location),
    fc.tuple(fc.constant("remove"), name),
    fc.tuple(fc.constant("setInService"), name, fc.boolean()),
  );
  const selection = fc.record({
    scope: fc
      .tuple(fc.constantFrom("", "~"), fc.oneof(pathWith(0, 1), pathWith(0, depth), hostPath))
      .map((parts) => parts.join("")),
    exclude: fc.array(fc.oneof(name, hostPath, pathWith(1, depth)), { maxLength: 4 }),
    storageType: fc.constantFrom(undefined, "SSD", "DISK"),
  });
  return fc.array(fc.record({ change, selection, reader: hostPath }), {
    size: "max",
    maxLength: 40,
  });
}

function observe(topology, selection, reader, draws) {
  const hosts = topology.hosts().toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return {
    hosts: paths(hosts),
    foundByPath: hosts.every((host) => topology.get(host.path) === host),
    hasReader: topology.has(reader),
    domains: paths(topology.domains()).sort(),
    racks: paths(topology.racks()).sort(),
    counts: [topology.hostCount, topology.rackCount, topology.inServiceRackCount],
    hasEverBeenMultiRack: topology.hasEverBeenMultiRack,
    count: topology.countHosts(selection),
    chosen: [...tally(draws, () => topology.chooseRandom(selection)?.path).keys()].sort(),
    distances: hosts.map((host) => topology.distance(hosts[0], host.name)),
    sameRack: hosts.map((host) => topology.isOnSameRack(hosts[0].path, host)),
  };
}

function predict(model, selection, reader) {
  const hosts = model.hosts.toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
  const all = hosts.map(pathOf);
  const selected = model.select(selection);
  const inService = hosts.filter((host) => host.inService);
  return {
    hosts: all,
    foundByPath: true,
    hasReader: all.includes(reader),
    domains: [...new Set(["", ...all.flatMap(model.ancestors)])].sort(),
    racks: [...model.racks()].sort(),
    counts: [all.length, model.racks().size, model.racks(inService).size],
    hasEverBeenMultiRack: model.hasEverBeenMultiRack,
    count: selected.length,
    chosen: selected.length > 0 ? selected : [undefined],
    distances: all.map((path) => model.distance(all[0], path)),
    sameRack: hosts.map((host) => model.rackOf(host) === model.rackOf(hosts[0])),
  };
}

/** Makes random changes to a tree and to the model, and compares every answer after each. */
export function checkAgainstModel(Topology, { depth, levelsBelowRack }) {
  const agrees = (steps) => {
    const topology = treeOf("", Topology);
    const model = new Model(levelsBelowRack);
    for (const { change, selection, reader } of steps) {
      const [method, ...args] = change;
      expect(errorOf(() => topology[method](...args))?.code).toBe(model[method](...args));
      const expected = predict(model, selection, reader);
      expect(observe(topology, selection, reader, 25 * expected.chosen.length)).toEqual(expected);

      const sorted = paths(topology.sortByDistance(reader, expected.hosts));
      const distances = sorted.map((path) => model.distance(reader, path));
      expect(distances).toEqual(distances.toSorted((a, b) => a - b));
      expect(sorted.sort()).toEqual(expected.hosts);
    }
    expect(Topology.fromJSON(JSON.parse(JSON.stringify(topology))).toJSON()).toEqual(
      topology.toJSON(),
    );
  };
  fc.assert(fc.property(scenario(depth), agrees), { seed: depth, numRuns: 150 });
}
