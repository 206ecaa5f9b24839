import { textIn } from "../../../bytes/bytes";
import {
  type Block,
  type BlockSink,
  DEPENDABLE,
  type FileName,
  READABLE,
  STORAGE_TYPES,
} from "../../../model/block";
import {
  type FailureDomain,
  type Host,
  isRetiring,
  isRunning,
  isSilent,
} from "../../../model/host";
import { Problems } from "../../../model/problem";
import type { Scan } from "../../../scan/scan";
import type { MaintenanceObstacle } from "./drain-obstacles";
import { fatalDomains, hidesRemains, hostsOf, isOnAny, unknownBad } from "./leaving";
import { NameNode } from "./name-node";
import type { HdfsOptions } from "./plan";
import { settingsOf } from "./settings";

/**
 * Follows each block into maintenance. The NameNode lets a host go once each of its blocks has a few
 * live replicas elsewhere, or as many parts as reading takes, and copies no more than that.
 */
export class MaintainedBlocks implements BlockSink {
  readonly nameNode: NameNode;
  readonly obstacles = new Problems<MaintenanceObstacle>();
  readonly work = { replicas: 0, bytes: 0 };
  /** The blocks that one more host or rack would take with it, and does not today. */
  readonly exposedTo = { host: new Map<string, number>(), rack: new Map<string, number>() };
  readonly #hosts: readonly Host[];
  readonly #rackDepth: number;
  readonly #isMaintained: Uint8Array;
  /** fsck does not list a dead host's replicas, so a missing block may be on it. */
  readonly #hasHostAway: boolean;
  readonly #stays: (host: number) => boolean;
  readonly #leastLive: readonly number[];
  #file = "";

  constructor(
    scan: Scan,
    maintained: ReadonlySet<Host>,
    targets: readonly Host[],
    options: HdfsOptions,
  ) {
    const { hosts, outline } = scan.cluster;
    this.nameNode = new NameNode(scan, targets, options);
    this.#hosts = hosts;
    this.#rackDepth = outline.rackDepth;
    this.#isMaintained = Uint8Array.from(hosts, (host) => Number(maintained.has(host)));
    this.#hasHostAway = [...maintained].some((host) => !isRunning(host));
    this.#stays = (id) => !this.#isMaintained[id] && !isRetiring(hosts[id]!);
    this.#leastLive = settingsOf(options, "leastLive");
  }

  file({ view, start, end }: FileName): void {
    this.#file = textIn(view, start, end);
  }

  block(block: Block): void {
    const mayBeHidden =
      hidesRemains(block) || (this.#hasHostAway && !block.open && block.isMissing());
    const obstacle = (mayBeHidden || isOnAny(block, this.#isMaintained)) && this.#follow(block);
    if (!obstacle) return;
    const file = this.#file;
    this.obstacles.add(obstacle, () => ({ file, block: block.name() })).addFile(file);
  }

  #follow(block: Block): MaintenanceObstacle | undefined {
    const { striped, needed, target } = block;
    const least = striped ? needed : Math.min(Math.max(...this.#leastLive), target);
    const live = hostsOf(block, this.#hosts, READABLE, this.#stays);
    const bad = unknownBad(block, this.#hosts);
    if (block.open) {
      const kept = block.countOn(DEPENDABLE, this.#stays);
      return kept < Math.max(least, needed) ? "open-files" : undefined;
    }
    if (block.isMissing()) return "missing";
    const readable = hostsOf(block, this.#hosts, READABLE);
    const sure = hostsOf(block, this.#hosts, DEPENDABLE, this.#stays);
    const answers = (id: number) => !isSilent(this.#hosts[id]!);
    const lacking = least - live.length;
    if (lacking > 0) {
      const { hosts, fault } = this.#copy(block, live, readable, lacking);
      if (fault) return fault;
      if (block.countOn(READABLE, answers) < needed) return "undependable-hosts";
      sure.push(...hosts.slice(0, lacking));
    }
    const isUncopied = !striped && live.length === 0 && this.#leastLive.includes(0);
    if (isUncopied) return "no-live-replica";
    if (sure.length < needed)
      return live.some(isSilent) ? "undependable-hosts" : "volatile-replicas";
    if (sure.length - bad < needed) return "unverified-replicas";
    this.#expose(readable, sure, needed);
    return undefined;
  }

  #copy(block: Block, keepers: readonly Host[], sources: readonly Host[], lacking: number) {
    const holders = block.holders(this.#hosts);
    const leaving = holders.findIndex(({ id }) => this.#isMaintained[id]);
    const bytes = block.replicaBytes();
    this.work.replicas += lacking;
    this.work.bytes += lacking * bytes;
    return this.nameNode.copy({
      striped: block.striped,
      target: keepers.length + lacking,
      storage: STORAGE_TYPES[block.storage[leaving]!],
      isExact: true,
      ...{ bytes, lacking, keepers, holders, sources },
    });
  }

  #expose(before: readonly Host[], after: readonly Host[], needed: number): void {
    const count = (tally: Map<string, number>, { path }: FailureDomain) =>
      tally.set(path, (tally.get(path) ?? 0) + 1);
    for (const host of after.length === needed ? after : []) {
      if (before.length > needed || !before.includes(host))
        count(this.exposedTo.host, host.asDomain);
    }
    for (const rack of fatalDomains(this.#rackDepth, after, needed)) {
      if (rack && !fatalDomains(this.#rackDepth, before, needed).includes(rack))
        count(this.exposedTo.rack, rack);
    }
  }
}
