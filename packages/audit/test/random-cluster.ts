// Small random clusters, and a plain account of them to hold the audit against.
import { NetworkTopology, parsePath } from "@topo/core";
import { createPolicy, seededRandom } from "@topo/placement";
import { blockName, CELL } from "./support";

export function dice(seed) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const some = (items, count) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .slice(0, count)
      .map(([, item]) => item);
  return { below, some, one: (items) => items[below(items.length)] };
}

// Depth first, as fsck walks, with directories that resume and names that start alike.
const DIRECTORIES = ["", "/a", "/a/b", "/a/b/c", "/a/b", "/a", "/a/bb", "/a", "/ab", "/c/d", ""];

export function randomCluster(seed, { maxHosts = 10, maxFiles = 8, twins = true } = {}) {
  const { below, some, one } = dice(seed);
  const nodeGroups = below(3) === 0;
  const hosts = Array.from({ length: 2 + below(maxHosts - 1) }, (_, at) => {
    const group = nodeGroups ? `/g${below(2)}` : "";
    return `/d${below(2)}/r${below(2)}${group}/192.0.2.${at + 1}:9866`;
  });
  const topology = new NetworkTopology({ nodeGroups });
  for (const host of hosts) topology.add(parsePath(host));

  function replicated(replication) {
    const count = below(4) === 0 ? below(replication + 2) : replication;
    return { bytes: below(5000), replicas: some(hosts, count).map((host) => ({ host })) };
  }
  function striped([data, parity]) {
    const bytes = 1 + below((data + 1) * CELL);
    const cells = Math.min(data, Math.ceil(bytes / CELL));
    const all = [...Array(data + parity).keys()].filter((part) => part < cells || part >= data);
    const parts = some(all, all.length - (below(3) === 0 ? below(3) : 0));
    if (twins && below(4) === 0) parts.push(one(all));
    const replicas = some(hosts, parts.length).map((host, at) => ({ host, part: parts[at] }));
    return { bytes, replicas };
  }
  const files = Array.from({ length: 1 + below(maxFiles) }, () => below(DIRECTORIES.length))
    .sort((a, b) => a - b)
    .map((directory, at) => {
      const coding =
        below(3) === 0
          ? one([
              [2, 1],
              [3, 2],
              [2, 2],
            ])
          : undefined;
      const replication = 1 + below(4);
      const block = () => (coding ? striped(coding) : replicated(replication));
      const blocks = Array.from({ length: 1 + below(2) }, block);
      return { path: `${DIRECTORIES[directory]}/f${at}`, coding, replication, blocks };
    });
  const status = topology
    .hosts()
    .map(({ name, location }) => ({ address: name, location, state: "live" }));
  return { hosts, topology, files, options: { nodeGroups, status } };
}

const hostsOf = (replicas) => `${replicas.map(({ host }) => host).sort()}`;

export const isIn = (host, path) => `${host}/`.startsWith(`${path}/`);

/** Each block with its file, its name, and what it needs. */
export function blocksOf({ files, topology }) {
  const mayJoin = (taken, host) =>
    !topology.hasNodeGroups || taken.every(({ host: other }) => !isIn(other, host.location));
  const placements = (count, [host, ...rest] = topology.hosts(), taken = []) => {
    if (taken.length === count) return [taken];
    if (!host) return [];
    const joined = mayJoin(taken, host)
      ? placements(count, rest, [...taken, { host: host.path }])
      : [];
    return [...joined, ...placements(count, rest, taken)];
  };
  return files
    .flatMap((file) => file.blocks.map((block) => ({ file, block })))
    .map(({ file, block }, at) => {
      const { coding, replication } = file;
      const needed = coding ? Math.min(coding[0], Math.ceil(block.bytes / CELL)) : 1;
      const target = coding ? needed + coding[1] : replication;
      const policy = createPolicy(coding ? "rack-fault-tolerant" : "hdfs", topology);
      const copies = (replicas = block.replicas) =>
        new Set(replicas.map(({ host, part }) => part ?? host)).size;
      const isPlaced = (replicas = block.replicas) =>
        (hostsOf(replicas) === hostsOf(block.replicas) && isLeftAlone()) || meetsPolicy(replicas);
      // A whole group that is shorter than a stripe need only outlast any rack.
      const isLeftAlone = () =>
        coding !== undefined &&
        needed < coding[0] &&
        copies() === target &&
        topology.racks().filter(({ path }) => block.replicas.some(({ host }) => isIn(host, path)))
          .length >= 2 &&
        (needed === 1 || !overfills(block.replicas));
      const meetsPolicy = (replicas) =>
        policy.verify(
          replicas.map(({ host }) => host),
          { replication: target },
        ).satisfied && !isCrowded(replicas);
      const isCrowded = (replicas) =>
        coding !== undefined &&
        needed > 1 &&
        overfills(replicas) &&
        placements(target).some((spread) => !overfills(spread));
      // One rack's failure would take more parts than the coding can spare.
      const overfills = (replicas) =>
        topology
          .racks()
          .some(
            ({ path }) =>
              copies(replicas) - copies(replicas.filter(({ host }) => !isIn(host, path))) >
              target - needed,
          );
      const survives = (paths, replicas = block.replicas) =>
        copies(replicas.filter(({ host }) => !paths.some((path) => isIn(host, path)))) >= needed;
      return { file, block, name: blockName(file, at + 1), target, copies, isPlaced, survives };
    });
}
