import type { Domain, Host, NetworkTopology } from "@topo/core";
import { holds } from "topo-internal";
import { inHashOrder } from "../hash";
import type { Draft, PolicyOptions, Strategy } from "../types";
import { twoRacks } from "./hdfs";
import { addNearWriter } from "./writer";

const SCATTER_WIDTH = 10;

/** The members, then the substitutes used for unusable ones. Reusing those keeps the sets few. */
type Copyset<Data> = Host<Data>[];

/** One division of the hosts into copysets, by host name. A large `Map` is slower to search. */
type Permutation<Data> = Record<string, Copyset<Data> | undefined>;

/** The hosts in an order fixed by their paths and a seed, with those of each inner node together. */
function shuffledByDomain<Data>(domain: Domain<Data>, seed: number): Host<Data>[] {
  if (domain.children.size === 0) return inHashOrder(domain.members, seed);
  const children = inHashOrder([...domain.children.values()], seed);
  return children.flatMap((child) => shuffledByDomain(child, seed));
}

/**
 * Assigns the hosts that have no copyset yet round-robin, so a rack's hosts go to different sets.
 */
function deal<Data>(permutation: Permutation<Data>, hosts: Host<Data>[], size: number): void {
  const newcomers = hosts.filter((host) => !permutation[host.name]);
  const count = Math.ceil(newcomers.length / size);
  for (let first = 0; first < count; first++) {
    // An array grown by `push` has spare room, and then fewer sets fit in the processor's cache.
    const length = Math.ceil((newcomers.length - first) / count);
    const set = Array.from({ length }, (_, at) => newcomers[first + at * count]!);
    for (const host of set) permutation[host.name] = set;
  }
}

/**
 * Copyset replication (Cidon et al., 2013): each host is in a few fixed sets, and a block is placed
 * on one whole set. Each extra set raises the chance of loss, so the sets are computed from the
 * hosts' paths, not at random, and are kept when the topology changes.
 */
export function copyset<Data>(
  topology: NetworkTopology<Data>,
  { scatterWidth = SCATTER_WIDTH, random = Math.random }: PolicyOptions<Data>,
): Strategy<Data> {
  const permutationsBySize: Permutation<Data>[][] = [];

  function permutationsFor(size: number): Permutation<Data>[] {
    const length = Math.ceil(Math.min(scatterWidth, topology.hostCount) / Math.max(1, size - 1));
    permutationsBySize[size] ??= [];
    const permutations = permutationsBySize[size];
    while (permutations.length < length) permutations.push(Object.create(null));
    return permutations;
  }

  function setOf(host: Host<Data>, permutation: Permutation<Data>, seed: number, size: number) {
    const set = permutation[host.name];
    if (set) return set;
    deal(permutation, shuffledByDomain(topology.root, seed), size);
    return permutation[host.name]!;
  }

  /** A random one of a host's sets among those that score highest; `size` is a full score. */
  function bestSet(host: Host<Data>, size: number, score: (member: Host<Data>) => number) {
    const permutations = permutationsFor(size);
    const start = Math.floor(random() * permutations.length);
    let best: Copyset<Data> | undefined;
    let bestTotal = -1;
    for (let turn = 0; turn < permutations.length && bestTotal < size; turn++) {
      const index = (start + turn) % permutations.length;
      const set = setOf(host, permutations[index]!, index, size);
      let total = 0;
      for (let at = 0; at < size && at < set.length; at++) total += score(set[at]!);
      if (total <= bestTotal) continue;
      best = set;
      bestTotal = total;
    }
    return best ?? [];
  }

  // A set keeps its original `Host` objects, but a host may have been replaced or removed since.
  const live = (member: Host<Data>) => topology.get(member) ?? topology.get(member.name);

  function fillFromSet(draft: Draft<Data>): void {
    const { hosts } = draft;
    const size = hosts.length + draft.missing;
    // Members that hold a replica count most, so that a copy goes back to the block's own set.
    const set = bestSet(hosts[0]!, size, (member) => {
      const host = live(member);
      if (host && holds(hosts, host)) return 1;
      return host && draft.admits(host) ? 1 - (hosts.length - 1) / size : 0;
    });
    for (let at = 0; at < set.length && draft.missing > 0; at++) {
      if (set[at] !== hosts[0]) draft.add(live(set[at]!));
    }
    while (draft.missing > 0 && draft.add(draft.pick())) set.push(hosts.at(-1)!);
  }

  return {
    name: "copyset",
    spread: (replication, racks) => twoRacks(topology, replication, racks),
    fill(draft) {
      if (draft.hosts.length === 0) addNearWriter(draft, topology.rackDepth);
      if (draft.hosts.length > 0 && draft.missing > 0) fillFromSet(draft);
    },
    home(replicas, size) {
      const held = (member: Host<Data>) => Number(replicas.includes(member));
      const heldIn = (set: Copyset<Data>) => set.slice(0, size).filter(held);
      const homes = size < 2 ? [] : replicas.map((host) => heldIn(bestSet(host, size, held)));
      return homes.reduce((a, b) => (b.length > a.length ? b : a), []);
    },
  };
}
