import { remembered } from "topo-internal";
import type { Goal } from "../goals";
import type { Job } from "../job";
import type { Site } from "../site";
import type { SetLimits } from "../tally";

/** The limits that a set must stay within while it is moved for balance. */
export interface BalanceRule extends SetLimits {
  readonly replicas: number;
}

const noRules = (): BalanceRule[] => [];

/**
 * Gives sets with equal limits the same rule object, so that their load can be shared out together.
 */
export class RuleBook {
  readonly #known = new Map<Goal, BalanceRule[]>();

  constructor(private readonly site: Site) {}

  ruleOf(job: Job, now: readonly number[], floors: readonly number[]): BalanceRule {
    const rules = remembered(this.#known, job.goal, noRules);
    for (const rule of rules) {
      let level = 0;
      while (
        level < floors.length &&
        rule.floors[level] === floors[level] &&
        rule.caps[level] === this.#capOf(job, now, level)
      ) {
        level++;
      }
      if (level === floors.length) return rule;
    }
    const caps = floors.map((_, level) => this.#capOf(job, now, level));
    rules.push({ replicas: now.length, floors, caps });
    return rules.at(-1)!;
  }

  /** A set that starts above a cap may leave that state but not return to it, which no flow models. */
  isMatroid({ goal, was, needed }: Job): boolean {
    const isWithin = (cap: number, level: number) =>
      cap >= was.length || this.#fullest(was, level) <= cap;
    return goal.isMatroid && needed === 1 && goal.cap.every(isWithin);
  }

  #capOf({ goal, needed }: Job, now: readonly number[], level: number): number {
    const cap = Math.min(goal.cap[level]!, goal.evenCap[level]!);
    if (needed === 1 || level >= goal.keptLevels) return cap;
    // An erasure-coded set gets no more parts in a domain than it can lose, or than it has in one now.
    return Math.min(cap, Math.max(now.length - needed, this.#fullest(now, level)));
  }

  /** The most of these hosts that share a domain. */
  #fullest(hosts: readonly number[], level: number): number {
    const { domainOf } = this.site.levels[level]!;
    let most = 0;
    for (const host of hosts) {
      let count = 0;
      for (const other of hosts) if (domainOf[other] === domainOf[host]) count++;
      most = Math.max(most, count);
    }
    return most;
  }
}
