import { sum } from "topo-internal";
import type { Fleet } from "../cluster/fleet";
import type { Block, BlockSink, FileName } from "../listing/block";
import type { BlockName } from "../report";
import type { System } from "../systems/system";
import { Exposure } from "./exposure";
import { Failure } from "./failure";
import { Footprint } from "./footprint";
import { HostCounts } from "./host-counts";
import type { ListingPosition } from "./loss";
import { EXAMPLES } from "./notices";
import { type Shape, Shapes } from "./shapes";

export interface FailureOptions {
  /** Hosts and domains to stop: names, addresses, broker ids or paths. Each must match something. */
  readonly fail?: readonly string[];
  /**
   * List every block that would be lost with `fail`. Only this option uses memory for each block.
   */
  readonly listLost?: boolean;
}

/** Counts everything about the blocks that pass, and keeps none of them. */
export class Tallies implements BlockSink {
  readonly shapes: Shapes;
  readonly exposure: Exposure;
  readonly failure: Failure | undefined;
  readonly singleReplica = { files: 0, blocks: 0, bytes: 0 };
  bytes = 0;
  open = 0;
  corrupt = 0;
  readonly #fleet: Fleet;
  readonly #watcher: BlockSink | undefined;
  readonly #position: ListingPosition;
  readonly #hostCounts = new HostCounts();
  readonly #footprint: Footprint;
  #lastSingleReplicaFile = 0;

  /** `watcher` is shown every file and block too. */
  constructor(
    fleet: Fleet,
    position: ListingPosition,
    { fail = [], listLost = false }: FailureOptions,
    watcher?: BlockSink,
  ) {
    this.#fleet = fleet;
    this.#position = position;
    this.#watcher = watcher;
    this.#footprint = new Footprint(fleet);
    this.shapes = new Shapes(fleet);
    this.exposure = new Exposure(fleet);
    this.failure = fail.length > 0 ? new Failure(fleet, fail, listLost) : undefined;
  }

  begin(system: System["name"]): void {
    this.#fleet.begin(system);
    this.#watcher?.begin?.(system);
  }

  file(name: FileName): void {
    this.#position.enter(name);
    this.#watcher?.file(name);
  }

  block(block: Block): void {
    const footprint = this.#footprint.measure(block);
    this.bytes += block.bytes;
    this.#hostCounts.add(block);
    if (block.open) this.open++;
    else this.#addShape(block, footprint);
    if (block.corrupt) this.corrupt++;
    this.#watcher?.block(block);
    if (footprint.readable < block.needed) return;
    if (block.asksForOneReplica()) this.#addSingleReplica(block);
    this.exposure.add(block, footprint, this.#position);
    this.failure?.add(block, this.#position);
  }

  finish(): void {
    this.#position.finish();
    this.#hostCounts.copyTo(this.#fleet.members);
  }

  /** How many of the finished blocks have a shape that passes a test, and a few of them. */
  count(applies: (shape: Shape) => boolean): { blocks: number; examples: BlockName[] } {
    const tallies = this.shapes.tallies.filter(({ shape }) => applies(shape));
    return {
      blocks: sum(tallies.map(({ blocks }) => blocks)),
      examples: tallies.flatMap(({ examples }) => examples).slice(0, EXAMPLES),
    };
  }

  #addShape(block: Block, footprint: Footprint): void {
    const tally = this.shapes.tallyOf(block, footprint);
    if (tally.blocks++ < EXAMPLES) tally.examples.push(this.#position.nameOf(block));
    tally.replicaBytes += block.replicaBytes();
  }

  #addSingleReplica({ bytes }: Block): void {
    const { singleReplica } = this;
    const { file } = this.#position;
    singleReplica.blocks++;
    singleReplica.bytes += bytes;
    if (this.#lastSingleReplicaFile !== file) singleReplica.files++;
    this.#lastSingleReplicaFile = file;
  }
}
