import { counted } from "topo-internal";
import type { ScannedCluster } from "../model/cluster";
import {
  type Host,
  inTreeOrder,
  isGone,
  isRetiring,
  isSilent,
  namesOf,
  someHosts,
} from "../model/host";
import {
  type BlockName,
  type Doubt,
  type LayoutDoubt,
  type Problem,
  type ProblemTally,
  QUORUM,
  stopProblem,
} from "../model/problem";
import type { System } from "../model/system";

export interface SomeBlocks {
  readonly blocks: number;
  readonly examples: readonly BlockName[];
}

/** Blocks that one unknown puts in doubt. */
interface Doubted extends SomeBlocks {
  readonly hosts: readonly Host[];
}

/** `2 blocks (such as blk_7 of /logs/today)`, to start a sentence with. */
export function someBlocks(system: System, { blocks, examples }: SomeBlocks): string {
  const example = examples[0] && ` (${blocks > 1 ? "such as " : ""}${system.spell(examples[0])})`;
  return counted(blocks, system.words.block) + (example ?? "");
}

/** How to learn the racks of some hosts. One that is down may well have a rack, and not tell it. */
export function rackAdvice({ advice }: ScannedCluster, hosts: readonly Host[]): string {
  const down = hosts.filter(({ state }) => state === "dead").length;
  const steps = [(down === 0 || down < hosts.length) && advice.racks, down > 0 && advice.liveness];
  return steps.filter(Boolean).join(" ");
}

const LEAVING =
  "They are leaving service. Wait until their replicas are copied elsewhere, then look again.";

/** The rest of a sentence that starts with the blocks, then what would settle the doubt. */
function wordingOf(cluster: ScannedCluster, code: Doubt, behind: readonly Host[]): string {
  const { system, advice } = cluster;
  const hosts = someHosts(behind);
  const { host } = system.words;
  const shared: Partial<Record<Doubt, string>> = {
    "unplaced-hosts": `may depend on where ${host}s with an unknown rack really are: ${hosts}. ${rackAdvice(cluster, behind)}`,
    "undependable-hosts": `may depend on ${host}s that are not known to be up and in service: ${hosts}. ${behind.every(isRetiring) ? LEAVING : advice.liveness}`,
    "unseen-racks": `may not span enough racks, because the cluster may have more racks or hosts in service than the inputs show. ${advice.unseen ?? "Start those that are down"}, and bring the table up to date.`,
  };
  return system.wording?.doubts?.[code]?.(hosts) ?? shared[code]!;
}

export function doubtProblem(
  cluster: ScannedCluster,
  code: Doubt,
  { blocks, examples, hosts }: Doubted,
): Problem {
  const message = `${someBlocks(cluster.system, { blocks, examples })} ${wordingOf(cluster, code, hosts)}`;
  return stopProblem(code, message, { blocks, examples, hosts: namesOf(hosts) });
}

/** The hosts that each doubt about a block comes from. */
export const HOSTS_BEHIND: Readonly<Record<LayoutDoubt, (host: Host) => boolean>> = {
  "unplaced-hosts": (host) => !host.rack && !isGone(host),
  "undependable-hosts": (host) =>
    host.replicas > 0 && (isSilent(host) || isRetiring(host) || host.state === "dead"),
  "unseen-racks": () => false,
  "unverified-replicas": () => false,
  "unknown-replication": () => false,
  [QUORUM.unknown]: () => false,
};

export function talliedDoubt(cluster: ScannedCluster, code: Doubt, tally: ProblemTally) {
  const hosts = inTreeOrder(Array.from(tally.hosts.keys(), (id) => cluster.hosts[id]!));
  return doubtProblem(cluster, code, { blocks: tally.count, examples: tally.examples, hosts });
}
