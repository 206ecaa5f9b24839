import { counted, remembered, someOf } from "topo-internal";
import type { BlockName, RestartObstacle, Words } from "../report";
import type { System } from "../systems/system";
import type { Units } from "./units";

/** For each cause: the reason, worded to follow "It" or "Each", and the remedy. */
const CAUSES = {
  "single-replica": ({ block, file }: Words) => [
    `holds a ${block} whose replication factor is 1`,
    `Raise the ${file}'s replication, or accept the outage with \`ignoreSingleReplica\`.`,
  ],
  "too-few-replicas": ({ block }: Words) => [
    `holds a ${block} that has no live replica to spare now`,
    `Wait until the ${block} is fully replicated on hosts that are in service, then take a new listing.`,
  ],
  "keep-too-high": ({ block, file }: Words) => [
    `holds a ${block} whose replication factor is too low for \`keep\``,
    `Raise the ${file}'s replication, or lower \`keep\`.`,
  ],
  "min-isr-too-high": ({ block }: Words) => [
    `holds a ${block} whose min.insync.replicas is as high as its replication factor`,
    "Raise the topic's replication factor with topo plan, or lower its min.insync.replicas.",
  ],
  "below-min-isr": ({ block }: Words) => [
    `holds a ${block} that would have fewer in-sync replicas than min.insync.replicas`,
    "Start the brokers that are down, wait until the replicas are in sync, then take a new listing.",
  ],
  "unknown-min-isr": ({ block }: Words) => [
    `holds a ${block} whose min.insync.replicas the listing does not state`,
    "Give the brokers' value with `minIsr`; Kafka's default is 1.",
  ],
  "unverified-replicas": ({ block }: Words) => [
    `holds a ${block} whose other replicas may be corrupt or out of service`,
    "Run fsck again with -replicaDetails -maintenance.",
  ],
  "shared-host": ({ block }: Words) => [
    `holds more of one ${block}'s replicas than it can spare`,
    "Move one of them to another machine.",
  ],
};

export type Cause = keyof typeof CAUSES;

interface Tally {
  blocks: number;
  readonly example: BlockName;
}

/** The hosts that can be in no batch, and the blocks that prevent each one from stopping. */
export class Blockers {
  readonly #hosts = new Set<number>();
  readonly #tallies = new Map<Cause, Map<number, Tally>>();

  has(host: number): boolean {
    return this.#hosts.has(host);
  }

  add(host: number, cause: Cause, nameBlock: () => BlockName): void {
    this.#hosts.add(host);
    const byHost = remembered(this.#tallies, cause, () => new Map<number, Tally>());
    remembered(byHost, host, () => ({ blocks: 0, example: nameBlock() })).blocks++;
  }

  /** One obstacle for each cause that holds up any of these hosts. */
  obstacles(hosts: readonly number[], units: Units, system: System) {
    const { words } = system;
    return [...this.#tallies].flatMap(([code, tallies]): RestartObstacle[] => {
      const held = hosts.filter((host) => tallies.has(host));
      if (held.length === 0) return [];
      const byHost = held.map((host) => ({ name: units.nameOf(host), ...tallies.get(host)! }));
      const names = byHost.map(({ name }) => name);
      const [reason, remedy] = CAUSES[code](words);
      const subject = `${counted(names.length, words.host)} cannot stop: ${someOf(held.map(units.labelOf))}.`;
      const message = `${subject} ${names.length > 1 ? "Each" : "It"} ${reason}, such as ${system.spell(byHost[0]!.example)}. ${remedy}`;
      return [{ code, message, hosts: names, byHost }];
    });
  }
}
