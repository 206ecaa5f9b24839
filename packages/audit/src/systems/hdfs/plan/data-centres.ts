import { remembered } from "topo-internal";
import type { FailureDomain, Host } from "../../../model/host";
import { outlastsAny } from "./leaving";
import type { Shortage } from "./name-node";

export type CentreExposure = "fault-tolerance" | "left-to-chance" | "fewer-data-centres";

/** Its failure would lose no block, except those that ask for one replica. */
export const isOutlasted = ({ loss: { total } }: FailureDomain) =>
  total.blocks === total.singleReplicaBlocks;

/**
 * The domains above the racks, which the NameNode's policy does not know of. Where a copy lands
 * among them is chance, so a block is judged by the worst choice, and not by the forecast.
 */
export class DataCentres {
  readonly #targets: ReadonlySet<Host>;
  /** Each with its targets, counted. One of a single rack is judged as that rack. */
  readonly #centres: readonly (readonly [FailureDomain, number])[];

  constructor(targets: readonly Host[], spreadDepth: number | undefined) {
    const racksIn = new Map<FailureDomain, FailureDomain[]>();
    for (const { rack } of targets) {
      for (let above = rack?.parent; above; above = above.parent) {
        if (above.depth !== spreadDepth) remembered(racksIn, above, () => []).push(rack!);
      }
    }
    this.#targets = new Set(targets);
    this.#centres = [...racksIn]
      .filter(([, racks]) => new Set(racks).size > 1)
      .map(([centre, racks]) => [centre, racks.length]);
  }

  /** What the copies of a block, which is on the hosts `before`, may do to it. The gravest first. */
  exposure(
    { keepers, holders }: Shortage,
    before: readonly Host[],
    needed: number,
    copies: number,
  ): CentreExposure | undefined {
    let found: CentreExposure | undefined;
    for (const [centre, inside] of this.#centres) {
      const outside = (hosts: readonly Host[]) =>
        hosts.filter(({ rack }) => rack && !centre.contains(rack)).length;
      const lacking = needed - outside(keepers);
      if (lacking <= 0 || !outlastsAny(centre.depth, before, needed)) continue;
      const taken = holders.filter((host) => this.#targets.has(host));
      const placesOutside = this.#targets.size - inside - outside(taken);
      if (Math.min(placesOutside, copies) < lacking) return "fault-tolerance";
      if (inside - (taken.length - outside(taken)) <= copies - lacking) continue;
      if (isOutlasted(centre)) found = "left-to-chance";
      else found ??= "fewer-data-centres";
    }
    return found;
  }
}
