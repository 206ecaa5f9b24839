import type { Cluster } from "../cluster/cluster";
import type { Member } from "../cluster/member";
import { Selection } from "../cluster/selection";
import { type Block, DEPENDABLE, type FileName, READABLE } from "../listing/block";
import { textIn } from "../listing/bytes";
import type { BlockName, FailureReport, Notice } from "../report";
import { type ListingPosition, LossTally } from "./loss";

const DOUBTS = {
  "unverified-replicas": (blocks: number) =>
    `Some blocks (${blocks}) would depend on replicas that may be corrupt or leaving. List again with -replicaDetails -maintenance.`,
  "undependable-hosts": (blocks: number) =>
    `Some blocks (${blocks}) would depend on hosts that are stale, leaving service or not reported as live.`,
  "unplaced-hosts": (blocks: number) =>
    `Some blocks (${blocks}) would depend on hosts whose rack is unknown, and which may stop too. Put those in the table.`,
  "below-min-isr": (partitions: number) =>
    `Some partitions (${partitions}) would fall below min.insync.replicas, and refuse writes with acks=all.`,
};

type Doubt = keyof typeof DOUBTS;

/** Works out what stopping a set of hosts and domains would take. */
export class Failure {
  readonly #cluster: Cluster;
  readonly #selection: Selection;
  readonly #loss = new LossTally();
  readonly #doubts = new Map<Doubt, number>();
  readonly #lostBlocks: BlockName[] | undefined;
  /** By host. */
  readonly #stays: boolean[] = [];
  readonly #surelyStays: boolean[] = [];
  readonly #staying = (host: number) => this.#stays[host]!;
  readonly #surelyStaying = (host: number) => this.#surelyStays[host]!;
  #file = "";

  constructor(cluster: Cluster, names: readonly string[], listLost: boolean) {
    this.#cluster = cluster;
    this.#selection = new Selection(cluster, names);
    this.#lostBlocks = listLost ? [] : undefined;
  }

  file({ view, start, end }: FileName): void {
    if (this.#lostBlocks) this.#file = textIn(view, start, end);
  }

  /** Takes a block that can be read now. */
  add(block: Block, position: ListingPosition): void {
    this.#learnHosts();
    if (block.countOn(READABLE, this.#staying) < block.needed) {
      this.#loss.add(block, position);
      this.#lostBlocks?.push({ file: this.#file, block: block.name() });
      return;
    }
    const doubt = this.#doubtAbout(block);
    if (doubt) this.#doubts.set(doubt, (this.#doubts.get(doubt) ?? 0) + 1);
  }

  /** `gaps` are what the listing is known not to show. */
  report(members: readonly Member[], gaps: readonly Notice[]): FailureReport {
    this.#selection.checkAllMatch();
    const loss = this.#loss.total();
    const doubts = [...this.#doubts]
      .map(([code, blocks]): Notice => ({ code, message: DOUBTS[code](blocks) }))
      .concat(gaps);
    return {
      safe: loss.blocks === 0 && doubts.length === 0,
      hosts: members.filter((host) => this.#selection.has(host)).map(({ name }) => name),
      loss,
      ...(this.#lostBlocks && { lostBlocks: this.#lostBlocks }),
      doubts,
    };
  }

  #doubtAbout(block: Block): Doubt | undefined {
    const { needed, unverified, writeQuorum } = block;
    const sure = block.countOn(DEPENDABLE, this.#surelyStaying);
    if (sure - unverified >= needed && sure >= writeQuorum) return undefined;
    // What this failure leaves as it is, for better or worse, is no reason against it.
    if (block.countOn(READABLE, (host) => !this.#surelyStays[host]) === 0) return undefined;
    const left = block.countOn(DEPENDABLE, this.#staying);
    if (left < needed) return "undependable-hosts";
    if (left - unverified < needed) return "unverified-replicas";
    return left < writeQuorum ? "below-min-isr" : "unplaced-hosts";
  }

  #learnHosts(): void {
    const { members } = this.#cluster;
    while (this.#stays.length < members.length) {
      const host = members[this.#stays.length]!;
      const stays = !this.#selection.has(host);
      this.#stays.push(stays);
      this.#surelyStays.push(stays && !this.#selection.mayHave(host));
    }
  }
}
