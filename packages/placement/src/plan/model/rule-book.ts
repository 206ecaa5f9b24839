import { remembered } from "topo-internal";
import { choose } from "../../engine/choose";
import { PolicyContext } from "../../engine/context";
import { type Rules, rulesFor } from "../../engine/rules";
import { type PolicyName, strategyOf } from "../../policies/by-name";
import { mostInOneRack } from "../../rack-limit";
import type { Fleet } from "./fleet";
import { DomainTally, type SetRules } from "./tally";
import type { PlannerOptions } from "./types";

interface Asked {
  readonly context: PolicyContext<unknown>;
  /** By replica count, then by quorum. */
  readonly byCount: SetRules[][];
}

/** Asks each policy for its rules, once for each replica count. */
export class RuleBook {
  readonly #fleet: Fleet;
  readonly #options: PlannerOptions;
  readonly #policies = new Map<PolicyName | undefined, Asked>();

  constructor(fleet: Fleet, options: PlannerOptions) {
    this.#fleet = fleet;
    this.#options = options;
    // A mistake in the options should show even when there is no set to plan.
    this.of(undefined, options.replication ?? 1);
  }

  of(policy: PolicyName | undefined, replication: number, quorum = 0): SetRules {
    const known = this.#policies.get(policy)?.byCount[replication]?.[quorum];
    if (known) return known;
    const { topology, serving } = this.#fleet;
    const { context, byCount } = this.#ask(policy);
    const asked = rulesFor(topology, context.strategy, this.#options, serving, replication);
    const { rackLevels } = this.#fleet;
    const rules = [rackLevels, this.#options.spreadDepth ?? rackLevels].reduce(
      (rules, depth) => withQuorum(this.#fleet, rules, quorum, depth - 1),
      setRulesOf(this.#fleet, asked),
    );
    byCount[replication] ??= [];
    byCount[replication][quorum] = rules;
    return rules;
  }

  /** The hosts where clients will look for a key. Undefined when the policy does not place by key. */
  homeOf(policy: PolicyName | undefined, replicas: number, key: string | number) {
    const { context } = this.#ask(policy);
    if (!context.strategy.keyed) return undefined;
    return choose(context, { replicas, key }).hosts.map((host) => this.#fleet.numberOf(host.name));
  }

  #ask(policy: PolicyName | undefined): Asked {
    return remembered(this.#policies, policy, () => {
      const { topology, hosts, drained } = this.#fleet;
      const options = { ...this.#options, exclude: hosts.filter((_, host) => drained[host]) };
      const strategy = strategyOf(policy ?? options.policy ?? "hdfs")(topology, options);
      return { context: new PolicyContext(topology, strategy, options), byCount: [] };
    });
  }
}

function setRulesOf(fleet: Fleet, rules: Rules): SetRules {
  const { levels, rackLevels } = fleet;
  const { replication } = rules;
  const required = levels.map(
    ({ depth }) => rules.requirements.find((rule) => rule.depth === depth)?.distinct ?? 0,
  );
  const cap = levels.map(({ depth = 0 }) => {
    if (depth > rackLevels) return rules.nodeGroups ? 1 : Infinity;
    return depth > 0 && depth === rules.depth ? rules.cap : Infinity;
  });
  const isEven = (level: number) => rules.even && level + 1 >= rules.depth && level < rackLevels;
  const hasWideCap = rules.cap < replication && rules.depth < rackLevels;
  const own = {
    replication,
    required,
    cap,
    evenCap: levels.map((_, level) => (isEven(level) ? replication : Infinity)),
    keptLevels: rules.depth > 0 ? rackLevels : 0,
    isMatroid: rules.upgradeDomains === 0 && !hasWideCap,
  };
  return rules.even ? { ...own, evenCap: evenestSpread(fleet, own) } : own;
}

function withQuorum(fleet: Fleet, rules: SetRules, quorum: number, level: number): SetRules {
  if (quorum === 0 || level < 0 || level >= fleet.rackLevels) return rules;
  const sizes = fleet.racks(level).map(({ length }) => length);
  const most = mostInOneRack(rules.replication, quorum, sizes);
  return { ...rules, evenCap: rules.evenCap.with(level, Math.min(most, rules.evenCap[level]!)) };
}

/** The most replicas in one domain of each level, when they are dealt out as evenly as can be. */
function evenestSpread(fleet: Fleet, rules: SetRules): readonly number[] {
  const tally = new DomainTally(fleet);
  const required = fleet.levels.map(({ depth }, level) => (depth ? rules.required[level]! : 0));
  tally.rules = { ...rules, required };
  const none = tally.span();
  const penalty = (host: number) => tally.penalty(host, host, none);
  const open = [...fleet.hosts.keys()].filter(
    (host) => fleet.weight[host] && !fleet.isUnknown(host),
  );
  const dealt: number[] = [];
  while (dealt.length < rules.replication) {
    const best = open.reduce((a, b) => (penalty(a) <= penalty(b) ? a : b), open[0]!);
    // With too few hosts, every host is needed and no spread is more even than another.
    if (best === undefined || penalty(best) === Infinity) return rules.evenCap;
    tally.count(best, false, 1);
    dealt.push(best);
  }
  return rules.evenCap.map((cap, level) =>
    cap === Infinity ? cap : fleet.fullest(dealt, level) || 1,
  );
}
