import { createPolicy, type Policy, type PolicyName } from "@topo/placement";
import type { Cluster } from "../cluster/cluster";
import { largest } from "../cluster/complete";
import type { ListingSummary } from "../listing/block";
import type { Shape } from "./shapes";

export interface RuleOptions {
  /**
   * Judges replicated blocks. Default `hdfs`, or `rack-fault-tolerant` for Kafka or with
   * `spreadDepth`. Erasure-coded groups are always judged by `rack-fault-tolerant`.
   */
  readonly policy?: PolicyName;
  /** The level that blocks must spread over, 1 being the top. Default racks. */
  readonly spreadDepth?: number;
}

/** At least `distinct` domains at a depth. */
export interface Requirement {
  readonly depth: number;
  readonly distinct: number;
}

/** The policies of @topo/placement, applied to shapes. */
export class Rules {
  readonly #replicated: Policy;
  readonly #striped: Policy;
  readonly #requirements = new Map<number, Requirement[]>();
  readonly #isKafka: boolean;
  readonly #isOwnPolicy: boolean;
  readonly #hasOwnRacks: boolean;
  /** No block can have more replicas than this. */
  readonly hostCount: number;

  constructor(cluster: Cluster, listings: readonly ListingSummary[], options: RuleOptions) {
    const { topology, members } = cluster;
    const { policy, spreadDepth } = options;
    const holders = members.filter(({ state }) => state !== "unlisted" && state !== "dead");
    this.#isKafka = listings[0]!.system === "kafka";
    const usual = this.#isKafka || spreadDepth !== undefined ? "rack-fault-tolerant" : "hdfs";
    this.#replicated = createPolicy(policy ?? usual, topology, { spreadDepth });
    this.#striped = createPolicy("rack-fault-tolerant", topology, { spreadDepth });
    this.#isOwnPolicy = policy === undefined && spreadDepth === undefined;
    this.#hasOwnRacks = holders.every(({ ownLocation, location }) => ownLocation === location);
    this.hostCount = Math.max(holders.length, largest(listings, "liveHosts"));
  }

  /** Widest level first. */
  requirements({ striped, target }: Shape): readonly Requirement[] {
    const key = striped ? -target : target;
    let found = this.#requirements.get(key);
    if (!found) {
      found = (striped ? this.#striped : this.#replicated)
        .requirements(target)
        .flatMap(({ depth, distinct }) => (depth === undefined ? [] : { depth, distinct }))
        .sort((a, b) => a.depth - b.depth);
      this.#requirements.set(key, found);
    }
    return found;
  }

  isMisReplicated(shape: Shape): boolean {
    if (shape.missing) return false;
    // fsck knows which replicas are corrupt, and whether the NameNode has a stricter policy.
    const fsckKnowsMore = this.#isOwnPolicy && (this.#hasOwnRacks || shape.unverified);
    return (shape.flagged && fsckKnowsMore) || this.#domainsShort(shape) > 0;
  }

  /** A Kafka replica that lags is still assigned, and catches up by itself. */
  copiesShort({ copies, target }: Shape): number {
    return this.#isKafka ? 0 : Math.max(0, Math.min(target, this.hostCount) - copies);
  }

  /** A lower bound: a new replica adds one copy, and at most one domain at each level. */
  leastMoves(shape: Shape): number {
    // An offline partition can be reassigned, and moves once it has a leader again.
    if (shape.missing && !this.#isKafka) return 0;
    return Math.max(this.copiesShort(shape), this.#domainsShort(shape));
  }

  #domainsShort(shape: Shape): number {
    let most = 0;
    for (const { depth, distinct } of this.requirements(shape)) {
      most = Math.max(most, distinct - (shape.spread[depth] ?? 0));
    }
    return most;
  }
}
