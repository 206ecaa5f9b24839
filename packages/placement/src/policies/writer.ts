import type { Domain } from "@topo/core";
import type { Draft } from "../types";

/** Adds the writer, or else a host of its node group, of its rack, or from anywhere. */
export function addNearWriter<Data>(draft: Draft<Data>, rackDepth: number): boolean {
  if (draft.add(draft.writer)) return true;
  let domain: Domain<Data> | undefined = draft.writerDomain;
  for (; domain && domain.depth >= rackDepth; domain = domain.parent) {
    if (draft.add(draft.pick(domain))) return true;
  }
  return draft.add(draft.pick());
}
