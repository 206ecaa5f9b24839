import type { NetworkTopology } from "@topo/core";
import { choose } from "./engine/choose";
import { PolicyContext } from "./engine/context";
import { distinctHosts, listOf } from "./engine/host-set";
import { checkPolicyOptions, judge } from "./engine/rules";
import { chooseSurplus } from "./engine/surplus";
import { type PolicyName, strategyOf } from "./policies/by-name";
import type { Policy, PolicyOptions, StrategyFactory } from "./types";

/** A built-in policy by name, or your own from a strategy. It follows changes to the topology. */
export function createPolicy<Data>(
  policy: PolicyName | StrategyFactory<Data>,
  topology: NetworkTopology<Data>,
  options: PolicyOptions<Data> = {},
): Policy<Data> {
  checkPolicyOptions(options);
  // The exclusions are read again after each change, which an iterator would not survive.
  const settings = { ...options, exclude: options.exclude && [...listOf(options.exclude)] };
  const strategy = strategyOf(policy)(topology, settings);
  let context = new PolicyContext(topology, strategy, settings);

  function current(): PolicyContext<Data> {
    if (context.revision !== topology.revision) {
      context = new PolicyContext(topology, strategy, settings);
    }
    return context;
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
