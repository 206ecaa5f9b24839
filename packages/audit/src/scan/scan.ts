import { TopoError } from "@topo/core";
import type { BlockSink } from "../model/block";
import { Cluster, type ScannedCluster } from "../model/cluster";
import type { Host } from "../model/host";
import { type ListingSummary, total } from "../model/listing";
import { ListingPosition } from "../model/loss";
import type { Problem, ProblemWith } from "../model/problem";
import type { Quorum } from "../model/quorum";
import type { Source, System } from "../model/system";
import type { ScanOptions } from "./options";
import { countRacks } from "./rack-count";
import { Rules } from "./rules";
import { type Question, Tallies } from "./tallies";

/** One pass over a source, and all that is known after it. It is read-only. */
export interface Scan<Summary = ListingSummary> {
  readonly cluster: ScannedCluster;
  readonly system: System;
  readonly listings: readonly Summary[];
  readonly tallies: Readonly<Omit<Tallies, "file" | "block" | "finish">>;
  readonly rules: Rules;
  /** The hosts that can take replicas. One of unknown rack does so only if no host has a rack. */
  readonly targets: readonly Host[];
  /** What the listings are known not to show. With any of these, nothing is safe. */
  readonly gaps: readonly Problem[];
  /** Those of them that may hide a fault. A block that is being written is never judged. */
  readonly hidingGaps: readonly Problem[];
  /** As the source states them. */
  readonly quorums: readonly Quorum[];
  /** Says so if the listings cover only a part of the cluster. */
  readonly scopeWarnings: readonly Problem[];
  /** In ISO 8601. */
  readonly listedAt: string | undefined;
  /** Why some of these hosts may hold blocks that the listings lack. */
  unlistedOn(hosts: readonly Host[]): ProblemWith<"hosts">[];
  /** Shows a sink every block again, now that the racks, loads and states of all hosts are known. */
  reread(sink: BlockSink): Promise<void>;
}

/** `watch` makes a further sink, which is shown every file and block of the same pass. */
export async function scanCluster<Watcher extends BlockSink | undefined = undefined>(
  source: Source,
  options: ScanOptions,
  watch?: (cluster: ScannedCluster, position: ListingPosition) => Watcher,
  question: Question = {},
): Promise<Scan & { readonly watcher: Watcher }> {
  const { system } = source;
  const cluster = new Cluster(system, options);
  const position = new ListingPosition();
  const watcher = watch?.(cluster, position) as Watcher;
  const tallies = new Tallies(cluster, position, question, watcher);
  const readInto = (sink: BlockSink) => source.read({ hosts: cluster, sink, inputs: options });
  const listings = await readInto(tallies);
  tallies.finish(cluster.hosts);
  cluster.addIdleHosts(listings[0]!.file);
  const racks = countRacks(cluster, listings);
  cluster.complete();
  // Not by the listing's total, which may or may not count a block that is being written.
  if (tallies.except.blocks > 0 && tallies.count(() => true).blocks + tallies.open === 0) {
    throw new TopoError("invalid-option", `\`except\` leaves out every ${system.words.block}.`);
  }
  const times = listings.flatMap(({ time = options.listedAt?.toISOString() }) => time ?? []);
  const gaps = [
    ...listings.flatMap(({ doubts }) => doubts),
    ...(system.checks?.gaps(cluster.hosts, listings, options) ?? []),
  ];
  return {
    cluster,
    system,
    listings,
    tallies,
    rules: new Rules(cluster, racks, listings, options),
    targets: racks.targets,
    gaps,
    quorums: listings.flatMap(({ quorums = [] }) => quorums),
    hidingGaps: gaps.filter(({ code }) => code !== "unlisted-open-blocks"),
    scopeWarnings: system.checks?.scopeWarnings(listings) ?? [],
    listedAt: times.sort()[0],
    unlistedOn: (hosts) => system.checks?.unlisted(hosts, listings) ?? [],
    watcher,
    async reread(sink) {
      if (total(await readInto(sink), "blocks") === total(listings, "blocks")) return;
      throw new TopoError("damaged-listing", "The listing changed while it was read. Plan again.");
    },
  };
}

/** For a question about racks, it is an error if no input gives any location, not even a placeholder. */
export function requireRacks({ cluster: { hosts, advice }, system, listings }: Scan): void {
  if (hosts.length === 0 || hosts.some((host) => host.rack ?? host.knownLocation)) return;
  const message = `Nothing gives the rack of any ${system.words.host}, such as ${hosts[0]!.name}. ${advice.racks}`;
  throw new TopoError("no-racks", message, { file: listings[0]!.file });
}
