import type { NetworkTopology } from "@topo/core";
import type { Placement, Verdict } from "@topo/placement";
import { printable } from "topo-internal";

/** `verdict` is present when the block has all its replicas and still breaks the policy. */
export type Judged = Placement & { readonly verdict?: Verdict };

type Placements = Iterable<[key: string | undefined, Judged]>;

export function* placementLines(
  topology: NetworkTopology,
  placements: Placements,
): Generator<string> {
  // One look at each name is far cheaper than one at each of millions of lines.
  const isPlain = topology.root.members.every(({ name }) => printable(name) === name);
  for (const [, { hosts }] of placements) {
    let line = "";
    for (const { name } of hosts) line = line === "" ? name : `${line} ${name}`;
    yield isPlain ? line : printable(line);
  }
}

/** One JSON document with a block on each line, so that millions are never held in memory. */
export function* placementJson(heading: object, placements: Placements): Generator<string> {
  let pending = `${JSON.stringify(heading).slice(0, -1)},"blocks":[`;
  let separator = "";
  for (const [key, placement] of placements) {
    yield pending + separator;
    const hosts = placement.hosts.map((host) => host.name);
    pending = `  ${JSON.stringify({ key, ...placement, hosts })}`;
    separator = ",";
  }
  yield pending;
  yield "]}";
}
