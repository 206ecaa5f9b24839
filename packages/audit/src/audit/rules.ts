import type { NetworkTopology } from "@topo/core";
import {
  createPolicy,
  type PolicyName,
  type PolicyOptions,
  type Requirement,
} from "@topo/placement";
import { remembered } from "topo-internal";
import { type Census, largest } from "../cluster/census";
import type { Fleet } from "../cluster/fleet";
import type { ListingSummary } from "../listing/block";
import type { Shape } from "./shapes";

export interface RuleOptions {
  /**
   * Judges replicated blocks. Default `hdfs` for HDFS, and otherwise `rack-fault-tolerant`, which
   * always judges erasure-coded groups.
   */
  readonly policy?: PolicyName;
  /** A level that blocks must spread over besides the racks, 1 being the top. */
  readonly spreadDepth?: number;
}

/** The unknowns that a block's health may depend on. */
export type ShapeDoubt =
  | "unplaced-hosts"
  | "unseen-racks"
  | "undependable-hosts"
  | "unverified-replicas"
  | "unknown-replication";

/** The default of `dfs.namenode.upgrade.domain.factor`. */
const UPGRADE_DOMAIN_FACTOR = 3;

/** The policies of @topo/placement, applied to shapes. */
export class Rules {
  /** No block can have more replicas than this. */
  readonly hostCount: number;
  readonly #fleet: Fleet;
  readonly #options: RuleOptions;
  /** What the policy asks for with the fewest racks that there may be, and with the most. */
  readonly #least: (shape: Shape) => readonly Requirement[];
  readonly #most: (shape: Shape) => readonly Requirement[];
  readonly #isOwnPolicy: boolean;
  readonly #hasOwnRacks: boolean;
  readonly #hasUnknownRacks: boolean;
  /** Hadoop 2 lists no replication, so a block may ask for as many copies as it has. */
  readonly #guessesTargets: boolean;

  constructor(
    fleet: Fleet,
    census: Census,
    listings: readonly ListingSummary[],
    options: RuleOptions,
  ) {
    const holders = fleet.members.filter(({ state }) => state !== "unlisted" && state !== "dead");
    this.#fleet = fleet;
    this.#options = options;
    this.#least = this.#requirementsOn(census.fewest);
    this.#most = this.#requirementsOn(census.most);
    this.#isOwnPolicy = options.policy === undefined && options.spreadDepth === undefined;
    this.#hasOwnRacks = holders.every(({ ownLocation, location }) => ownLocation === location);
    this.#hasUnknownRacks = holders.some(({ rack }) => !rack);
    this.#guessesTargets = listings.some(({ hadoop }) => hadoop === 2);
    this.hostCount = Math.max(holders.length, largest(listings, "liveHosts"));
  }

  /** What to give `createPolicy` or `planMoves` for replicated or for erasure-coded blocks. */
  policyFor(striped: boolean): { name: PolicyName; options: PolicyOptions } {
    const { system, upgradeDomains } = this.#fleet;
    const { policy = system.policy, spreadDepth } = this.#options;
    if (striped) return { name: "rack-fault-tolerant", options: { spreadDepth } };
    const factor = upgradeDomains.size > 0 ? UPGRADE_DOMAIN_FACTOR : 0;
    return { name: policy, options: { spreadDepth, upgradeDomains: factor } };
  }

  /** True only if the block breaks the policy wherever the hosts of unknown rack stand. */
  isMisReplicated(shape: Shape): boolean {
    if (shape.missing) return false;
    if (this.#domainsShort(shape) > 0) return true;
    // fsck knows which replicas are corrupt, and whether the NameNode has a stricter policy.
    const fsckKnowsMore = this.#isOwnPolicy && (this.#hasOwnRacks || shape.unverified > 0);
    // But it takes a placeholder for a rack.
    const isGuess = this.#hasUnknownRacks && this.#mayFallShort(shape, 0);
    return shape.flagged && fsckKnowsMore && !isGuess;
  }

  lacksUpgradeDomains(shape: Shape): boolean {
    const wanted = this.#least(shape).find(({ constraint }) => constraint === "upgrade-domains");
    return !shape.missing && shape.upgradeDomains < (wanted?.distinct ?? 0);
  }

  /** Why a block with no fault in its placement is not known to be healthy either. */
  doubtAbout(shape: Shape): ShapeDoubt | undefined {
    const { missing, copies, target, needsRetiring, needsUnverified } = shape;
    const doubt = this.#doubtForPlans(shape);
    if (doubt || missing || copies < target || this.isMisReplicated(shape)) return doubt;
    // fsck adds decommissioning and decommissioned replicas to its total, so it may not warn of a
    // block with one live replica of three.
    if (needsRetiring) return "undependable-hosts";
    if (needsUnverified) return "unverified-replicas";
    return this.#guessesTargets && copies > target ? "unknown-replication" : undefined;
  }

  /** A repair leaves retired replicas to the NameNode, which replaces them by itself. */
  #doubtForPlans(shape: Shape): ShapeDoubt | undefined {
    const { missing, copies, target, silent, unknown, unverified } = shape;
    if (missing || this.isMisReplicated(shape)) return undefined;
    if (this.#mayFallShort(shape, 0))
      return this.#hasUnknownRacks ? "unplaced-hosts" : "unseen-racks";
    const mayBeGone = this.#fleet.system.lagsCatchUp ? 0 : silent;
    const mayLoseCopy = copies >= target && silent > 0;
    if (mayLoseCopy || this.#mayFallShort(shape, mayBeGone)) return "undependable-hosts";
    // Nothing shows whether the NameNode's policy knows of upgrade domains.
    const isOwnRule = this.#isOwnPolicy && this.#fleet.upgradeDomains.size === 0;
    const isJudgedByFsck = isOwnRule && this.#hasOwnRacks && unknown + silent === 0;
    const maySpreadLess = !isJudgedByFsck && this.#mayFallShort(shape, mayBeGone + unverified);
    if (maySpreadLess || shape.mayLackCopies) return "unverified-replicas";
    if (!this.#guessesTargets || copies < target) return undefined;
    const mayAskMore = shape.hasDeadHost || this.#mayFallShort({ ...shape, target: copies }, 0);
    return mayAskMore ? "unknown-replication" : undefined;
  }

  /** What a repair is to make of the block. */
  judge(shape: Shape): "ok" | "unverified" | "mis-replicated" {
    if (this.isMisReplicated(shape)) return "mis-replicated";
    return this.#doubtForPlans(shape) ? "unverified" : "ok";
  }

  copiesShort({ copies, target }: Shape): number {
    if (this.#fleet.system.lagsCatchUp) return 0;
    return Math.max(0, Math.min(target, this.hostCount) - copies);
  }

  /**
   * No repair of the block copies fewer replicas. Each new replica makes up for one that is lacking,
   * and reaches at most one more rack, one more data centre and so on.
   */
  leastMoves(shape: Shape): number {
    if (!this.#fleet.system.isMovable(shape)) return 0;
    return Math.max(this.copiesShort(shape), this.#domainsShort(shape));
  }

  /** At best, each replica of unknown rack is in a domain of its own. */
  #domainsShort(shape: Shape): number {
    const shortfalls = this.#least(shape).map(({ depth, distinct }) =>
      depth === undefined
        ? distinct - shape.upgradeDomains
        : distinct - (shape.spread[depth] ?? 0) - shape.unknown,
    );
    return Math.max(0, ...shortfalls);
  }

  /** At worst, none of them adds a domain, and each of `gone` replicas takes one away. */
  #mayFallShort(shape: Shape, gone: number): boolean {
    return this.#most(shape).some(({ depth, distinct }) => {
      const known = depth === undefined ? shape.upgradeDomains : (shape.spread[depth] ?? 0);
      return Math.max(1, known - gone) < distinct;
    });
  }

  #requirementsOn(tree: NetworkTopology): (shape: Shape) => readonly Requirement[] {
    const [replicated, coded] = [false, true].map((striped) => {
      const { name, options } = this.policyFor(striped);
      return createPolicy(name, tree, options);
    });
    const known = new Map<number, readonly Requirement[]>();
    return ({ striped, target }) =>
      remembered(known, striped ? -target : target, () =>
        (striped ? coded : replicated)!.requirements(target),
      );
  }
}
