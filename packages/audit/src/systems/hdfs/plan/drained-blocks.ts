import { textIn } from "../../../bytes/bytes";
import {
  type Block,
  type BlockSink,
  COPY,
  DEPENDABLE,
  type FileName,
  READABLE,
  STORAGE_TYPES,
} from "../../../model/block";
import { type Host, isRetiring, isRunning, isSilent } from "../../../model/host";
import { Problems } from "../../../model/problem";
import type { Scan } from "../../../scan/scan";
import type { FsckSummary } from "../fsck/summary";
import { DataCentres } from "./data-centres";
import type { DrainObstacle } from "./drain-obstacles";
import { hidesRemains, hostsOf, isOnAny, outlastsAny, unknownBad } from "./leaving";
import { NameNode } from "./name-node";
import type { HdfsOptions } from "./plan";

/** Follows each block through a decommission: where its new replicas go, and what would stop it. */
export class DrainedBlocks implements BlockSink {
  readonly nameNode: NameNode;
  readonly obstacles = new Problems<DrainObstacle>();
  /** What must be copied on account of each drained host. */
  readonly work: ReadonlyMap<Host, { replicas: number; bytes: number }>;
  /** What the NameNode has to copy anyway. It takes room too. */
  backlog = 0;
  readonly #hosts: readonly Host[];
  readonly #centres: DataCentres;
  readonly #depths: readonly number[];
  /** fsck does not list a dead host's replicas, so any block that lacks one may have had it there. */
  readonly #deadHost: Host | undefined;
  readonly #isDrained: Uint8Array;
  readonly #stays: (host: number) => boolean;
  readonly #defaultReplication: number;
  #file = "";

  constructor(
    scan: Scan<FsckSummary>,
    drained: readonly Host[],
    targets: readonly Host[],
    options: HdfsOptions,
  ) {
    const { hosts, outline } = scan.cluster;
    const work = new Map(drained.map((host) => [host, { replicas: 0, bytes: 0 }]));
    const stays = Uint8Array.from(hosts, (host) => Number(!work.has(host) && !isRetiring(host)));
    this.nameNode = new NameNode(scan, targets, options);
    this.work = work;
    this.#hosts = hosts;
    const { spreadDepth } = scan.rules.policyFor(false).options;
    this.#centres = new DataCentres(targets, spreadDepth);
    this.#depths = [outline.rackDepth, spreadDepth ?? []].flat();
    this.#defaultReplication = Math.max(
      ...scan.listings.map(({ defaultReplication }) => defaultReplication ?? Infinity),
    );
    this.#deadHost = drained.find((host) => !isRunning(host));
    this.#isDrained = Uint8Array.from(hosts, (host) => Number(work.has(host)));
    this.#stays = (host) => stays[host] === 1;
  }

  file({ view, start, end }: FileName): void {
    this.#file = textIn(view, start, end);
  }

  block(block: Block): void {
    const isTouched = isOnAny(block, this.#isDrained);
    const obstacle = block.open
      ? isTouched && this.#openObstacle(block)
      : this.#follow(block, isTouched);
    if (!obstacle) return;
    const file = this.#file;
    this.obstacles.add(obstacle, () => ({ file, block: block.name() })).addFile(file);
  }

  #openObstacle(block: Block): DrainObstacle {
    // The writer of an erasure-coded group does not replace a host that is removed.
    return block.striped || block.countOn(DEPENDABLE, this.#stays) === 0
      ? "open-files"
      : "open-blocks";
  }

  #follow(block: Block, isTouched: boolean): DrainObstacle | undefined {
    const isConcerned = isTouched || this.#deadHost !== undefined;
    if (block.isMissing()) return isConcerned || hidesRemains(block) ? "missing" : undefined;
    // At worst, the bad replicas are among those that stay.
    const bad = unknownBad(block, this.#hosts);
    const lacking = block.target - Math.max(0, block.countOn(COPY, this.#stays) - bad);
    if (!isTouched && lacking <= 0) return undefined;

    const holders = block.holders(this.#hosts);
    const drained = holders.filter(({ id }) => this.#isDrained[id]);
    const keepers = hostsOf(block, this.#hosts, COPY, this.#stays);
    const readable = hostsOf(block, this.#hosts, READABLE);
    const { striped, target } = block;
    const bytes = block.replicaBytes();
    // Any replica can be the source of a copy, but a part of a group is on one host only.
    const sources = striped && isTouched ? drained : readable;
    const storage = STORAGE_TYPES[block.storage[Math.max(0, holders.indexOf(drained[0]!))]!];
    const shortage = { striped, target, bytes, lacking, keepers, holders, sources, storage };
    const { hosts, wanted, fault } = this.nameNode.copy(shortage);
    if (!isConcerned) {
      this.backlog += hosts.length * bytes;
      return undefined;
    }
    // DatanodeAdminManager lets a host go once a block that asks for more has dfs.replication replicas.
    const after = [...keepers, ...hosts];
    const isLive = (host: Host) => host.state === "live" && this.nameNode.roomOn(host) >= 0;
    const live = after.filter(isLive).length - bad;
    const isEnough = fault && !striped && after.length < target && live >= this.#defaultReplication;
    for (let copy = 0; copy < (isEnough ? hosts.length : wanted); copy++) {
      const work = this.work.get(isTouched ? drained[copy % drained.length]! : this.#deadHost!)!;
      work.replicas++;
      work.bytes += bytes;
    }
    const answering = readable.filter((host) => !isSilent(host));
    if (bad > 0 && answering.length - bad < block.needed) return "unverified-replicas";
    if (fault && !isEnough) return fault;
    // A replica that is beyond the replication, or on a decommissioned host, is about to go anyway.
    const held = hostsOf(
      block,
      this.#hosts,
      READABLE,
      (id) => this.#hosts[id]!.state !== "decommissioned",
    );
    const before = target > block.needed ? held : [];
    return (
      this.#thinning(block, readable, after) ??
      this.#exposure(block.needed, before, after) ??
      this.#centres.exposure(shortage, before, block.needed, hosts.length) ??
      (fault && "fewer-replicas")
    );
  }

  /** The NameNode would finish, but leave the block less safe than it is. */
  #thinning({ needed, target }: Block, before: Host[], after: Host[]): DrainObstacle | undefined {
    const isSure = (host: Host) => isRunning(host) && !isSilent(host);
    const sureBefore = before.filter(isSure).length;
    const sureAfter = after.filter(isSure).length;
    const isThinner = sureAfter < Math.min(sureBefore, target) && after.length > sureAfter;
    return sureBefore < needed || isThinner ? "undependable-hosts" : undefined;
  }

  #exposure(needed: number, before: Host[], after: Host[]): DrainObstacle | undefined {
    const isExposed = this.#depths.some(
      (depth) => !outlastsAny(depth, after, needed) && outlastsAny(depth, before, needed),
    );
    return isExposed ? "fault-tolerance" : undefined;
  }
}
