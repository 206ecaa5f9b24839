import { Attempt, type Workplace } from "./attempt";
import { type Job, mustLeave } from "./job";
import { Lightest } from "./lightest";
import { mapped } from "./mapped";
import { Obstacles } from "./obstacles";
import type { Site } from "./site";
import { DomainTally } from "./tally";
import type { ObstacleCode } from "./types";

export interface Mended {
  /** The hosts afterwards, in no order. It is `job.was` itself when nothing changes. */
  readonly now: readonly number[];
  /** The domains of each level that later moves must keep. */
  readonly floors: readonly number[];
  readonly moves: number;
  readonly lowerBound: number;
  readonly obstacle: ObstacleCode | undefined;
  readonly unverified: boolean;
  readonly narrowed: boolean;
}

type Change = Pick<Mended, "now" | "lowerBound" | "obstacle"> & Partial<Pick<Mended, "floors">>;

/** Takes sets to their goals one at a time, each to the hosts that are least loaded by then. */
export class Mending {
  readonly obstacles: Obstacles;
  readonly #workplace: Workplace;
  readonly #loadOfReplica: (job: Job) => number;

  constructor(site: Site, loadOf: (host: number) => number, loadOfReplica: (job: Job) => number) {
    const { weight } = site;
    const lightest = new Lightest(
      site,
      (host) => loadOf(host) / weight[host]!,
      (host) => weight[host]! > 0,
    );
    this.#workplace = { site, tally: new DomainTally(site), lightest };
    this.#loadOfReplica = loadOfReplica;
    this.obstacles = new Obstacles(site);
  }

  mend(job: Job): Mended {
    const { site, tally } = this.#workplace;
    const { was, goal } = job;
    tally.goal = goal;
    this.#count(was, 1);
    const before = tally.all.slice();
    const isLeaving = was.some((host) => mustLeave(site, job, host));
    const isFaulty = !job.fixed && (was.length !== goal.replication || tally.fault() > 0);
    let change: Change = { now: was, lowerBound: 0, obstacle: undefined };
    if (isLeaving || isFaulty) {
      this.#count(was, -1);
      change = this.#change(job, isLeaving);
      this.#count(change.now, 1);
    }
    const { now, obstacle } = change;
    const isShort = (wanted: number, level: number) => Math.max(1, tally.all[level]!) < wanted;
    const unverified = tally.unknown > 0 && tally.fault() === 0 && goal.required.some(isShort);
    const narrowed = before.some(
      (spanned, level) =>
        level < goal.keptLevels && tally.all[level]! < Math.min(spanned, now.length),
    );
    this.#count(now, -1);
    const moves = now === was ? 0 : this.#commit(job, now);
    if (obstacle) this.obstacles.addSet(obstacle, job, now);
    const floors =
      change.floors ??
      mapped(before, (spanned, level) =>
        level < goal.keptLevels ? spanned : Math.min(spanned, goal.required[level]!),
      );
    // When the goal cannot be reached, fewer moves are made than it needs. The bound is cut to
    // those.
    const lowerBound = Math.min(change.lowerBound, moves);
    return { now, floors, moves, lowerBound, obstacle, unverified, narrowed };
  }

  #change(job: Job, isLeaving: boolean): Change {
    const unchanged = (obstacle: ObstacleCode) => ({ now: job.was, lowerBound: 0, obstacle });
    if (job.fixed) return unchanged("fixed");
    if (job.was.every((host) => job.lagging.includes(host))) return unchanged("no-source");
    const attempt = (drains: boolean, bytes = job.size) =>
      new Attempt(this.#workplace, job, bytes).run(drains);
    const outcome = attempt(true);
    if (outcome.obstacle === undefined) return outcome;
    let { obstacle } = outcome;
    const dropsLagging = job.lagging.length > 0 && job.was.length > job.goal.replication;
    if (job.size > 0 && attempt(true, 0).obstacle === undefined) obstacle = "no-room";
    else if (obstacle === "policy" && outcome.isHarmful && dropsLagging) obstacle = "lagging";
    // A set that cannot leave a drained host may still get back its copies and its spread.
    const fallback = outcome.isHarmful && isLeaving ? attempt(false) : outcome;
    return fallback.isHarmful ? unchanged(obstacle) : { ...fallback, obstacle };
  }

  /** Applies the change to the hosts' loads, and returns the number of new replicas. */
  #commit(job: Job, now: readonly number[]): number {
    const { site, lightest } = this.#workplace;
    const load = this.#loadOfReplica(job);
    const shift = (host: number, by: number) =>
      lightest.setLoad(host, lightest.loadOf(host) + by / site.weight[host]!);
    let moves = 0;
    for (const host of job.was) if (!now.includes(host)) shift(host, -load);
    for (const host of now) {
      if (job.was.includes(host)) continue;
      site.room[host]! -= job.size;
      shift(host, load);
      moves++;
    }
    return moves;
  }

  #count(hosts: readonly number[], step: 1 | -1): void {
    const { tally } = this.#workplace;
    for (let at = 0; at < hosts.length; at++) tally.count(hosts[at]!, false, step);
  }
}

/** Each replica also counts as one byte, which is all there is to go by when sizes are unknown. */
export function bytesAndOne({ size }: Job): number {
  return size + 1;
}
