import type { Domain, Host } from "@topo/core";
import { isInside, isInsideAny } from "../../domains";
import { hashText } from "../../hash";
import type { Draft } from "../../types";
import type { Picker } from "../evenly";
import type { Layout } from "./layout";
import { Walk } from "./ring";

/** A walk has no end, so after this many steps it is asked whether anything is left to find. */
const PATIENCE = 24;

const NOWHERE: readonly never[] = [];

interface Entry<Data> {
  readonly host: Host<Data>;
  readonly score: number;
}

function isBetter<Data>(entry: Entry<Data>, best: Entry<Data> | undefined): boolean {
  if (best === undefined || entry.score < best.score) return true;
  return entry.score === best.score && entry.host.name < best.host.name;
}

/** The hosts by one key's score, lowest first, worked out only as far as they are asked for. */
export class Ranking<Data> implements Picker<Data> {
  readonly #draft: Draft<Data>;
  readonly #layout: Layout<Data>;
  readonly #walks: Walk<Data>[];
  readonly #seen: Entry<Data>[] = [];

  constructor(layout: Layout<Data>, draft: Draft<Data>, key: string) {
    const high = hashText(key, 3);
    const low = hashText(key, 4);
    this.#draft = draft;
    this.#layout = layout;
    this.#walks = layout.parts.map(({ ring }) => new Walk(ring, high, low));
  }

  pick(scope: Domain<Data>, avoid: readonly Domain<Data>[] = NOWHERE): Host<Data> | undefined {
    const { parts, weightOf } = this.#layout;
    let best: Entry<Data> | undefined;
    for (const entry of this.#seen) {
      if (isBetter(entry, best) && this.#isOpen(entry.host, scope, avoid)) best = entry;
    }
    let spent: Set<number> | undefined;
    for (let steps = 1; ; steps++) {
      const part = this.#mostPromising(best?.score ?? Infinity, avoid, spent);
      if (part < 0) return best?.host;
      const walk = this.#walks[part]!;
      const host = walk.next();
      // A draft that refuses a host will go on refusing it.
      if (this.#draft.admits(host)) {
        const entry = { host, score: walk.distance / weightOf(host) };
        this.#seen.push(entry);
        if (isBetter(entry, best) && isInside(host, scope) && !isInsideAny(host, avoid))
          best = entry;
      }
      if (steps === PATIENCE && !best && !this.#draft.pick(scope, avoid)) return undefined;
      const { hosts } = parts[part]!.ring;
      if (walk.steps % (hosts.length + PATIENCE) > 0) continue;
      if (!hosts.some((other) => this.#isOpen(other, scope, avoid)))
        spent = new Set(spent).add(part);
    }
  }

  #isOpen(host: Host<Data>, scope: Domain<Data>, avoid: readonly Domain<Data>[]): boolean {
    return this.#draft.admits(host) && isInside(host, scope) && !isInsideAny(host, avoid);
  }

  /** The part that could still hold the lowest score, if that is no higher than `limit`. */
  #mostPromising(limit: number, avoid: readonly Domain<Data>[], spent: Set<number> | undefined) {
    const { parts } = this.#layout;
    let found = -1;
    let lowest = limit;
    for (let part = 0; part < parts.length; part++) {
      const { rack, maxWeight } = parts[part]!;
      const bound = this.#walks[part]!.horizon / maxWeight;
      if (bound > lowest || spent?.has(part)) continue;
      if (rack && (avoid.includes(rack) || !this.#draft.hasRoomIn(rack))) continue;
      found = part;
      lowest = bound;
    }
    return found;
  }
}
