import type { Inventory } from "@topo/inventory";
import type { PolicyName } from "@topo/placement";
import type { Cursor } from "../bytes/cursor";
import type { BlockSink } from "./block";
import type { Host, HostIdentity } from "./host";
import type { HostDirectory, ListingSummary } from "./listing";
import type { BlockName, Doubt, Problem, ProblemWith, StopObstacle } from "./problem";
import type { Scope, Words } from "./report";

/** What is known of any cluster besides where its replicas are. Each system adds inputs of its own. */
export interface ClusterOptions {
  /** A table. Its racks replace those that the cluster gives. */
  readonly inventory?: Inventory;
  /** The rack for hosts that have none in any input, such as `/rack1` in a cluster of one rack. */
  readonly default?: string;
  /** The last segment of each location is a node group. Default: as the table was read. */
  readonly nodeGroups?: boolean;
  /** A level that blocks must spread over besides the racks, 1 being the top. */
  readonly spreadDepth?: number;
}

/** Who the hosts of one cluster are, by its inputs. */
export interface Identities {
  /** Sentences that tell the operator how to settle what is unknown. */
  readonly advice: Readonly<
    Record<"racks" | "liveness" | "hostNames", string> &
      Partial<Record<"quorum" | "election" | "unseen", string>>
  >;
  /** Where an input other than the table puts the hosts that it does not know. */
  readonly fallback?: string;
  enterNamespace?(name: string): void;
  /** What the inputs say of a host that a listing names. */
  identify(name: string, listedLocation?: string): HostIdentity;
  /**
   * Called once the listings are read, with their hosts. Gives every host that the inputs know of,
   * and throws if the inputs are those of another cluster. A graver state replaces a listed host's.
   */
  knownHosts(listed: readonly Host[], file: string | undefined): Iterable<HostIdentity>;
}

/** One pass over a cluster's blocks: where they go, and what else is known of the cluster. */
export interface Reading<Inputs = ClusterOptions> {
  readonly hosts: HostDirectory;
  readonly sink: BlockSink;
  readonly inputs: Inputs;
}

/** Takes a listing in runs of whole lines, from the cursor that it was made with. */
export interface ListingReader<Summary = ListingSummary> {
  readLines(): void;
  /** Throws for a listing that is not whole. */
  finish(): Summary[];
}

/** A listing's name, and the listings before it, which it must not overlap. */
export interface ListingPlace<Summary> {
  readonly file: string | undefined;
  readonly earlier: readonly Summary[];
  readonly snapshots?: ListingSummary["snapshots"];
}

/** What a system's tool prints. */
export interface ListingFormat<Inputs = ClusterOptions, Summary = ListingSummary> {
  /** The system's name in a sentence. */
  readonly title: string;
  readonly command: string;
  /** Matches lines that no other tool prints. */
  readonly sureLine: RegExp;
  reader(
    cursor: Cursor,
    reading: Reading<Inputs>,
    place: ListingPlace<Summary>,
  ): ListingReader<Summary>;
}

/** What a scan found, for a system to compare with its own account of itself. */
export interface Findings<Summary = ListingSummary> {
  readonly hosts: readonly Host[];
  readonly listings: readonly Summary[];
  /** Blocks with replicas that are not live, where the listing does not say which. */
  readonly withBadReplicas: number;
  /** The most blocks that the system should call mis-replicated, by its own racks and policy. */
  readonly objections: number;
  /** Each counts some blocks in words, if there are any: see `Rules`. */
  readonly spreadEnough: string | undefined;
  readonly waiting: string | undefined;
  readonly faulty: string | undefined;
}

/** A system's own sentences, for the problems that only its blocks raise. */
export interface SystemWording {
  /** For each doubt: the rest of a sentence that starts with the blocks. */
  readonly doubts?: Partial<Record<Doubt, (hosts: string) => string>>;
  /** For a host that cannot stop: the reason, to follow "It" or "Each", and the remedy. */
  readonly stopObstacles?: Partial<Record<StopObstacle, readonly [string, string]>>;
  /** The code for a failure that one of its quorums cannot spare. */
  readonly quorumCode?: string;
}

/** Where a system's listings fall short of the cluster, as far as that shows. */
export interface ListingChecks<Inputs, Summary> {
  /** What they are known not to show, besides their own doubts. */
  gaps(hosts: readonly Host[], listings: readonly Summary[], inputs: Inputs): Problem[];
  /** Why some of these hosts may hold blocks that they lack. */
  unlisted(hosts: readonly Host[], listings: readonly Summary[]): ProblemWith<"hosts">[];
  /** Says so if they cover only a part of the cluster. */
  scopeWarnings(listings: readonly Summary[]): Problem[];
  warnings(findings: Findings<Summary>): Problem[];
}

/** All that sets one kind of store apart. `PlanningSystem` adds its plans. */
export interface System<Inputs = ClusterOptions, Summary = ListingSummary> {
  readonly name: string;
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
  readonly listing?: ListingFormat<Inputs, Summary>;
  readonly checks?: ListingChecks<Inputs, Summary>;
  readonly wording?: SystemWording;
  identities(inputs: Inputs): Identities;
  /** A block as the system's own tools name it. */
  spell(name: BlockName): string;
  scope(listings: readonly Summary[]): Scope;
}

/** A cluster's blocks and hosts: the text of listings, a program's records, or a client's answers. */
export interface Source<Of extends System = System> {
  readonly system: Of;
  /** Passes on every file and block. A plan may call it twice. */
  read(reading: Reading): Promise<readonly ListingSummary[]>;
  /** Lets go of what it has opened and not read to its end. */
  close?(): Promise<void>;
}
