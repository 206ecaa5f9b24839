import { remembered } from "topo-internal";
import type { Fleet } from "../cluster/fleet";
import { inTreeOrder, namesOf } from "../cluster/member";
import { Selection } from "../cluster/selection";
import { type Block, DEPENDABLE, READABLE, STORAGE_TYPES } from "../listing/block";
import type { BlockName, FailureReport, Notice } from "../report";
import { type ListingPosition, LossTally } from "./loss";
import { type Doubt, doubtNotice, EXAMPLES } from "./notices";

const STAYS = 0;
/** Its rack is unknown, so it may stand in a domain that stops. */
const MAY_STOP = 1;
const STOPS = 2;

interface Tally {
  blocks: number;
  readonly examples: BlockName[];
  readonly hosts: Set<number>;
}

/** Works out what stopping a set of hosts and domains would lose. */
export class Failure {
  readonly #fleet: Fleet;
  readonly #selection: Selection;
  readonly #loss = new LossTally();
  readonly #doubts = new Map<Doubt, Tally>();
  readonly #lost: BlockName[] = [];
  readonly #listsLost: boolean;
  /** By host. */
  readonly #fates: number[] = [];
  readonly #mayStay = (host: number) => this.#fates[host] !== STOPS;
  readonly #surelyStays = (host: number) => this.#fates[host] === STAYS;

  constructor(fleet: Fleet, names: readonly string[], listLost: boolean) {
    this.#fleet = fleet;
    this.#selection = new Selection(fleet, names);
    this.#listsLost = listLost;
  }

  /** Takes a block that can be read now. */
  add(block: Block, position: ListingPosition): void {
    const worst = this.#worstFate(block);
    // A block that this failure does not affect is no reason to refuse it, even if it is unhealthy.
    if (worst === STAYS) return;
    if (block.countOn(READABLE, this.#mayStay) < block.needed) {
      this.#loss.add(block, position);
      if (this.#listsLost || this.#lost.length < EXAMPLES) this.#lost.push(position.nameOf(block));
      return;
    }
    if (!this.#doubtAbout(block, this.#surelyStays)) return;
    const doubt = worst === STOPS ? this.#doubtAbout(block, this.#mayStay) : undefined;
    this.#note(doubt ?? "unplaced-hosts", block, position);
  }

  /** `gaps` are what the listing is known not to show. */
  report(gaps: readonly Notice[]): FailureReport {
    const { system, members } = this.#fleet;
    const hosts = this.#selection.hosts();
    // Only now is it known whether the paths are those of domains or of single hosts.
    if (!this.#selection.hasDomain) this.#doubts.delete("unplaced-hosts");
    const loss = this.#loss.total();
    const doubts = [...this.#doubts]
      .map(([code, tally]) => {
        const behind = inTreeOrder([...tally.hosts].map((host) => members[host]!));
        return doubtNotice(system, code, { ...tally, hosts: behind });
      })
      .concat(gaps);
    return {
      safe: loss.blocks === 0 && doubts.length === 0,
      hosts: namesOf(inTreeOrder(hosts)),
      loss,
      examples: this.#lost.slice(0, EXAMPLES),
      ...(this.#listsLost && { lostBlocks: this.#lost }),
      doubts,
    };
  }

  #worstFate({ count, hosts, states }: Block): number {
    const { members } = this.#fleet;
    const fates = this.#fates;
    while (fates.length < members.length) {
      const host = members[fates.length]!;
      const unnamed = !host.rack && this.#selection.hasPaths ? MAY_STOP : STAYS;
      fates.push(this.#selection.has(host) ? STOPS : unnamed);
    }
    let worst = STAYS;
    for (let index = 0; index < count; index++) {
      if (states[index]! & READABLE) worst = Math.max(worst, fates[hosts[index]!]!);
    }
    return worst;
  }

  #doubtAbout(block: Block, stays: (host: number) => boolean): Doubt | undefined {
    const quorum = this.#fleet.system.writeQuorum(block);
    const left = block.countOn(DEPENDABLE, stays);
    if (left < block.needed) {
      const isInMemory = (type: number, index: number) =>
        STORAGE_TYPES[type] === "RAM_DISK" && stays(block.hosts[index]!);
      return block.storage.subarray(0, block.count).some(isInMemory)
        ? "volatile-replicas"
        : "undependable-hosts";
    }
    if (left - block.unverified < block.needed) return "unverified-replicas";
    if (quorum === undefined) return "unknown-min-isr";
    if (left >= quorum) return undefined;
    return block.countOn(READABLE, stays) < quorum ? "below-min-isr" : "undependable-hosts";
  }

  #note(doubt: Doubt, block: Block, position: ListingPosition): void {
    const tally = remembered(this.#doubts, doubt, () => ({
      blocks: 0,
      examples: [],
      hosts: new Set<number>(),
    }));
    if (tally.blocks++ < EXAMPLES) tally.examples.push(position.nameOf(block));
    for (let index = 0; index < block.count; index++) {
      const host = block.hosts[index]!;
      const state = block.states[index]!;
      if (state & READABLE && isBehind(doubt, this.#fates[host]!, state)) tally.hosts.add(host);
    }
  }
}

/** Whether a doubt is about the host of a replica. */
function isBehind(doubt: Doubt, fate: number, state: number): boolean {
  if (doubt === "unplaced-hosts") return fate === MAY_STOP;
  if (doubt === "below-min-isr" || doubt === "unknown-min-isr") return fate === STOPS;
  return fate !== STOPS && (doubt === "unverified-replicas" || (state & DEPENDABLE) === 0);
}
