import { type NetworkTopology, TopoError } from "@topo/core";
import { checkFraction, checkWhole } from "./checks";
import { choose } from "./engine/choose";
import { Cluster } from "./engine/cluster";
import { distinctHosts, listOf } from "./engine/host-set";
import { judge } from "./engine/rules";
import { chooseSurplus } from "./engine/surplus";
import { copyset } from "./policies/copyset";
import { hdfs, localRackFirst } from "./policies/hdfs";
import { rackBlind } from "./policies/rack-blind";
import { rackFaultTolerant } from "./policies/rack-fault-tolerant";
import { stable } from "./policies/stable/stable";
import type { Policy, PolicyOptions, StrategyFactory } from "./types";

const STRATEGIES = {
  hdfs,
  "local-rack-first": localRackFirst,
  "rack-fault-tolerant": rackFaultTolerant,
  stable,
  copyset,
  "rack-blind": rackBlind,
};

export type PolicyName = keyof typeof STRATEGIES;

export const POLICY_NAMES = Object.keys(STRATEGIES) as readonly PolicyName[];

function builtIn<Data>(name: PolicyName): StrategyFactory<Data> {
  if (POLICY_NAMES.includes(name)) return STRATEGIES[name];
  throw new TopoError(
    "unknown-policy",
    `Unknown policy ${name}; use one of ${POLICY_NAMES.join(", ")}.`,
  );
}

function checkOptions<Data>(options: PolicyOptions<Data>): void {
  const { upgradeDomains = 0, spreadDepth = 1, scatterWidth = 1, emptierPreference = 0 } = options;
  checkWhole("upgradeDomains", upgradeDomains, 0);
  checkWhole("spreadDepth", spreadDepth, 1);
  checkWhole("scatterWidth", scatterWidth, 1);
  checkFraction("emptierPreference", emptierPreference);
}

/** A built-in policy by name, or your own from a strategy. It follows changes to the topology. */
export function createPolicy<Data>(
  policy: PolicyName | StrategyFactory<Data>,
  topology: NetworkTopology<Data>,
  options: PolicyOptions<Data> = {},
): Policy<Data> {
  checkOptions(options);
  // The exclusions are read again after each change, which an iterator would not survive.
  const settings = { ...options, exclude: options.exclude && [...listOf(options.exclude)] };
  const factory = typeof policy === "function" ? policy : builtIn<Data>(policy);
  const strategy = factory(topology, settings);
  let cluster = new Cluster(topology, strategy, settings);

  function current(): Cluster<Data> {
    if (cluster.revision !== topology.revision) cluster = new Cluster(topology, strategy, settings);
    return cluster;
  }

  return {
    name: strategy.name,
    choose: (request) => choose(current(), request),
    verify(replicas, { replication } = {}) {
      const hosts = distinctHosts(topology, replicas);
      return judge(hosts, current().rules(replication ?? hosts.length));
    },
    chooseSurplus: (replicas, surplusOptions = {}) =>
      chooseSurplus(current(), distinctHosts(topology, replicas), surplusOptions),
    requirements: (replication) => current().rules(replication).requirements,
  };
}
