import type { Strategy } from "../types";

/** The baseline, which is what HDFS does with no topology: the writer, then any hosts. */
export function rackBlind<Data>(): Strategy<Data> {
  return {
    name: "rack-blind",
    ignoresNodeGroups: true,
    storagePolicy: "HOT",
    spread: () => ({ depth: 0, distinct: 0 }),
    fill(draft) {
      if (draft.hosts.length === 0) draft.add(draft.writer);
    },
  };
}
