import { counted, groupBy, grouped, someOf, sum } from "topo-internal";
import { largest } from "../cluster/census";
import type { Fleet } from "../cluster/fleet";
import { isRunning, type Member, namesOf } from "../cluster/member";
import type { ListingSummary } from "../listing/block";
import type { BlockName, Notice } from "../report";
import type { System } from "../systems/system";

/** How many blocks a report names as examples of a count. */
export const EXAMPLES = 3;

export function total(
  listings: readonly ListingSummary[],
  count: "files" | "blocks" | "misReplicated" | "wrongStorage",
): number {
  return sum(listings.map((listing) => listing[count] ?? 0));
}

export function noticesThatApply(
  entries: readonly [code: string, applies: boolean, message: string][],
): Notice[] {
  return entries.filter(([, applies]) => applies).map(([code, , message]) => ({ code, message }));
}

/** `192.0.2.1:9866 (dn1), 192.0.2.2:9866 (dn2) …`, for a message. */
export function someHosts(hosts: readonly Member[]): string {
  return someOf(hosts.map(({ name, hostname }) => (hostname ? `${name} (${hostname})` : name)));
}

/** Blocks that one unknown puts in doubt. */
export interface Doubted {
  readonly blocks: number;
  readonly examples: readonly BlockName[];
  readonly hosts: readonly Member[];
}

/** `2 blocks (such as blk_7 of /logs/today)`, to start a sentence with. */
export function someBlocks(system: System, { blocks, examples }: Omit<Doubted, "hosts">): string {
  const example = examples[0] && ` (${blocks > 1 ? "such as " : ""}${system.spell(examples[0])})`;
  return counted(blocks, system.words.block) + (example ?? "");
}

/** For each doubt: the rest of a sentence that starts with the blocks, then what would settle it. */
const DOUBTS = {
  "unplaced-hosts": ({ advice, words }: System, hosts: string) =>
    `may depend on where ${words.host}s with an unknown rack really are: ${hosts}. ${advice.racks}`,
  "unseen-racks": () =>
    "may not span enough racks, because the cluster may have more racks in service than the inputs show. Add `status`, and bring the table up to date.",
  "undependable-hosts": ({ advice, words }: System, hosts: string) =>
    `may depend on ${words.host}s that are not known to be up and in service: ${hosts}. ${advice.liveness}`,
  "unverified-replicas": () =>
    "may depend on a corrupt or decommissioned replica. fsck lists more replicas than it counts as live, and does not say which are bad. Run fsck again with -replicaDetails -maintenance.",
  "unknown-replication": () =>
    "may lack a replica or a rack. Hadoop 2 does not list a file's replication, and replicas that are not live hide it. Run fsck again when no host is decommissioning, in maintenance or newly dead.",
  "volatile-replicas": (_: System, hosts: string) =>
    `would be left only in memory (RAM_DISK), on ${hosts}. Wait until the replicas are on disk.`,
  "below-min-isr": (_: System, hosts: string) =>
    `would have fewer in-sync replicas than min.insync.replicas, and refuse writes with acks=all. Keep more of these brokers running: ${hosts}.`,
  "unknown-min-isr": () =>
    "may fall below min.insync.replicas, which the listing does not show. Give the brokers' setting with `minIsr`; Kafka's default is 1.",
};

export type Doubt = keyof typeof DOUBTS;

export function doubtNotice(
  system: System,
  code: Doubt,
  { blocks, examples, hosts }: Doubted,
): Notice {
  const message = `${someBlocks(system, { blocks, examples })} ${DOUBTS[code](system, someHosts(hosts))}`;
  return { code, message, blocks, examples, hosts: namesOf(hosts) };
}

/** What the listings are known not to show. With any of these, nothing is called safe or healthy. */
export function gapsOf({ members, options }: Fleet, listings: readonly ListingSummary[]): Notice[] {
  // Name services may have DataNodes of their own, but only a report can show that they do.
  const withBlocks = listings.filter(({ blocks }) => blocks > 0);
  const services = groupBy(withBlocks, ({ blockPool }) => options.status && blockPool).values();
  const liveHosts = sum([...services].map((runs) => largest(runs, "liveHosts"))) || Infinity;
  const holders = members.filter((host) => host.replicas > 0 && isRunning(host)).length;
  return [
    ...listings.flatMap(({ doubts }) => doubts),
    ...noticesThatApply([
      [
        "dead-hosts-listed",
        holders > liveHosts,
        `Replicas are listed on ${grouped(holders)} hosts, but fsck counts ${liveHosts} live. To tell which are dead, give a new dfsadmin report as \`status\`, or run fsck again in a minute.`,
      ],
    ]),
  ];
}
