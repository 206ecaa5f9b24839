import type { NetworkTopology } from "@topo/core";
import {
  createPolicy,
  mostInOneRack,
  type PolicyName,
  type PolicyOptions,
  type Requirement,
} from "@topo/placement";
import { remembered, sum } from "topo-internal";
import { MAX_REPLICAS } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import { isGone } from "../model/host";
import { type ListingSummary, largest } from "../model/listing";
import { type LayoutDoubt, QUORUM } from "../model/problem";
import type { ClusterOptions } from "../model/system";
import type { Crowding, Layout } from "./layouts";
import type { RackCount } from "./rack-count";

export interface RuleOptions extends Pick<ClusterOptions, "spreadDepth"> {
  /**
   * Judges replicated blocks. Default `hdfs` for HDFS, and otherwise `rack-fault-tolerant`, which
   * always judges erasure-coded groups.
   */
  readonly policy?: PolicyName;
}

/** The default of `dfs.namenode.upgrade.domain.factor`. */
const UPGRADE_DOMAIN_FACTOR = 3;

/** Fewer domains than the policy's will do only for a whole block that outlasts any rack. */
function enoughFor({ missing, copies, target, resting, crowding, enoughDomains }: Layout): number {
  return missing || copies < target || resting || crowding?.surplus ? Infinity : enoughDomains;
}

/** The policies of @topo/placement, applied to layouts. */
export class Rules {
  /** No block can have more replicas than this. */
  readonly hostCount: number;
  readonly #cluster: ScannedCluster;
  readonly #options: RuleOptions;
  readonly #racks: RackCount;
  readonly #fits = new Map<number, boolean>();
  /** What the policy asks for with the fewest racks that there may be, and with the most. */
  readonly #least: (layout: Layout) => readonly Requirement[];
  readonly #most: (layout: Layout) => readonly Requirement[];
  readonly #isOwnPolicy: boolean;
  readonly #hasOwnRacks: boolean;
  readonly #hasUnknownRacks: boolean;
  readonly #guessesTargets: boolean;

  constructor(
    cluster: ScannedCluster,
    racks: RackCount,
    listings: readonly ListingSummary[],
    options: RuleOptions,
  ) {
    const holders = cluster.hosts.filter((host) => host.state !== "unlisted" && !isGone(host));
    this.#cluster = cluster;
    this.#options = options;
    this.#racks = racks;
    this.#least = this.#requirementsOn(racks.fewest);
    this.#most = this.#requirementsOn(racks.most);
    this.#isOwnPolicy = options.policy === undefined && options.spreadDepth === undefined;
    this.#hasOwnRacks = holders.every(({ ownLocation, location }) => ownLocation === location);
    this.#hasUnknownRacks = holders.some(({ rack }) => !rack);
    this.#guessesTargets = listings.some(({ guessesReplication }) => guessesReplication);
    this.hostCount = Math.max(holders.length, largest(listings, "liveHosts"));
  }

  /** What to give `createPolicy` or `planMoves` for replicated or for erasure-coded blocks. */
  policyFor(striped: boolean): { name: PolicyName; options: PolicyOptions } {
    const { system, upgradeDomains } = this.#cluster;
    const { policy = system.policy, spreadDepth } = this.#options;
    if (striped) return { name: "rack-fault-tolerant", options: { spreadDepth } };
    const factor = upgradeDomains.size > 0 ? UPGRADE_DOMAIN_FACTOR : 0;
    return { name: policy, options: { spreadDepth, upgradeDomains: factor } };
  }

  /** True only if the block breaks the policy wherever the hosts of unknown rack stand. */
  isMisReplicated(layout: Layout): boolean {
    if (layout.missing) return false;
    if (this.#domainsShort(layout) > 0 || this.isCrowded(layout)) return true;
    // fsck knows which replicas are corrupt, and whether the NameNode has a stricter policy.
    const systemKnowsMore = this.#isOwnPolicy && (this.#hasOwnRacks || layout.unverified > 0);
    // But it takes a placeholder for a rack.
    const isGuess = this.#hasUnknownRacks && this.#mayFallShort(layout, 0);
    return layout.flagged && systemKnowsMore && !isGuess && !this.isSpreadEnough(layout);
  }

  /** The policy asks for more racks, but no repair would give them, and no rack's failure loses it. */
  isSpreadEnough(layout: Layout): boolean {
    const racks = layout.spread[this.#cluster.outline.rackDepth] ?? 0;
    if (racks < enoughFor(layout)) return false;
    return layout.flagged || racks < Math.min(layout.target, this.#racks.fewest.rackCount);
  }

  /** Its fault ends when the hosts in maintenance are back, so the system copies nothing. */
  waitsForMaintenance(layout: Layout): boolean {
    const { resting, missing, spread, upgradeDomains } = layout;
    if (!resting || !(missing || this.isMisReplicated(layout))) return false;
    const back = {
      ...layout,
      spread: spread.map((count, depth) => count + (resting[depth] ?? 0)),
      upgradeDomains: upgradeDomains + resting[0]!,
    };
    return missing || (this.#domainsShort(back) === 0 && !this.isCrowded(layout));
  }

  /** One domain's failure would lose the block or stop its writes, and today's hosts can prevent that. */
  isCrowded(layout: Layout): boolean {
    return this.#surplusOf(layout) > 0;
  }

  /** The same for a rack, but no placement on today's hosts is known to prevent it. */
  isBeyondRepair(layout: Layout): boolean {
    return !layout.missing && Boolean(layout.crowding?.surplus) && !this.#racksFit(layout);
  }

  /** The same for a domain at `spreadDepth`. */
  lacksWideDomains(layout: Layout): boolean {
    const { missing, wideCrowding } = layout;
    return (
      !missing && Boolean(wideCrowding?.surplus) && !this.#wideFit(layout, wideCrowding!.needed!)
    );
  }

  #surplusOf(layout: Layout): number {
    const { missing, crowding, wideCrowding: wide } = layout;
    if (missing) return 0;
    return Math.max(
      crowding?.surplus && this.#racksFit(layout) ? crowding.surplus : 0,
      wide?.surplus && this.#wideFit(layout, wide.needed!) ? wide.surplus : 0,
    );
  }

  #racksFit({ crowding, target }: Layout): boolean {
    const needed = crowding!.needed!;
    const fits = () => mostInOneRack(target, needed, this.#racks.sizes) < Infinity;
    return remembered(this.#fits, target * MAX_REPLICAS + Math.min(needed, target), fits);
  }

  /** The cap on each domain must leave the block all the racks that the policy asks for. */
  #wideFit(layout: Layout, needed: number): boolean {
    const { wide } = this.#racks;
    const most = mostInOneRack(layout.target, needed, wide.map(sum));
    const racks =
      this.#least(layout).find(({ constraint }) => constraint === "racks")?.distinct ?? 0;
    const reach = sum(wide.map(({ length }) => Math.min(length, most)));
    return most < Infinity && reach >= racks;
  }

  /** With an unknown quorum, it takes the lowest that the fullest rack would break. */
  #mayBeCrowded(layout: Layout): boolean {
    const { crowding, wideCrowding: wide, target } = layout;
    const neededIn = ({ fullest, needed = target - fullest + 1 }: Crowding) => needed;
    if (
      wide &&
      neededIn(wide) > 1 &&
      (this.#hasUnknownRacks || this.#wideFit(layout, neededIn(wide)))
    )
      return true;
    if (!crowding) return false;
    const needed = neededIn(crowding);
    const { most, possibleSizes } = this.#racks;
    const hasRacks = most.rackCount * (target - needed) >= target;
    return needed > 1 && hasRacks && mostInOneRack(target, needed, possibleSizes) < Infinity;
  }

  lacksUpgradeDomains(layout: Layout): boolean {
    const wanted = this.#least(layout).find(({ constraint }) => constraint === "upgrade-domains");
    return !layout.missing && layout.upgradeDomains < (wanted?.distinct ?? 0);
  }

  /** Why a block with no fault in its placement is not known to be healthy either. */
  doubtAbout(layout: Layout): LayoutDoubt | undefined {
    const { missing, copies, target, needsRetiring, needsUnverified } = layout;
    const doubt = this.#doubtForPlans(layout);
    if (doubt || missing || copies < target || this.isMisReplicated(layout)) return doubt;
    // fsck adds decommissioning and decommissioned replicas to its total, so it may not warn of a
    // block with one live replica of three.
    if (needsRetiring) return "undependable-hosts";
    if (needsUnverified) return "unverified-replicas";
    return this.#guessesTargets && copies > target ? "unknown-replication" : undefined;
  }

  /** A repair leaves retired replicas to the NameNode, which replaces them by itself. */
  #doubtForPlans(layout: Layout): LayoutDoubt | undefined {
    const { missing, copies, target, silent, unknown, unverified } = layout;
    if (missing || this.isMisReplicated(layout)) return undefined;
    const rackDoubt = this.#hasUnknownRacks ? "unplaced-hosts" : "unseen-racks";
    if (this.#mayFallShort(layout, 0)) return rackDoubt;
    if (this.#mayBeCrowded(layout))
      return (layout.crowding ?? layout.wideCrowding)!.needed ? rackDoubt : QUORUM.unknown;
    const mayBeGone = this.#cluster.system.lagsCatchUp ? 0 : silent;
    const mayLoseCopy = copies >= target && silent > 0;
    if (mayLoseCopy || this.#mayFallShort(layout, mayBeGone)) return "undependable-hosts";
    // Nothing shows whether the NameNode's policy knows of upgrade domains.
    const isOwnRule = this.#isOwnPolicy && this.#cluster.upgradeDomains.size === 0;
    const isJudgedBySystem = isOwnRule && this.#hasOwnRacks && unknown + silent === 0;
    const maySpreadLess = !isJudgedBySystem && this.#mayFallShort(layout, mayBeGone + unverified);
    if (maySpreadLess || layout.mayLackCopies) return "unverified-replicas";
    if (!this.#guessesTargets || copies < target) return undefined;
    const mayAskMore = layout.hasDeadHost || this.#mayFallShort({ ...layout, target: copies }, 0);
    return mayAskMore ? "unknown-replication" : undefined;
  }

  /** What a repair is to make of the block. */
  judge(layout: Layout): "ok" | "unverified" | "mis-replicated" {
    if (this.isMisReplicated(layout)) return "mis-replicated";
    return this.#doubtForPlans(layout) ? "unverified" : "ok";
  }

  copiesShort({ copies, target }: Layout): number {
    if (this.#cluster.system.lagsCatchUp) return 0;
    return Math.max(0, Math.min(target, this.hostCount) - copies);
  }

  /**
   * No repair of the block copies fewer replicas. Each new replica makes up for one that is lacking,
   * and reaches at most one more rack, one more data centre and so on.
   */
  leastMoves(layout: Layout): number {
    if (layout.missing || layout.pinned) return 0;
    const short = this.waitsForMaintenance(layout) ? 0 : this.#domainsShort(layout);
    return Math.max(this.copiesShort(layout), short, this.#surplusOf(layout));
  }

  /** At best, each replica of unknown rack is in a domain of its own. */
  #domainsShort(layout: Layout): number {
    const shortfalls = this.#least(layout).map(({ depth, distinct }) =>
      depth === undefined
        ? distinct - layout.upgradeDomains
        : this.#lackOf(layout, depth, distinct, layout.unknown),
    );
    return Math.max(0, ...shortfalls);
  }

  /** At worst, none of them adds a domain, and each of `gone` replicas takes one away. */
  #mayFallShort(layout: Layout, gone: number): boolean {
    return this.#most(layout).some(({ depth, distinct }) => {
      if (depth === undefined) return Math.max(1, layout.upgradeDomains - gone) < distinct;
      return distinct > 1 && this.#lackOf(layout, depth, distinct, -gone) > 0;
    });
  }

  /** Domains that no repair would add, and that would save nothing, are not lacking. */
  #lackOf(layout: Layout, depth: number, asked: number, more: number): number {
    const heldAt = (level: number) => (layout.spread[level] ?? 0) + more;
    const isEnough = heldAt(Math.min(depth, this.#cluster.outline.rackDepth)) >= enoughFor(layout);
    return isEnough ? 0 : asked - heldAt(depth);
  }

  #requirementsOn(tree: NetworkTopology): (layout: Layout) => readonly Requirement[] {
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
