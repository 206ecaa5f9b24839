import { TopoError } from "@topo/core";
import { takeCensus } from "../cluster/census";
import { Fleet } from "../cluster/fleet";
import type { Member } from "../cluster/member";
import type { BlockSink, ListingSummary } from "../listing/block";
import { type Listing, readListings } from "../listing/read";
import type { Notice } from "../report";
import type { System } from "../systems/system";
import { ListingPosition } from "./loss";
import { gapsOf } from "./notices";
import type { SurveyOptions } from "./options";
import { Rules } from "./rules";
import { type FailureOptions, Tallies } from "./tallies";

/** One pass over the listings, and all that is known after it. */
export interface Survey {
  readonly fleet: Fleet;
  readonly system: System;
  readonly listings: readonly ListingSummary[];
  readonly tallies: Tallies;
  readonly rules: Rules;
  /** The hosts that can take replicas. One of unknown rack does so only if no host has a rack. */
  readonly targets: readonly Member[];
  /** What the listings are known not to show. With any of these, nothing is safe. */
  readonly gaps: readonly Notice[];
  /** In ISO 8601. */
  readonly listedAt: string | undefined;
}

/** Listings, or a function that passes blocks from elsewhere to a sink. */
export type BlockSource =
  readonly Listing[] | ((fleet: Fleet, sink: BlockSink) => ListingSummary[]);

/** `watch` makes a further sink, which is shown every file and block of the same pass. */
export async function survey<Watcher extends BlockSink | undefined = undefined>(
  source: BlockSource,
  options: SurveyOptions & FailureOptions,
  watch?: (fleet: Fleet, position: ListingPosition) => Watcher,
): Promise<Survey & { readonly watcher: Watcher }> {
  const fleet = new Fleet(options);
  const position = new ListingPosition();
  const watcher = watch?.(fleet, position) as Watcher;
  const tallies = new Tallies(fleet, position, options, watcher);
  const listings =
    typeof source === "function"
      ? source(fleet, tallies)
      : await readListings(source, fleet, tallies, options.onProgress);
  tallies.finish();
  fleet.addIdleHosts(listings[0]!.file);
  const census = takeCensus(fleet, listings);
  fleet.complete(census.targets);
  const times = listings.flatMap(({ time = options.listedAt?.toISOString() }) => time ?? []);
  return {
    fleet,
    system: fleet.system,
    listings,
    tallies,
    rules: new Rules(fleet, census, listings, options),
    targets: census.targets,
    gaps: gapsOf(fleet, listings),
    listedAt: times.sort()[0],
    watcher,
  };
}

/**
 * For a question about racks, it is an error if no input gives any location, not even a
 * placeholder.
 */
export function requireRacks({ fleet: { members }, system, listings }: Survey): void {
  if (members.length === 0 || members.some((host) => host.rack ?? host.knownLocation)) return;
  const message = `Nothing gives the rack of any ${system.words.host}, such as ${members[0]!.name}. ${system.advice.racks}`;
  throw new TopoError("no-racks", message, { file: listings[0]!.file });
}
