import { sum } from "topo-internal";
import { type Fleet, MAX_LISTED_HOSTS } from "../cluster/fleet";
import {
  type Block,
  type BlockSink,
  COPY,
  type FileName,
  PLACED,
  READABLE,
  STORAGE_TYPES,
} from "../listing/block";
import type { BlockName } from "../report";
import type { System } from "../systems/system";
import { Exposure } from "./exposure";
import { Failure } from "./failure";
import { ListingPosition } from "./loss";
import { EXAMPLES } from "./notices";
import { type Shape, Shapes } from "./shapes";

export interface FailureOptions {
  /** Hosts and domains to stop: names, addresses, broker ids or paths. Each must match something. */
  readonly fail?: readonly string[];
  /** Name every block that `fail` would take. This alone takes memory by the block. */
  readonly listLost?: boolean;
}

// Each host has these four numbers side by side, so that a replica touches one line of the cache.
const REPLICAS = 0;
const BYTES = 1;
const LEADERS = 2;
/** Every state that its replicas have, and above those a bit for each of `STORAGE_TYPES`. */
const SEEN = 3;
const FIRST_STORAGE_BIT = 256;
const FIELDS = 4;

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
  readonly #position = new ListingPosition();
  readonly #held = new Float64Array(MAX_LISTED_HOSTS * FIELDS);
  #lastSingleReplicaFile = 0;

  /** `watcher` is shown every file and block too. */
  constructor(fleet: Fleet, { fail = [], listLost = false }: FailureOptions, watcher?: BlockSink) {
    this.#fleet = fleet;
    this.#watcher = watcher;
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
    const readable = block.countIn(READABLE);
    const isMissing = readable < block.needed;
    this.bytes += block.bytes;
    this.#addToHosts(block);
    if (block.open) this.open++;
    else this.#addShape(block, isMissing);
    if (block.corrupt) this.corrupt++;
    this.#watcher?.block(block);
    if (isMissing) return;
    if (block.asksForOneReplica()) this.#addSingleReplica(block);
    this.exposure.add(block, readable, this.#position);
    this.failure?.add(block, this.#position);
  }

  finish(): void {
    this.#position.finish();
    for (const member of this.#fleet.members) {
      const at = member.id * FIELDS;
      member.replicas = this.#held[at + REPLICAS]!;
      member.bytes = this.#held[at + BYTES]!;
      const seen = this.#held[at + SEEN]!;
      member.serves = (seen & READABLE) !== 0;
      member.listedStorage = STORAGE_TYPES.flatMap((type, index) =>
        type && seen & (FIRST_STORAGE_BIT << index) ? type : [],
      );
      member.leaders = this.#held[at + LEADERS]!;
    }
  }

  /** How many of the finished blocks have a shape that passes a test, and a few of them. */
  count(applies: (shape: Shape) => boolean): { blocks: number; examples: BlockName[] } {
    const tallies = this.shapes.tallies.filter(({ shape }) => applies(shape));
    return {
      blocks: sum(tallies.map(({ blocks }) => blocks)),
      examples: tallies.flatMap(({ examples }) => examples).slice(0, EXAMPLES),
    };
  }

  #addShape(block: Block, isMissing: boolean): void {
    const tally = this.shapes.tallyOf(block, isMissing);
    if (tally.blocks++ < EXAMPLES) tally.examples.push(this.#position.nameOf(block));
    tally.replicaBytes += block.replicaBytes();
  }

  #addToHosts(block: Block): void {
    const held = this.#held;
    const bytes = block.replicaBytes();
    for (let index = 0; index < block.count; index++) {
      const state = block.states[index]!;
      const at = block.hosts[index]! * FIELDS;
      held[at + SEEN]! |= state | (FIRST_STORAGE_BIT << block.storage[index]!);
      if ((state & (COPY | PLACED)) === 0) continue;
      held[at + REPLICAS]!++;
      held[at + BYTES]! += bytes;
    }
    if (block.leader >= 0) held[block.leader * FIELDS + LEADERS]!++;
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
