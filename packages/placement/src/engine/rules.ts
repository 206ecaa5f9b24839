import type { Host, NetworkTopology } from "@topo/core";
import { domainAt, upgradeDomainOf } from "../domains";
import type { Requirement, Strategy, Verdict } from "../types";

/** Every rule for one replica count on one state of the tree. */
export interface Rules {
  readonly replication: number;
  readonly level: "racks" | "domains";
  readonly depth: number;
  readonly distinct: number;
  readonly cap: number;
  readonly nodeGroups: boolean;
  readonly upgradeDomains: number;
  readonly requirements: readonly Requirement[];
}

function domainsInService(topology: NetworkTopology<unknown>, depth: number): number {
  if (depth === topology.rackDepth) return topology.inServiceRackCount;
  let level = [topology.root];
  while (level[0] && level[0].depth < depth) {
    level = level.flatMap((domain) => [...domain.children.values()]);
  }
  return level.filter((domain) => domain.inServiceCount > 0).length;
}

export function rulesFor<Data>(
  topology: NetworkTopology<Data>,
  strategy: Strategy<Data>,
  replication: number,
  upgradeFactor: number,
): Rules {
  const spread = strategy.spread(replication);
  const { depth, cap = replication } = spread;
  const level = depth === topology.rackDepth ? "racks" : "domains";
  const distinct = topology.hasEverBeenMultiRack
    ? Math.min(spread.distinct, replication, domainsInService(topology, depth))
    : 0;
  const nodeGroups = topology.hasNodeGroups && !strategy.ignoresNodeGroups;
  const upgradeDomains = Math.min(upgradeFactor, replication);
  const all: Requirement[] = [
    { constraint: level, depth, distinct },
    { constraint: "node-groups", depth: topology.depth, distinct: nodeGroups ? replication : 0 },
    { constraint: "upgrade-domains", distinct: upgradeDomains },
  ];
  const requirements = all.filter((requirement) => requirement.distinct > 0);
  return { replication, level, depth, distinct, cap, nodeGroups, upgradeDomains, requirements };
}

/** What a requirement counts a host under. */
export function unitOf(host: Host<unknown>, { depth }: Requirement): unknown {
  return depth === undefined ? upgradeDomainOf(host) : domainAt(host, depth);
}

/** `2 racks`, `1 node group`, `3 level-1 domains`. */
export function describeCount(count: number, { constraint, depth }: Requirement): string {
  const plural = constraint === "domains" ? `level-${depth} domains` : constraint.replace("-", " ");
  return `${count} ${count === 1 ? plural.slice(0, -1) : plural}`;
}

export function judge(hosts: readonly Host<unknown>[], { requirements }: Rules): Verdict {
  const violations: Verdict["violations"] = [];
  for (const requirement of requirements) {
    const found = new Set(hosts.map((host) => unitOf(host, requirement))).size;
    if (found < requirement.distinct) violations.push({ ...requirement, found });
  }
  if (violations.length === 0) return { satisfied: true, violations, additionalReplicas: 0 };
  const sentences = violations.map(
    (rule) => `The block is on ${describeCount(rule.found, rule)} and needs ${rule.distinct}.`,
  );
  const additionalReplicas = Math.max(...violations.map(({ distinct, found }) => distinct - found));
  return { satisfied: false, reason: sentences.join(" "), violations, additionalReplicas };
}
