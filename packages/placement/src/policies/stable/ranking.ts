import type { Domain, Host } from "@topo/core";
import { NOTHING } from "topo-internal";
import { domainAt, isInside } from "../../domains";
import type { Picker } from "../../engine/evenly";
import { hashText } from "../../hash";
import type { Draft } from "../../types";
import type { Layout } from "./layout";
import { Walk } from "./ring";

/** A walk round a ring never ends, so after this many steps we check that a usable host is left. */
const PATIENCE = 24;

interface Entry<Data> {
  readonly host: Host<Data>;
  readonly score: number;
}

/** Inner nodes of one depth. */
type Domains<Data> = readonly Domain<Data>[];

/** The hosts by one key's score, lowest first, worked out only as far as they are asked for. */
export class Ranking<Data> implements Picker<Data> {
  private readonly walks: Walk[];
  /** Hosts that the walks have passed and the draft might still take, but for `best`. */
  private readonly waiting: Entry<Data>[] = [];
  private best: Host<Data> | undefined = undefined;
  private bestScore = Infinity;
  private scope: Domain<Data> | undefined = undefined;
  private avoid: Domains<Data> = NOTHING;

  constructor(
    private readonly parts: Layout<Data>,
    private readonly draft: Draft<Data>,
    key: string,
  ) {
    const high = hashText(key, 3);
    const low = hashText(key, 4);
    this.walks = new Array(parts.length);
    for (let at = 0; at < parts.length; at++) this.walks[at] = new Walk(parts[at]!.ring, high, low);
  }

  pick(scope: Domain<Data>, avoid: Domains<Data> = NOTHING): Host<Data> | undefined {
    this.restart(scope, avoid);
    let spent: Set<number> | undefined;
    for (let steps = 1; ; steps++) {
      const part = this.mostPromising(spent);
      if (part < 0) return this.best;
      const walk = this.walks[part]!;
      const { ring, weights } = this.parts[part]!;
      const index = walk.seek();
      const host = ring.hosts[index]!;
      if (this.draft.admits(host)) this.consider(host, walk.distance / weights[index]!);
      walk.pass();
      if (steps < PATIENCE) continue;
      if (steps === PATIENCE && !this.best && !this.draft.pick(scope, avoid)) return undefined;
      if (this.isSpent(part)) spent = new Set(spent).add(part);
    }
  }

  private restart(scope: Domain<Data>, avoid: Domains<Data>): void {
    const { draft, best } = this;
    if (best && best !== draft.hosts[draft.hosts.length - 1]) this.wait(best, this.bestScore);
    this.best = undefined;
    this.bestScore = Infinity;
    this.scope = scope;
    this.avoid = avoid;
    if (this.waiting.length > 0) this.resume(this.waiting);
  }

  /** Takes the best host that is waiting. A draft that refuses one will go on refusing it. */
  private resume(waiting: Entry<Data>[]): void {
    waiting.sort((a, b) => a.score - b.score || (a.host.name < b.host.name ? -1 : 1));
    for (let at = 0; at < waiting.length; at++) {
      if (!this.isWanted(waiting[at]!.host)) continue;
      const { host, score } = waiting.splice(at--, 1)[0]!;
      if (!this.draft.admits(host)) continue;
      this.best = host;
      this.bestScore = score;
      return;
    }
  }

  private consider(host: Host<Data>, score: number): void {
    const { best, bestScore } = this;
    const wins = !best || score < bestScore || (score === bestScore && host.name < best.name);
    if (wins && this.isWanted(host)) {
      if (best) this.wait(best, bestScore);
      this.best = host;
      this.bestScore = score;
    } else this.wait(host, score);
  }

  private wait(host: Host<Data>, score: number): void {
    this.waiting.push({ host, score });
  }

  private isWanted(host: Host<Data>): boolean {
    const { scope, avoid } = this;
    if (scope!.depth > 0 && !isInside(host, scope!)) return false;
    return avoid.length === 0 || !avoid.includes(domainAt(host, avoid[0]!.depth));
  }

  /**
   * True when a part has no host to give. That search is rationed to cost no more than the walk.
   */
  private isSpent(part: number): boolean {
    const { hosts } = this.parts[part]!.ring;
    if (this.walks[part]!.steps % hosts.length > 0) return false;
    return !hosts.some((host) => this.isWanted(host) && this.draft.admits(host));
  }

  /** The part that could hold the lowest score, if any could still match the best. */
  private mostPromising(spent: Set<number> | undefined): number {
    const { parts } = this;
    let found = -1;
    let lowest = this.bestScore;
    for (let part = 0; part < parts.length; part++) {
      const { rack, maxWeight } = parts[part]!;
      const bound = this.walks[part]!.distance / maxWeight;
      if (bound > lowest || spent?.has(part)) continue;
      if (rack && (this.avoid.includes(rack) || !this.draft.hasRoomIn(rack))) continue;
      found = part;
      lowest = bound;
    }
    return found;
  }
}
