import type { StorageType } from "@topo/core";
import {
  type Constraint,
  createPolicy,
  type Policy,
  type StoragePolicyName,
  seededRandom,
} from "@topo/placement";
import { type Host, namesOf } from "../../../model/host";
import { treeOf } from "../../../plan/tree";
import type { Scan } from "../../../scan/scan";
import type { HdfsOptions } from "./plan";
import { spareOn } from "./settings";

/** Beside each replica, a DataNode keeps 4 bytes of checksum for every 512. */
export const onDisk = (bytes: number) => bytes * (1 + 4 / 512);

/** A search that fails looks at every host. The first settles the verdict, so later ones are rationed. */
const MOST_LOOKS_IN_VAIN = 2_000_000;

const STORAGE_POLICIES: Partial<Record<StorageType, StoragePolicyName>> = {
  ARCHIVE: "COLD",
  SSD: "ALL_SSD",
  NVDIMM: "ALL_NVDIMM",
};

export type CopyFault = "too-few-hosts" | "no-room" | "storage-type" | "policy";

function faultFor(constraint: Constraint): CopyFault {
  if (constraint === "storage-type") return constraint;
  return ["hosts", "in-service", "excluded", "weight"].includes(constraint)
    ? "too-few-hosts"
    : "policy";
}

/** A block that needs new replicas. */
export interface Shortage {
  readonly striped: boolean;
  readonly target: number;
  readonly bytes: number;
  readonly lacking: number;
  /** Make no copy beyond those that are lacking, whatever the policy asks for. */
  readonly isExact?: boolean;
  /** The hosts whose replicas stay, and those that hold one in any state. */
  readonly keepers: readonly Host[];
  readonly holders: readonly Host[];
  readonly sources: readonly Host[];
  readonly storage: StorageType | undefined;
}

/**
 * Places new replicas as the NameNode does: by the policy, at random among the hosts with room. A
 * chooser that took the emptiest host would promise a fit that the NameNode does not find.
 */
export class NameNode {
  /** By host id. */
  readonly received: { replicas: number; bytes: number }[];
  readonly sent: Float64Array;
  readonly #hosts: ReadonlyMap<string, Host>;
  readonly #free: readonly number[];
  readonly #policies: readonly Policy[];
  readonly #hasRacks: boolean;
  readonly #random = seededRandom(1);
  #looksInVain = 0;

  constructor(scan: Scan, targets: readonly Host[], options: HdfsOptions) {
    const { cluster, rules } = scan;
    const { hosts } = cluster;
    const topology = treeOf(scan, targets);
    this.received = hosts.map(() => ({ replicas: 0, bytes: 0 }));
    this.#free = hosts.map((host) => (host.status?.remaining ?? Infinity) - spareOn(host, options));
    this.sent = new Float64Array(hosts.length);
    this.#hosts = new Map(hosts.map((host) => [host.name, host]));
    this.#hasRacks = cluster.hasRacks();
    this.#policies = [false, true].map((striped) => {
      const rule = rules.policyFor(striped);
      return createPolicy(rule.name, topology, { ...rule.options, random: this.#random });
    });
  }

  roomOn({ id }: Host): number {
    return this.#free[id]! - onDisk(this.received[id]!.bytes);
  }

  /** Where there is no room, the copies are still counted, which shows how far over a rack would be. */
  copy(shortage: Shortage): { hosts: Host[]; wanted: number; fault?: CopyFault } {
    const { striped, target, bytes, lacking, keepers, holders, sources, storage } = shortage;
    const policy = this.#policies[Number(striped)]!;
    // A replica of unknown rack counts as a copy, but never as a further rack.
    const existing = namesOf(keepers.filter(({ rack }) => rack || !this.#hasRacks));
    const { additionalReplicas } = policy.verify(existing, { replication: target });
    const forPolicy = shortage.isExact
      ? 0
      : additionalReplicas - (keepers.length - existing.length);
    const wanted = Math.max(lacking, forPolicy);
    if (wanted <= 0) return { hosts: [], wanted: 0 };
    const source = sources[Math.floor(this.#random() * sources.length)]!;
    const request = {
      replicas: existing.length + wanted,
      existing,
      exclude: namesOf(holders),
      writer: source.name,
      storagePolicy: storage && STORAGE_POLICIES[storage],
    };
    const hasRoom = ({ name }: { name: string }) =>
      this.roomOn(this.#hosts.get(name)!) >= onDisk(bytes);
    let placement = policy.choose(request);
    let fault = placement.shortfall && faultFor(placement.shortfall.constraint);
    if (!fault && !placement.hosts.every(hasRoom)) {
      const maySearch = this.#looksInVain < MOST_LOOKS_IN_VAIN;
      const roomy = maySearch && policy.choose({ ...request, filter: hasRoom });
      if (roomy && !roomy.shortfall) placement = roomy;
      else {
        fault = "no-room";
        this.#looksInVain += this.#hosts.size;
      }
    }
    const hosts = placement.hosts.map(({ name }) => this.#hosts.get(name)!);
    for (const { id } of hosts) {
      this.received[id]!.replicas++;
      this.received[id]!.bytes += bytes;
    }
    this.sent[source.id]! += hosts.length * bytes;
    return { hosts, wanted, fault };
  }
}
