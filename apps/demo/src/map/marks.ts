import type { Host } from "@topo/core";
import type { Item } from "./item";

export interface Route {
  readonly from: Host;
  readonly to: Host;
  /** Drawn dashed, so that colour is not the only sign. */
  readonly leavesRack?: boolean;
  /** Counts the links off along the way. */
  readonly numbered?: boolean;
}

/** What a step draws over the map. */
export interface Marks {
  readonly badges?: readonly { host: Host; text: string }[];
  readonly routes?: readonly Route[];
  readonly failed?: ReadonlySet<Item>;
}
