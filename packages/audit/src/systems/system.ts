import type { DataNodeStatus, Inventory } from "@topo/inventory";
import type { PolicyName } from "@topo/placement";
import type { Identity, Member } from "../cluster/member";
import type { Block, ListingSummary } from "../listing/block";
import type { BlockName, Scope, Words } from "../report";

/** What is known of a cluster besides where its replicas are. */
export interface Inputs {
  /** A table. Its racks replace those of the listing and the report. */
  readonly inventory?: Inventory;
  /** From `readHostStatus`: liveness, capacity, and racks for a `-locations` listing. */
  readonly status?: readonly DataNodeStatus[];
  /** Kafka's broker list. Default: `inventory`, if that is one. */
  readonly brokers?: Inventory;
  /** Kafka's `min.insync.replicas`, for the topics whose listing does not state it. */
  readonly minIsr?: number;
}

/** All that sets HDFS, Kafka and a program's own store apart. No other code asks which it has. */
export interface System {
  readonly name: ListingSummary["system"];
  readonly words: Words;
  readonly hasSizes: boolean;
  readonly hasLeaders: boolean;
  /** The policy for replicated blocks, unless the options name another. */
  readonly policy: PolicyName;
  /**
   * A replica that lags, or whose host is down, stays assigned and catches up by itself. It then
   * needs no new copy, and its rack still counts.
   */
  readonly lagsCatchUp: boolean;
  /** The inputs that mean nothing to it. */
  readonly ignores: readonly (keyof Inputs)[];
  /** Sentences that tell the operator how to settle what is unknown. */
  readonly advice: { readonly racks: string; readonly liveness: string };
  /** A Router's listing has come to one of its name services. */
  enterNameService?(name: string): void;
  /** What the inputs say of a host that a listing names. */
  identify(name: string, listedLocation?: string): Identity;
  /**
   * Called once the listings are read, with their hosts. Gives every host that the inputs know of,
   * and throws if the inputs are those of another cluster.
   */
  knownHosts(listed: readonly Member[], file: string | undefined): Iterable<Identity>;
  /** The replicas in sync that a write takes. Undefined when nothing says. */
  writeQuorum(block: Block): number | undefined;
  /** Whether a plan may change the block's replicas. */
  isMovable(block: { readonly missing: boolean; readonly constrained: boolean }): boolean;
  /** A block as the system's own tools name it. */
  spell(name: BlockName): string;
  scope(listings: readonly ListingSummary[]): Scope;
}
