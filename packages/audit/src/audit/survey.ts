import { Cluster, type ClusterOptions, MAX_LISTED_HOSTS } from "../cluster/cluster";
import { completeCluster } from "../cluster/complete";
import type { Member } from "../cluster/member";
import {
  type Block,
  type BlockSink,
  COPY,
  type FileName,
  type ListingSummary,
  PLACED,
  READABLE,
} from "../listing/block";
import { type Listing, type Progress, readListings } from "../listing/read";
import { RestartPlanner } from "../restart/restart";
import { addExposure } from "./exposure";
import { Failure } from "./failure";
import { ListingPosition } from "./loss";
import { type RuleOptions, Rules } from "./rules";
import { Shapes } from "./shapes";
import { isUsual, UsualBlocks } from "./usual";

export interface AuditOptions extends ClusterOptions, RuleOptions {
  /** Hosts and domains to stop: names, addresses, broker ids or paths. Each must match something. */
  readonly fail?: readonly string[];
  /** Name every block that `fail` would take. This alone takes memory by the block. */
  readonly listLost?: boolean;
  /** Plan restarts as if files that ask for one replica did not exist. */
  readonly ignoreSingleReplica?: boolean;
  /** Called after each chunk. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Counts everything about the blocks that pass, and keeps none of them. */
export class Tallies implements BlockSink {
  readonly shapes: Shapes;
  readonly restart: RestartPlanner;
  readonly failure: Failure | undefined;
  readonly position = new ListingPosition();
  readonly singleReplica = { files: 0, blocks: 0, bytes: 0 };
  bytes = 0;
  open = 0;
  corrupt = 0;
  readonly #cluster: Cluster;
  readonly #usual: UsualBlocks;
  readonly #ignoresSingleReplica: boolean;
  /** Two numbers for each host: its replicas and their bytes. */
  readonly #held = new Float64Array(MAX_LISTED_HOSTS * 2);
  #lastSingleReplicaFile = 0;

  constructor(
    cluster: Cluster,
    { fail = [], listLost = false, ignoreSingleReplica }: AuditOptions,
  ) {
    this.#cluster = cluster;
    this.#ignoresSingleReplica = ignoreSingleReplica === true;
    this.shapes = new Shapes(cluster);
    this.#usual = new UsualBlocks(cluster, this.shapes);
    this.restart = new RestartPlanner(cluster);
    this.failure = fail.length > 0 ? new Failure(cluster, fail, listLost) : undefined;
  }

  file(name: FileName): void {
    this.position.enter(name);
    if (this.failure) this.failure.file(name);
  }

  block(block: Block): void {
    this.bytes += block.bytes;
    this.#addToHosts(block);
    if (!isUsual(block)) {
      this.#addUnusual(block);
      return;
    }
    this.#usual.add(block, this.position);
    this.restart.addUsual(block);
    if (this.failure) this.failure.add(block, this.position);
  }

  #addUnusual(block: Block): void {
    const readable = block.countIn(READABLE);
    const isMissing = readable < block.needed;
    const isSingle = block.asksForOneReplica();
    if (block.open) this.open++;
    else this.shapes.add(block, isMissing);
    if (block.corrupt) this.corrupt++;
    if (isMissing) return;
    if (isSingle) this.#addSingleReplica(block);
    addExposure(this.#cluster, block, readable, this.position);
    if (this.failure) this.failure.add(block, this.position);
    if (!isSingle || !this.#ignoresSingleReplica) this.restart.add(block);
  }

  finish(): void {
    this.position.finish();
    for (const member of this.#cluster.members) {
      member.replicas = this.#held[member.id * 2]!;
      member.bytes = this.#held[member.id * 2 + 1]!;
    }
  }

  #addToHosts(block: Block): void {
    const held = this.#held;
    const bytes = block.replicaBytes();
    for (let index = 0; index < block.count; index++) {
      if ((block.states[index]! & (COPY | PLACED)) === 0) continue;
      const at = block.hosts[index]! * 2;
      held[at]!++;
      held[at + 1]! += bytes;
    }
  }

  #addSingleReplica({ bytes }: Block): void {
    const { singleReplica, position } = this;
    singleReplica.blocks++;
    singleReplica.bytes += bytes;
    if (this.#lastSingleReplicaFile !== position.file) singleReplica.files++;
    this.#lastSingleReplicaFile = position.file;
  }
}

/** One pass over the listings, and all that is known after it. */
export interface Survey {
  readonly cluster: Cluster;
  readonly listings: readonly ListingSummary[];
  readonly tallies: Tallies;
  readonly rules: Rules;
  /** The hosts that can take replicas. */
  readonly targets: readonly Member[];
}

export async function survey(sources: readonly Listing[], options: AuditOptions): Promise<Survey> {
  const cluster = new Cluster(options);
  const tallies = new Tallies(cluster, options);
  const listings = await readListings(sources, cluster, tallies, options.onProgress);
  tallies.finish();
  const targets = completeCluster(cluster, listings);
  return { cluster, listings, tallies, targets, rules: new Rules(cluster, listings, options) };
}
