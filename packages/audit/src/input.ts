import { TopoError } from "@topo/core";
import { splitPort } from "topo-internal";
import { type Chunks, unpack } from "./bytes/unpack";
import { Cluster } from "./model/cluster";
import type { Scope } from "./model/report";
import type { Source } from "./model/system";
import type { PlanningSystem } from "./plan/planner";
import type { ScanOptions } from "./scan/options";
import { detect } from "./sources/detect";
import { type Listing, listingSource } from "./sources/listings";
import { LISTED_SYSTEMS, type ListedSystem } from "./systems/index";
import type { ReplicaRecord } from "./systems/records/read";
import { recordsSource } from "./systems/records/system";

/** Listings as text, bytes or streams, or a function that opens them afresh for each reading. */
export type ListingInput = Listed | (() => Listed);
type Listed = Chunks | Listing | readonly Listing[];

/** What every audit, plan and restart takes. */
export type Input = ListingInput | Iterable<ReplicaRecord> | Source<PlanningSystem>;

const has = (value: unknown, key: PropertyKey) => key in Object(value);
const isChunk = (value: unknown) => typeof value === "string" || ArrayBuffer.isView(value);

function listingsIn(input: unknown, file: string | undefined): readonly Listing[] {
  if (has(input, "chunks")) return [input as Listing];
  if (Array.isArray(input) && input.every((item) => has(item, "chunks"))) return input;
  if (has(input, Symbol.iterator) || has(input, Symbol.asyncIterator)) {
    return [{ chunks: input as Chunks, file }];
  }
  const message =
    "The input must be a listing's text, bytes or stream, a list of { chunks, file }, a function that gives one of those, records, or a source.";
  throw new TopoError("not-a-listing", message);
}

/** The first item of an iterable that may be good for one pass only, and all its items again. */
function peekAt(items: Iterable<unknown>): [unknown, Iterable<unknown>] {
  if (Array.isArray(items)) return [items[0], items];
  const rest = items[Symbol.iterator]();
  const { done, value } = rest.next();
  function* all() {
    if (!done) yield value;
    yield* { [Symbol.iterator]: () => rest };
  }
  return [value, all()];
}

/** With `expectsRecords`, an empty input is a store with no records, and not a missing listing. */
export async function sourceOf(
  input: Input,
  { file, onProgress }: Pick<ScanOptions, "onProgress"> & { readonly file?: string } = {},
  expectsRecords = false,
): Promise<Source<PlanningSystem>> {
  const listed = (given: Parameters<typeof listingSource>[0]) =>
    listingSource(given, LISTED_SYSTEMS, onProgress);
  if (typeof input === "function") return listed(() => listingsIn(input(), file));
  if (has(input, "system")) return input as Source<PlanningSystem>;
  if (isChunk(input) || !has(input, Symbol.iterator)) return listed(listingsIn(input, file));
  const [first, items] = peekAt(input as Iterable<unknown>);
  const isRecords = first === undefined ? expectsRecords : !isChunk(first) && !has(first, "chunks");
  if (isRecords) return recordsSource(items as Iterable<ReplicaRecord>);
  return listed(listingsIn(has(first, "chunks") ? [...items] : items, file));
}

/**
 * Tells a listing from a table or any other file, for which it gives `undefined`. It reads past log
 * lines, and stops at the first line that only one system's tool prints.
 */
export async function listingSystem(chunks: Chunks): Promise<ListedSystem | undefined> {
  const { system, close } = await detect(await unpack(chunks), LISTED_SYSTEMS);
  await close();
  return system?.name as ListedSystem | undefined;
}

/** Reads the listings for their hosts and their scope, and judges no block. */
async function skim(input: Input) {
  const { system, read } = await sourceOf(input);
  const cluster = new Cluster(system, {});
  const listings = await read({ hosts: cluster, sink: { file() {}, block() {} }, inputs: {} });
  return { hosts: cluster.hosts, scope: system.scope(listings) };
}

/** What some listings cover, as in their report. It needs no racks and no other file. */
export async function listedScope(input: Input): Promise<Scope> {
  return (await skim(input)).scope;
}

/** The addresses of the hosts in some listings, without ports, to ask a topology script or DNS about. */
export async function listedAddresses(input: Input): Promise<string[]> {
  const servers = (await skim(input)).hosts.map(({ name }) => splitPort(name));
  return [...new Set(servers.flatMap(({ host, port }) => (port === undefined ? [] : host)))];
}
