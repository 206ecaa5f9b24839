import { type Block, DEPENDABLE, READABLE, STORAGE_TYPES } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import { type Host, inTreeOrder, isGone, isRunning, namesOf, someHosts } from "../model/host";
import { type ListingPosition, LossTally } from "../model/loss";
import {
  type BlockName,
  type Doubt,
  EXAMPLES,
  type Problem,
  Problems,
  QUORUM,
  stopProblem,
} from "../model/problem";
import type { Quorum } from "../model/quorum";
import type { FailureReport } from "../model/report";
import { Selection } from "../model/selection";
import { type SomeBlocks, someBlocks, talliedDoubt } from "./doubts";
import { PlacedQuorum, quorumObstacles } from "./quorums";

const STAYS = 0;
/** Its rack is unknown, so it may stand in a domain that stops. */
const MAY_STOP = 1;
const STOPS = 2;

/** What a scan knows besides the blocks that it was shown. */
interface Unseen {
  readonly gaps: readonly Problem[];
  readonly quorums: readonly Quorum[];
  unlistedOn(hosts: readonly Host[]): Problem[];
}

/** Works out what stopping a set of hosts and domains would lose. */
export class Failure {
  readonly #cluster: ScannedCluster;
  readonly #selection: Selection;
  readonly #loss = new LossTally();
  readonly #doubts = new Problems<Doubt>();
  readonly #lost: BlockName[] = [];
  readonly #listsLost: boolean;
  /** By host. */
  readonly #fates: number[] = [];
  readonly #mayStay = (host: number) => this.#fates[host] !== STOPS;
  readonly #surelyStays = (host: number) => this.#fates[host] === STAYS;

  constructor(cluster: ScannedCluster, names: readonly string[], listLost: boolean) {
    this.#cluster = cluster;
    this.#selection = new Selection(cluster, names, { generous: true });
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

  report({ gaps, quorums, unlistedOn }: Unseen, missing: SomeBlocks): FailureReport {
    const hosts = this.#selection.hosts();
    // Only now is it known whether the names are those of domains or of single hosts.
    if (!this.#selection.hasDomain) this.#doubts.withdraw("unplaced-hosts");
    const loss = this.#loss.total;
    const unplaced = this.#cluster.hosts.filter(({ rack }) => !rack && this.#selection.hasDomain);
    const mayStop = [...new Set([...hosts, ...unplaced])];
    const needed = quorumObstacles({ cluster: this.#cluster, quorums }, this.#selection);
    const doubts: Problem[] = [
      ...this.#doubts.list((code, tally) => talliedDoubt(this.#cluster, code, tally)),
      ...this.#mayHold(mayStop, missing),
      ...gaps,
      ...unlistedOn(mayStop),
      ...needed,
    ];
    return {
      safe: loss.blocks === 0 && doubts.length === 0,
      hosts: namesOf(inTreeOrder(hosts)),
      loss,
      examples: this.#lost.slice(0, EXAMPLES),
      ...(this.#listsLost && { lostBlocks: this.#lost }),
      doubts,
      assumes: quorums.flatMap((quorum) =>
        this.#selection.hasDomain ? (new PlacedQuorum(this.#cluster, quorum).presumed ?? []) : [],
      ),
      keepOn: [...new Set(needed.flatMap(({ hosts }) => hosts))],
    };
  }

  /** A NameNode calls a dead host decommissioned at once, and lists none of its replicas. */
  #mayHold(hosts: readonly Host[], missing: SomeBlocks): Problem[] {
    const { system } = this.#cluster;
    const isEmpty = (host: Host) =>
      host.state === "unlisted" || (system.lagsCatchUp && isGone(host));
    const away = hosts.filter((host) => !isRunning(host) && !isEmpty(host));
    if (missing.blocks === 0 || away.length === 0) return [];
    const message = `${someBlocks(system, missing)} cannot be read now, and the last copy may be on ${someHosts(away)}. Bring that back into service first, or delete what is lost.`;
    return [
      stopProblem("missing", message, {
        blocks: missing.blocks,
        examples: missing.examples,
        hosts: namesOf(away),
      }),
    ];
  }

  #worstFate({ count, hostIds, states }: Block): number {
    const { hosts } = this.#cluster;
    const fates = this.#fates;
    while (fates.length < hosts.length) {
      const host = hosts[fates.length]!;
      const unnamed = !host.rack && this.#selection.mayHaveDomains ? MAY_STOP : STAYS;
      fates.push(this.#selection.has(host) ? STOPS : unnamed);
    }
    let worst = STAYS;
    for (let index = 0; index < count; index++) {
      if (states[index]! & READABLE) worst = Math.max(worst, fates[hostIds[index]!]!);
    }
    return worst;
  }

  #doubtAbout(block: Block, stays: (host: number) => boolean): Doubt | undefined {
    const quorum = block.writeQuorum;
    const left = block.countOn(DEPENDABLE, stays);
    if (left < block.needed) {
      const isInMemory = (type: number, index: number) =>
        STORAGE_TYPES[type] === "RAM_DISK" && stays(block.hostIds[index]!);
      return block.storage.subarray(0, block.count).some(isInMemory)
        ? "volatile-replicas"
        : "undependable-hosts";
    }
    if (left - block.unverified < block.needed) return "unverified-replicas";
    if (quorum === undefined) return QUORUM.unknown;
    if (left >= quorum) return undefined;
    return block.countOn(READABLE, stays) < quorum ? QUORUM.below : "undependable-hosts";
  }

  #note(doubt: Doubt, block: Block, position: ListingPosition): void {
    const name = () => position.nameOf(block);
    const tally = this.#doubts.add(doubt, name);
    for (let index = 0; index < block.count; index++) {
      const host = block.hostIds[index]!;
      const state = block.states[index]!;
      if (state & READABLE && isBehind(doubt, this.#fates[host]!, state)) tally.addHost(host, name);
    }
  }
}

/** Whether a doubt is about the host of a replica. */
function isBehind(doubt: Doubt, fate: number, state: number): boolean {
  if (doubt === "unplaced-hosts") return fate === MAY_STOP;
  if (doubt === QUORUM.below || doubt === QUORUM.unknown) return fate === STOPS;
  return fate !== STOPS && (doubt === "unverified-replicas" || (state & DEPENDABLE) === 0);
}
