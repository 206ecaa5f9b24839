import type { StorageType } from "@topo/core";
import { createMender, type MendedSet, type Mender } from "@topo/placement";
import { type Block, COPY, READABLE, STORAGE_TYPES } from "../../../model/block";
import { type Host, isSilent } from "../../../model/host";
import type { Move } from "../../../plan/plan";
import { treeOf } from "../../../plan/tree";
import type { Layout } from "../../../scan/layouts";
import type { Scan } from "../../../scan/scan";
import type { HdfsBlock } from "../fsck/block";

/** The parts that a striped group lacks. A short group skips the data parts that it has no bytes for. */
function absentParts(
  { target, needed, firstParityPart }: HdfsBlock,
  held: readonly number[],
): number[] {
  const skipped = firstParityPart - needed;
  const all = Array.from({ length: target }, (_, at) => (at < needed ? at : at + skipped));
  return all.filter((part) => !held.includes(part));
}

/** Of two copies of one part, the NameNode keeps one that has a rack to itself. That one comes first. */
function indexesOf({ count, hostIds, striped }: Block, hosts: readonly Host[]): number[] {
  const indexes = [...Array(count).keys()];
  if (!striped) return indexes;
  const racks = indexes.map((index) => hosts[hostIds[index]!]!.rack);
  const shares = racks.map((rack) => Number(racks.indexOf(rack) !== racks.lastIndexOf(rack)));
  return indexes.sort((a, b) => shares[a]! - shares[b]!);
}

/** Asks the placement engine how to mend each block, and words its answer as HDFS's moves. */
export class BlockMoves {
  readonly #scan: Scan;
  readonly #mender: Mender;
  readonly #byName: ReadonlyMap<string, Host>;

  constructor(scan: Scan) {
    const { cluster, rules, targets } = scan;
    const byName = new Map(cluster.hosts.map((host) => [host.name, host]));
    const hasSpace = targets.every(({ status }) => status?.capacity && status.used !== undefined);
    const { name: policy, options } = rules.policyFor(false);
    const statusOf = ({ name }: { name: string }) => byName.get(name)!.status;
    this.#scan = scan;
    this.#byName = byName;
    this.#mender = createMender(treeOf(scan, targets), {
      ...options,
      policy,
      leaders: false,
      room: (host) => statusOf(host)?.remaining,
      weight: (host) => (hasSpace && statusOf(host)?.capacity) || 1,
      load: (host) => (hasSpace ? statusOf(host)?.used : undefined) ?? byName.get(host.name)!.bytes,
    });
  }

  of(file: string, block: HdfsBlock, layout: Layout): Omit<MendedSet, "moves"> & { moves: Move[] } {
    const { cluster, rules } = this.#scan;
    const [hosts, lagging, exclude]: [string[], string[], string[]] = [[], [], []];
    const parts: number[] = [];
    const storageTypes: StorageType[] = [];
    for (const index of indexesOf(block, cluster.hosts)) {
      const host = cluster.hosts[block.hostIds[index]!]!;
      const state = block.states[index]!;
      // A host with a corrupt replica, or with a second copy of a part, can take no other.
      if ((state & COPY) === 0 || (block.striped && parts.includes(block.parts[index]!))) {
        exclude.push(host.name);
        continue;
      }
      hosts.push(host.name);
      parts.push(block.parts[index]!);
      if ((state & READABLE) === 0 || isSilent(host)) lagging.push(host.name);
      const type = STORAGE_TYPES[block.storage[index]!];
      if (type) storageTypes.push(type === "RAM_DISK" ? "DISK" : type);
    }
    const mended = this.#mender.mend({
      id: block.name(),
      hosts,
      lagging,
      exclude,
      needed: block.needed,
      size: block.replicaBytes(),
      // Where fsck counts fewer copies than it lists, the difference is made up besides.
      replication: Math.min(hosts.length, layout.target) + rules.copiesShort(layout),
      policy: rules.policyFor(block.striped).name,
      storageTypes: storageTypes.length > 0 ? storageTypes : undefined,
    });
    const absent = block.striped ? absentParts(block, parts) : [];
    const moves = mended.moves.map(({ set, from, to, bytes }): Move => {
      const addition = block.striped ? "rebuild" : "copy";
      const moved = block.striped && from !== undefined;
      const part = moved ? parts[hosts.indexOf(from)] : absent.shift();
      const toLocation = this.#byName.get(to)!.location;
      return {
        file,
        block: set,
        kind: from ? "move" : addition,
        part,
        from,
        to,
        toLocation,
        bytes,
      };
    });
    return { ...mended, moves };
  }
}
