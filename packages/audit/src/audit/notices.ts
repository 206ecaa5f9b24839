import { counted, grouped, someOf, sum } from "topo-internal";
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

/** For each doubt: the rest of a sentence that starts with the blocks, then what would settle it. */
const DOUBTS = {
  "unplaced-hosts": ({ advice, words }: System, hosts: string) =>
    `may depend on the rack of a ${words.host} whose rack is unknown: ${hosts}. ${advice.racks}`,
  "unseen-racks": () =>
    "may be on too few racks: the cluster may have racks that the inputs do not show as in service. Add `status`, and bring the table up to date.",
  "undependable-hosts": ({ advice, words }: System, hosts: string) =>
    `may depend on a ${words.host} that is not answering or is out of service: ${hosts}. ${advice.liveness}`,
  "unverified-replicas": () =>
    "may depend on a corrupt or retired replica: fsck lists more replicas than it counts as live, and does not say which are. List again with -replicaDetails -maintenance.",
  "volatile-replicas": (_: System, hosts: string) =>
    `would be left only in memory (RAM_DISK), on ${hosts}. Wait until the replicas are on disk.`,
  "below-min-isr": (_: System, hosts: string) =>
    `would have fewer in-sync replicas than min.insync.replicas, and refuse writes with acks=all. Keep more of these running: ${hosts}.`,
  "unknown-min-isr": () =>
    "may fall below min.insync.replicas, which the listing does not state. Give the brokers' value with `minIsr`; Kafka's default is 1.",
};

export type Doubt = keyof typeof DOUBTS;

export function doubtNotice(
  system: System,
  code: Doubt,
  { blocks, examples, hosts }: Doubted,
): Notice {
  const { block, file } = examples[0]!;
  const example = `${blocks > 1 ? "such as " : ""}${block} of ${file}`;
  const subject = `${counted(blocks, system.words.block)} (${example})`;
  const message = `${subject} ${DOUBTS[code](system, someHosts(hosts))}`;
  return { code, message, blocks, examples, hosts: namesOf(hosts) };
}

/** What the listings are known not to show. With any of these, nothing is called safe or healthy. */
export function gapsOf({ members }: Fleet, listings: readonly ListingSummary[]): Notice[] {
  const liveHosts = largest(listings, "liveHosts") || Infinity;
  const holders = members.filter((host) => host.replicas > 0 && isRunning(host)).length;
  return [
    ...listings.flatMap(({ doubts }) => doubts),
    ...noticesThatApply([
      [
        "dead-hosts-listed",
        holders > liveHosts,
        `Replicas are listed on ${grouped(holders)} hosts, but fsck counts ${liveHosts} live. Add \`status\` to tell which are dead, or list again in a minute.`,
      ],
    ]),
  ];
}
