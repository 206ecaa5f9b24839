import { sum } from "topo-internal";
import { textIn } from "../bytes/bytes";
import { type Block, type BlockSink, DEPENDABLE, type FileName } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import { Exceptions } from "../model/except";
import type { HostDraft } from "../model/host";
import { FirstBlocks, type ListingPosition } from "../model/loss";
import { type BlockName, EXAMPLES } from "../model/problem";
import { DirectoryCounts } from "./directory-counts";
import { Exposure } from "./exposure";
import { Failure } from "./failure";
import { Footprint } from "./footprint";
import { HostCounts } from "./host-counts";
import { type Layout, Layouts } from "./layouts";

/** What an audit or a restart is asked, beyond what every scan finds. */
export interface Question {
  /** Topics or paths to leave out. `*` stands for any text, and a path for all below it. */
  readonly except?: readonly string[];
  /** Accept that files that ask for one replica are unavailable while their host is down. */
  readonly ignoreSingleReplica?: boolean;
  /** Hosts and domains to stop: names, addresses, broker ids or paths. Each must match something. */
  readonly fail?: readonly string[];
  /**
   * List every block that would be lost with `fail`. Only this option uses memory for each block.
   */
  readonly listLost?: boolean;
}

/** Counts everything about the blocks that pass, and keeps none of them. */
export class Tallies implements BlockSink {
  readonly layouts: Layouts;
  readonly exposure: Exposure;
  readonly failure: Failure | undefined;
  readonly singleReplica = { files: 0, blocks: 0, bytes: 0 };
  readonly except: Exceptions;
  /** Blocks with fewer replicas in sync than a write takes. */
  readonly belowQuorum = { blocks: 0, examples: [] as BlockName[] };
  readonly directories = new DirectoryCounts(() => [this.belowQuorum, ...this.layouts.tallies]);
  unknownQuorum = 0;
  /** Blocks that are led by another replica than their first, though that one is in sync. */
  offPreferred = 0;
  bytes = 0;
  open = 0;
  corrupt = 0;
  readonly #watcher: BlockSink | undefined;
  readonly #position: ListingPosition;
  readonly #hostCounts = new HostCounts();
  readonly #footprint: Footprint;
  readonly #ignoresSingleReplica: boolean;
  readonly #firstSingleReplicaBlocks = new FirstBlocks();
  isLeftOut = false;

  /** `watcher` is shown every file and block too. */
  constructor(
    cluster: ScannedCluster,
    position: ListingPosition,
    { fail = [], listLost = false, except, ignoreSingleReplica = false }: Question,
    watcher?: BlockSink,
  ) {
    this.#position = position;
    this.#watcher = watcher;
    this.#ignoresSingleReplica = ignoreSingleReplica;
    this.except = new Exceptions(except);
    this.#footprint = new Footprint(cluster);
    this.layouts = new Layouts(cluster);
    this.exposure = new Exposure(cluster);
    this.failure = fail.length > 0 ? new Failure(cluster, fail, listLost) : undefined;
  }

  file(name: FileName, comesAgain = false): void {
    const { except } = this;
    this.isLeftOut =
      except.patterns.length > 0 && except.takes(textIn(name.view, name.start, name.end));
    if (this.isLeftOut) {
      if (!comesAgain) except.files++;
      return;
    }
    this.#position.enter(name);
    this.directories.enter(name);
    this.#watcher?.file(name);
  }

  block(block: Block): void {
    // What a host holds shows that it is up, whatever is left out.
    this.#hostCounts.add(block);
    if (this.isLeftOut) {
      this.except.blocks++;
      return;
    }
    const footprint = this.#footprint.measure(block);
    this.bytes += block.bytes;
    if (block.writeQuorum !== 0) this.#addWrites(block, footprint);
    if (block.open) this.open++;
    else this.#addLayout(block, footprint);
    if (block.corrupt) this.corrupt++;
    this.#watcher?.block(block);
    if (footprint.readable < block.needed) return;
    if (block.asksForOneReplica()) this.#addSingleReplica(block);
    this.exposure.add(block, footprint, this.#position);
    if (this.#ignoresSingleReplica && block.asksForOneReplica()) return;
    this.failure?.add(block, this.#position);
  }

  finish(hosts: readonly HostDraft[]): void {
    this.#position.finish();
    this.directories.leave();
    this.#hostCounts.copyTo(hosts);
  }

  /** How many of the finished blocks have a layout that passes a test, and a few of them. */
  count(applies: (layout: Layout) => boolean): { blocks: number; examples: BlockName[] } {
    const tallies = this.layouts.tallies.filter(({ layout }) => applies(layout));
    return {
      blocks: sum(tallies.map(({ blocks }) => blocks)),
      examples: tallies.flatMap(({ examples }) => examples).slice(0, EXAMPLES),
    };
  }

  countByDirectory(applies: (layout: Layout) => boolean): Record<string, number> {
    return this.directories.of(this.layouts.tallies.filter(({ layout }) => applies(layout)));
  }

  /** A count of writes takes an unknown quorum to be 1, so it is a floor, and a 0 says nothing. */
  unlessGuessed(count: number): number | undefined {
    return count === 0 && this.unknownQuorum > 0 ? undefined : count;
  }

  #addLayout(block: Block, footprint: Footprint): void {
    const tally = this.layouts.tallyOf(block, footprint);
    if (tally.blocks++ < EXAMPLES) tally.examples.push(this.#position.nameOf(block));
    tally.replicaBytes += block.replicaBytes();
  }

  #addWrites(block: Block, { quorum }: Footprint): void {
    const { writeQuorum, leader, hostIds, states } = block;
    if (writeQuorum === undefined) this.unknownQuorum++;
    if (leader >= 0 && leader !== hostIds[0] && states[0]! & DEPENDABLE) this.offPreferred++;
    if (quorum === 0 && this.belowQuorum.blocks++ < EXAMPLES) {
      this.belowQuorum.examples.push(this.#position.nameOf(block));
    }
  }

  #addSingleReplica(block: Block): void {
    const { singleReplica } = this;
    singleReplica.blocks++;
    singleReplica.bytes += block.bytes;
    if (this.#firstSingleReplicaBlocks.isFirst(block, this.#position)) singleReplica.files++;
  }
}
