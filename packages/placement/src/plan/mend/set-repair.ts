import { sum } from "topo-internal";
import { compareRanks } from "../../engine/surplus";
import type { TypeSet } from "../../storage";
import { type Fleet, NONE } from "../model/fleet";
import type { LeastLoaded } from "../model/least-loaded";
import type { SetCode } from "../model/obstacles";
import { mustLeave, type SetSpec, typeAt } from "../model/set-spec";
import { type DomainTally, MAKES_FATAL, type Span } from "../model/tally";
import { fatalDomains, type Replica, restsOnUnknownRack } from "./risks";

/** What all attempts share. */
export interface RepairContext {
  readonly fleet: Fleet;
  readonly tally: DomainTally;
  readonly lightest: LeastLoaded;
}

export interface Outcome {
  /** The hosts afterwards, in no order. It is `block.was` itself when nothing changes. */
  readonly now: readonly number[];
  /** The domains of each level that later moves must keep. */
  readonly floors: readonly number[];
  readonly lowerBound: number;
  readonly obstacle: SetCode | undefined;
  /** The set would be worse off than before, so `now` must not be used. */
  readonly isHarmful: boolean;
  /** The set could do without some domain before, and now cannot. */
  readonly isExposed: boolean;
}

/**
 * Takes one set to its goal in the fewest moves, and changes no load.
 *
 * Domains nest, so a replica in a new domain at the widest level that falls short is in a new one
 * at every level below. Each step therefore narrows every shortfall by one, which is the most that
 * a step can do. Upgrade domains do not nest, and with them a step more than the bound is possible.
 */
export class SetRepair {
  #replicas: Replica[] = [];
  readonly #original: readonly Replica[];
  readonly #before: Span;
  #kept: Span;

  /** `bytes` is the room that a new replica needs. `writes` puts writes before a further rack. */
  constructor(
    private readonly context: RepairContext,
    private readonly spec: SetSpec,
    private readonly bytes: number,
    private readonly writes: boolean,
  ) {
    this.#original = spec.was.map((host, position) => ({
      host,
      isLive: !spec.lagging.includes(host),
      types: typeAt(spec, position),
    }));
    context.tally.rules = spec.rules;
    for (const replica of this.#original) this.#add(replica);
    this.#before = context.tally.span();
    this.#kept = this.#before;
  }

  /** Call it once. With `drains` false, replicas on drained hosts stay. */
  run(drains: boolean): Outcome {
    const { tally } = this.context;
    const barred = [...this.spec.was, ...this.spec.excluded];
    for (const host of barred) tally.bar(host, 1);
    const { vacated, lowerBound } = this.#shed(drains);
    this.#fill(vacated);
    while (tally.fault() > 0 && this.#swapOne());
    const outcome = this.#outcome(lowerBound);
    for (const { host, isLive } of this.#replicas) tally.count(host, isLive, -1);
    for (const host of barred) tally.bar(host, -1);
    return outcome;
  }

  /** Gives up the replicas on drained hosts, and then those that are too many. */
  #shed(drains: boolean) {
    const { fleet, tally } = this.context;
    const { replication, keptLevels } = this.spec.rules;
    const liveCount = () => this.#replicas.filter(({ isLive }) => isLive).length;
    const liveWanted = Math.min(replication, liveCount());
    const vacated = this.#replicas.filter(
      ({ host }) => drains && mustLeave(fleet, this.spec, host),
    );
    for (const replica of vacated) this.#remove(replica);
    // A live replica that leaves is replaced, even where lagging ones would make up the number.
    const owed = Math.max(0, liveWanted - liveCount());
    const needs = fleet.levels.map((_, level) =>
      Math.max(tally.lacking(level), replication - tally.size + tally.excess[level]!),
    );
    const lowerBound = Math.max(owed, replication - tally.size, ...needs);
    while (tally.size + owed > replication) {
      const [surplus] = this.#inLeavingOrder(true);
      this.#remove(surplus!);
      vacated.push(surplus!);
    }
    const unknown = vacated.filter(({ host }) => fleet.isUnknown(host));
    const keep = (spanned: number, level: number) =>
      level < keptLevels ? Math.min(replication, spanned + unknown.length) : 0;
    this.#kept = { all: this.#before.all.map(keep), live: this.#before.live.map(keep) };
    return { vacated, lowerBound };
  }

  #fill(vacated: readonly Replica[]): void {
    const { tally } = this.context;
    for (let added = 0; tally.size < this.spec.rules.replication; added++) {
      const replaced = vacated[added];
      const types = replaced?.types ?? typeAt(this.spec, tally.size);
      const later = this.spec.rules.replication - tally.size - 1;
      // Beside a host of unknown rack, only the rack that is being left is sure to be as good.
      const near = replaced && tally.unknown > 0 ? this.#pick(types, later, replaced.host) : NONE;
      const host = near === NONE ? this.#pick(types, later) : near;
      if (host === NONE) return;
      this.#add({ host, isLive: true, types });
    }
  }

  /** Moves one replica to where it brings the set closer to the policy and takes nothing away. */
  #swapOne(): boolean {
    const { fleet, tally } = this.context;
    const fault = tally.fault();
    const { all, live } = tally.span();
    const { required, keptLevels } = this.spec.rules;
    const isNarrower = (spanned: number, level: number) =>
      level < keptLevels
        ? tally.all[level]! < spanned || tally.live[level]! < live[level]!
        : tally.all[level]! < Math.min(spanned, required[level]!);
    const ideal = tally.fault(1);
    let best: { source: Replica; arrival: Replica; fault: number } | undefined;
    for (const source of this.#inLeavingOrder(false)) {
      if (fleet.isUnknown(source.host)) continue;
      this.#remove(source);
      const host = this.#pick(source.types, 0);
      if (host !== NONE && !fleet.isUnknown(host) && !this.#isFatal(0)(host, host)) {
        const arrival = { host, isLive: true, types: source.types };
        this.#add(arrival);
        const isBetter = tally.fault() < (best?.fault ?? fault);
        if (
          isBetter &&
          !all.some(isNarrower) &&
          !restsOnUnknownRack(fleet, this.spec, this.#original, this.#replicas)
        ) {
          best = { source, arrival, fault: tally.fault() };
        }
        this.#remove(arrival);
      }
      this.#add(source);
      if (best?.fault === ideal) break;
    }
    if (!best) return false;
    this.#remove(best.source);
    this.#add(best.arrival);
    return true;
  }

  /** Those that the set can best do without come first. */
  #inLeavingOrder(undependableFirst: boolean): Replica[] {
    const { fleet, tally, lightest } = this.context;
    const ranked = this.#replicas.map((replica) => {
      const { host, isLive } = replica;
      const trust = isLive ? 1 + Number(fleet.stays(host)) : 0;
      tally.count(host, isLive, -1);
      const rank = [
        undependableFirst ? trust : 0,
        tally.fault(),
        -sum(tally.all.slice(0, this.spec.rules.keptLevels)),
        -tally.unknown,
        trust,
        this.spec.needs.length > 0 && fleet.rackLevels > 1 ? -tally.countAt(0, host) : 0,
        Number(host === this.spec.leader),
        Number(this.#original.includes(replica)),
        -Math.min(lightest.loadOf(host), Number.MAX_VALUE),
      ];
      tally.count(host, isLive, 1);
      return { replica, rank };
    });
    return ranked.sort((a, b) => compareRanks(a.rank, b.rank)).map(({ replica }) => replica);
  }

  #pick(types: TypeSet, later: number, inRackOf?: number): number {
    const { fleet, tally, lightest } = this.context;
    if (inRackOf !== undefined && fleet.isUnknown(inRackOf)) return NONE;
    const from = inRackOf === undefined ? 0 : fleet.firstInRack[inRackOf]!;
    const to = inRackOf === undefined ? Infinity : fleet.lastInRack[inRackOf]!;
    const { home } = this.spec;
    const isFatal = this.#isFatal(later);
    const penalty = (first: number, last: number) => {
      if (last < from || first > to) return Infinity;
      if (home && !home.some((host) => host >= first && host <= last)) return Infinity;
      return tally.penalty(first, last, this.#kept) + (isFatal(first, last) ? MAKES_FATAL : 0);
    };
    return lightest.pick({ bytes: this.bytes, types, penalty });
  }

  /** Whether the next replica would make a domain fatal, if it went to a host of a range. */
  #isFatal(later: number): (first: number, last: number) => boolean {
    const { context, spec, writes } = this;
    const fatal = fatalDomains(context.fleet, spec, this.#original, this.#replicas, {
      later,
      writes,
    });
    return (first, last) => fatal.some(([from, to]) => first >= from && last <= to);
  }

  #outcome(lowerBound: number): Outcome {
    const { fleet, tally } = this.context;
    const { replication, required } = this.spec.rules;
    const breaksPolicy = required.some(
      (wanted, level) =>
        tally.lacking(level) > 0 && tally.all[level]! < Math.min(wanted, this.#before.all[level]!),
    );
    const losesReplicas = tally.size < Math.min(replication, this.spec.was.length);
    const isGuess = restsOnUnknownRack(fleet, this.spec, this.#original, this.#replicas);
    let obstacle: SetCode | undefined;
    if (tally.size < replication) obstacle = "too-few-hosts";
    else if (isGuess) obstacle = "unknown-rack";
    else if (tally.fault() > 0) obstacle = "policy";
    return {
      now: this.#replicas.map(({ host }) => host),
      floors: tally.all.map((spanned, level) =>
        Math.min(spanned, Math.max(required[level]!, this.#kept.all[level]!)),
      ),
      lowerBound,
      obstacle,
      isHarmful: losesReplicas || breaksPolicy || isGuess,
      isExposed: fatalDomains(fleet, this.spec, this.#original, this.#replicas, {}).length > 0,
    };
  }

  #add(replica: Replica): void {
    this.#replicas.push(replica);
    this.context.tally.count(replica.host, replica.isLive, 1);
  }

  #remove(replica: Replica): void {
    this.#replicas = this.#replicas.filter((other) => other !== replica);
    this.context.tally.count(replica.host, replica.isLive, -1);
  }
}
