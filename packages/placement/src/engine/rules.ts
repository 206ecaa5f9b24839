import { type Host, type NetworkTopology, TopoError } from "@topo/core";
import { counted, someOf } from "topo-internal";
import { domainAt, upgradeDomainOf } from "../domains";
import { check, MAX_REPLICAS, whole } from "../options";
import type { PolicyOptions, Requirement, Strategy, Verdict } from "../types";
import type { ServingRacks } from "./serving-racks";

/** Every rule for one replica count on one state of the tree. */
export interface Rules {
  readonly replication: number;
  /** The level of the policy's own rule, to which `distinct` and `cap` apply. */
  readonly level: "racks" | "domains";
  readonly depth: number;
  readonly distinct: number;
  readonly cap: number;
  /** Replicas must be shared out as evenly as the hosts allow, at `depth` and each level below. */
  readonly even: boolean;
  /** What `spreadDepth` requires of the other levels. */
  readonly otherLevels: readonly (Requirement & { readonly depth: number })[];
  readonly nodeGroups: boolean;
  readonly upgradeDomains: number;
  /** There are other levels, upgrade domains or unknown racks to mind. */
  readonly hasMore: boolean;
  /** All that `verify` checks, widest level first. */
  readonly requirements: readonly Requirement[];
  readonly serving: ServingRacks<unknown>;
}

/** The level that `spreadDepth` names. Default racks. */
export function spreadDepthOf<Data>(
  { rackDepth, hostCount }: NetworkTopology<Data>,
  { spreadDepth = rackDepth }: PolicyOptions<Data>,
): number {
  if (spreadDepth <= rackDepth || hostCount === 0) return spreadDepth;
  throw new TopoError(
    "invalid-option",
    `Cannot spread over level ${spreadDepth}: the racks are level ${rackDepth}. Choose that or a lower number.`,
  );
}

export function rulesFor<Data>(
  topology: NetworkTopology<Data>,
  strategy: Strategy<Data>,
  options: PolicyOptions<Data>,
  serving: ServingRacks<Data>,
  replication: number,
): Rules {
  check("The number of replicas", replication, whole(0, MAX_REPLICAS));
  const { rackDepth, hasEverBeenMultiRack } = topology;
  const { keyed = false } = strategy;
  const spread = strategy.spread(replication, serving.domainsAt(rackDepth).length);
  const { depth, cap = replication, even = false } = spread;
  const levelAt = (at: number) => (at === rackDepth ? "racks" : "domains");
  const reachable = (wanted: number, at: number, placeholders = false) =>
    hasEverBeenMultiRack
      ? Math.min(wanted, replication, serving.domainsAt(at, { placeholders }).length)
      : 0;

  const wanted = new Map([[depth, spread.distinct]]);
  // `spreadDepth` adds to the policy's own rule, unless the policy has none.
  if (options.spreadDepth !== undefined && spread.distinct > 0) {
    wanted.set(spreadDepthOf(topology, options), replication);
  }
  for (let at = depth + 1; even && at <= rackDepth; at++) {
    // A keyed policy gives each wide domain an equal share of the replicas, even one with few
    // racks. That must never change, so the rule asks only for the racks that such shares always
    // reach.
    const sure = reachable(wanted.get(at - 1)!, at - 1) * serving.fewestChildren(at);
    wanted.set(at, keyed ? sure || 0 : replication);
  }
  const levels = [...wanted]
    .sort(([a], [b]) => a - b)
    .map(
      ([at, count]) =>
        ({ constraint: levelAt(at), depth: at, distinct: reachable(count, at) }) as const,
    );
  const otherLevels = keyed ? [] : levels.filter((level) => level.depth !== depth);
  const nodeGroups = topology.hasNodeGroups && !strategy.ignoresNodeGroups;
  const upgradeDomains = Math.min(options.upgradeDomains ?? 0, replication);
  const all: Requirement[] = [
    ...levels,
    { constraint: "node-groups", depth: topology.depth, distinct: nodeGroups ? replication : 0 },
    { constraint: "upgrade-domains", distinct: upgradeDomains },
  ];
  return {
    replication,
    level: levelAt(depth),
    depth,
    distinct: reachable(wanted.get(depth)!, depth, keyed),
    cap,
    even,
    otherLevels,
    nodeGroups,
    upgradeDomains,
    hasMore: otherLevels.length + upgradeDomains + serving.unknown.size > 0,
    requirements: all.filter((requirement) => requirement.distinct > 0),
    serving,
  };
}

/** What a requirement counts a host under. */
export function unitOf(host: Host<unknown>, { depth }: Requirement): unknown {
  return depth === undefined ? upgradeDomainOf(host) : domainAt(host, depth);
}

/** `2 racks`, `1 node group`, `3 level-1 domains`. */
export function describeCount(count: number, { constraint, depth }: Requirement): string {
  const plural = constraint === "domains" ? `level-${depth} domains` : constraint.replace("-", " ");
  return counted(count, plural.slice(0, -1));
}

/** The domains that the hosts are sure to span. A host of unknown rack may share any other's. */
export function countSpanned(
  hosts: readonly Host<unknown>[],
  requirement: Requirement,
  serving: ServingRacks<unknown>,
): number {
  const isAboutRacks = requirement.constraint === "racks" || requirement.constraint === "domains";
  const units: unknown[] = [];
  for (const host of hosts) {
    if (isAboutRacks && serving.isUnknown(host)) continue;
    const unit = unitOf(host, requirement);
    if (!units.includes(unit)) units.push(unit);
  }
  return units.length;
}

export function judge(hosts: readonly Host<unknown>[], { requirements, serving }: Rules): Verdict {
  const violations: Verdict["violations"] = [];
  for (const requirement of requirements) {
    const found = countSpanned(hosts, requirement, serving) || Math.min(1, hosts.length);
    if (found < requirement.distinct) violations.push({ ...requirement, found });
  }
  if (violations.length === 0) return { satisfied: true, violations, additionalReplicas: 0 };
  const sentences = violations.map(
    (rule) => `The block is on ${describeCount(rule.found, rule)} and needs ${rule.distinct}.`,
  );
  const unknown = hosts.filter((host) => serving.isUnknown(host)).map(({ name }) => name);
  if (unknown.length > 0) sentences.push(`The rack of ${someOf(unknown)} is unknown.`);
  const additionalReplicas = Math.max(...violations.map(({ distinct, found }) => distinct - found));
  return { satisfied: false, reason: sentences.join(" "), violations, additionalReplicas };
}
