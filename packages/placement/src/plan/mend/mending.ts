import type { Fleet } from "../model/fleet";
import { LeastLoaded } from "../model/least-loaded";
import type { SetCode } from "../model/obstacles";
import { mustLeave, type SetSpec } from "../model/set-spec";
import { DomainTally } from "../model/tally";
import { type Outcome, type RepairContext, SetRepair } from "./set-repair";

export interface Mended extends Omit<Outcome, "isHarmful" | "isExposed"> {
  readonly moves: number;
  readonly unverified: boolean;
  readonly narrowed: boolean;
}

type Change = Pick<Mended, "now" | "lowerBound" | "obstacle"> & Partial<Outcome>;

/** Takes sets to their goals one at a time, each to the hosts that are least loaded by then. */
export class Mending {
  readonly #context: RepairContext;

  /** A replica adds 1 to its host's load, and `perByte` for each of its bytes. */
  constructor(
    fleet: Fleet,
    loadOf: (host: number) => number,
    private readonly perByte = 1,
  ) {
    const lightest = new LeastLoaded(fleet, (host) => loadOf(host) / fleet.weight[host]!);
    this.#context = { fleet, tally: new DomainTally(fleet), lightest };
  }

  /** A set whose new hosts `allows` refuses stays as it is, and is fixed from then on. */
  mend(spec: SetSpec, allows?: (now: readonly number[]) => boolean): Mended {
    const { fleet, tally } = this.#context;
    const { was, rules } = spec;
    tally.rules = rules;
    this.#count(was, 1);
    const before = tally.all.slice();
    const isLeaving = was.some((host) => mustLeave(fleet, spec, host));
    const isFaulty = !spec.fixed && (was.length !== rules.replication || tally.fault() > 0);
    let change: Change = { now: was, lowerBound: 0, obstacle: undefined };
    if (isLeaving || isFaulty) {
      this.#count(was, -1);
      change = this.#change(spec, isLeaving);
      this.#count(change.now, 1);
    }
    const { now, obstacle, floors = before } = change;
    let { isExposed: narrowed = false } = change;
    let isShort = false;
    for (let level = 0; level < before.length; level++) {
      const spanned = tally.all[level]!;
      isShort ||= Math.max(1, spanned) < rules.required[level]!;
      if (level < rules.keptLevels) narrowed ||= spanned < Math.min(before[level]!, now.length);
      else before[level] = Math.min(before[level]!, rules.required[level]!);
    }
    const unverified = tally.unknown > 0 && tally.fault() === 0 && isShort;
    this.#count(now, -1);
    if (allows && !spec.fixed && (now !== was || spec.lagging.length > 0) && !allows(now)) {
      spec.fixed = true;
      return this.mend(spec);
    }
    const moves = now === was ? 0 : this.#commit(spec, now);
    // When the goal cannot be reached, fewer moves are made than it needs. The bound is cut to those.
    const lowerBound = Math.min(change.lowerBound, moves);
    return { now, floors, moves, lowerBound, obstacle, unverified, narrowed };
  }

  #change(spec: SetSpec, isLeaving: boolean): Change {
    const unchanged = (obstacle: SetCode) => ({ now: spec.was, lowerBound: 0, obstacle });
    if (spec.fixed) return unchanged("fixed");
    if (spec.was.every((host) => spec.lagging.includes(host))) return unchanged("no-source");
    const attempt = (drains: boolean, bytes = spec.size, writes = true) =>
      new SetRepair(this.#context, spec, bytes, writes).run(drains);
    const outcome = attempt(true);
    if (outcome.obstacle === undefined) return outcome;
    // Writes that outlast a data centre are given up to make the change, but not for a further rack.
    const exposed = spec.needs.length > 0 ? attempt(true, spec.size, false) : outcome;
    if (exposed.obstacle === undefined)
      return outcome.isHarmful ? exposed : { ...outcome, obstacle: "stops-writes" };
    let { obstacle } = outcome;
    const dropsLagging = spec.lagging.length > 0 && spec.was.length > spec.rules.replication;
    if (attempt(true, -Infinity).obstacle === undefined) obstacle = "no-room";
    else if (obstacle === "policy" && outcome.isHarmful && dropsLagging) obstacle = "lagging";
    // A set that cannot leave a drained host may still get back its copies and its spread.
    const fallback = outcome.isHarmful && isLeaving ? attempt(false) : outcome;
    return fallback.isHarmful ? unchanged(obstacle) : { ...fallback, obstacle };
  }

  /** Applies the change to the hosts' loads, and returns the number of new replicas. */
  #commit(spec: SetSpec, now: readonly number[]): number {
    const { fleet, lightest } = this.#context;
    const load = 1 + this.perByte * spec.size;
    const shift = (host: number, by: number) =>
      lightest.setLoad(host, lightest.loadOf(host) + by / fleet.weight[host]!);
    let moves = 0;
    for (const host of spec.was) if (!now.includes(host)) shift(host, -load);
    for (const host of now) {
      if (spec.was.includes(host)) continue;
      fleet.room[host]! -= spec.size;
      shift(host, load);
      moves++;
    }
    return moves;
  }

  #count(hosts: readonly number[], step: 1 | -1): void {
    const { tally } = this.#context;
    for (let at = 0; at < hosts.length; at++) tally.count(hosts[at]!, false, step);
  }
}
