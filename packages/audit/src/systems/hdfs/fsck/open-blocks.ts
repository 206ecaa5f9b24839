import { type BlockSink, DEPENDABLE } from "../../../model/block";
import type { HostDirectory } from "../../../model/listing";
import { HdfsBlock } from "./block";
import { fileNameOf } from "./file-line";
import type { ReplicaList } from "./replicas";

/** As in `ReplicaUC[[DISK]DS-1:NORMAL:192.0.2.1:50010|RBW]`. Before Hadoop 2.6 there is no address. */
const ADDRESS_IN_BRACES = /:NORMAL:([^|\s]+:\d+)\|/g;

/**
 * For a block that is being written, fsck lists the hosts that were chosen for it, even those that
 * have died since; and Hadoop 2.7 lists them without racks. A complete block on the same host settles
 * both. So an open block with a host that has shown none yet is held back to the end of the run.
 */
export class OpenBlocks {
  readonly #replicas: ReplicaList;
  readonly #hosts: HostDirectory;
  readonly #sink: BlockSink;
  readonly #block = new HdfsBlock(() => this.#name);
  #name = "";
  readonly #held: { path: string; pass: () => void }[] = [];

  constructor(replicas: ReplicaList, hosts: HostDirectory, sink: BlockSink) {
    this.#replicas = replicas;
    this.#hosts = hosts;
    this.#sink = sink;
  }

  /** False when the line names too few hosts to hold the block. */
  add(block: HdfsBlock, path: string, braces: string): boolean {
    const { count, bytes, striped, target, needed, firstParityPart, unverified, openFile } = block;
    const addresses = new Set(Array.from(braces.matchAll(ADDRESS_IN_BRACES), (match) => match[1]!));
    // Each host's id, or its address where the line gave no rack.
    const hosts = count > 0 ? [...block.hostIds.subarray(0, count)] : [...addresses];
    if (hosts.length < needed || hosts.length > block.hostIds.length) return false;
    const facts = { bytes, striped, needed, firstParityPart, unverified, openFile, open: true };
    const name = block.name();
    // These are empty where the listing gave the hosts in braces.
    const states = block.states.slice(0, count);
    const storage = block.storage.slice(0, count);
    const pass = () => {
      const directory = this.#hosts;
      const open = Object.assign(this.#block, facts);
      open.count = hosts.length;
      open.target = Math.max(target, hosts.length);
      this.#name = name;
      for (const [index, listed] of hosts.entries()) {
        const host = typeof listed === "string" ? directory.host(listed) : listed;
        const isAlive = this.#replicas.isSeenAlive(host) || directory.isReportedLive?.(host);
        const state = directory.replicaStates[host]! & (states[index] ?? ~0);
        open.hostIds[index] = host;
        open.parts[index] = index;
        open.storage[index] = storage[index] ?? 0;
        open.states[index] = isAlive ? state : state & ~DEPENDABLE;
      }
      this.#sink.block(open);
    };
    if (hosts.every((host) => this.#replicas.isSeenAlive(host))) pass();
    else this.#held.push({ path, pass });
    return true;
  }

  endRun(): void {
    for (const { path, pass } of this.#held.splice(0)) {
      this.#sink.file(fileNameOf(path), true);
      pass();
    }
  }
}
