import { listedScope, listingSystem, optionsOfSystem } from "@topo/audit";
import { isTopoError } from "@topo/core";
import { detectFormat, parseInventory } from "@topo/inventory";
import { someOf } from "topo-internal";
import { type Content, decode } from "./encoding";
import { bytesOf, chunksOf } from "./file-bytes";
import { isStatusFormat } from "./formats";
import { opener } from "./listing-input";
import type { ReportProgress } from "./messages";

const MAX_TABLE_MIB = 64;
const HEAD_BYTES = 2 ** 16;
const RATES_HEADER = /^(?=.*\btopic\b).*\bbytes[\W_]?per[\W_]?second\b/im;

/** Only a table is read into memory here. The others may be far too large, and stay in their files. */
export type OpenedFile = { readonly file: File } & (
  | { readonly kind: "listing"; readonly options: readonly string[] }
  | { readonly kind: "log-dirs" | "rates" }
  | { readonly kind: "table" | "brokers" | "status"; readonly content: Content }
);

export interface KnownCluster {
  /** Block pools, or topic ids, which Kafka has had since 2.8. */
  readonly ids: readonly string[];
  readonly hostnames: readonly string[];
}

/** Whether the files that are opened are of the cluster that was open before them. */
export type Kinship = "same" | "other" | "unknown";

/** A cluster has one of each of these, so a second would push the first out unseen. */
const SINGLE = {
  status: "reports",
  brokers: "broker lists",
  "log-dirs": "lists of sizes",
  rates: "lists of rates",
};

export async function openFiles(
  { files, known }: { files: readonly File[]; known?: KnownCluster },
  progress: ReportProgress,
) {
  const opened = await Promise.all(files.map(openFile));
  for (const [wanted, plural] of Object.entries(SINGLE)) {
    const names = opened.filter(({ kind }) => kind === wanted).map(({ file }) => file.name);
    if (names.length < 2) continue;
    throw new Error(`${someOf(names)} are ${plural}, and a cluster has one. Nothing was opened.`);
  }
  const kinship: Kinship = known ? await kinshipOf(opened, known, progress) : "unknown";
  return { opened, kinship };
}

/** Listings tell by their ids. Without one, a broker list tells by its host names. */
async function kinshipOf(opened: OpenedFile[], known: KnownCluster, progress: ReportProgress) {
  const listings = opened.flatMap(({ kind, file }) => (kind === "listing" ? file : []));
  const brokers = opened.find(({ kind }) => kind === "brokers");
  try {
    if (listings.length > 0 && known.ids.length > 0) {
      return compare(known.ids, (await listedScope(opener(listings, 1, progress))).clusterIds);
    }
    if (listings.length > 0 || !brokers) return "unknown";
    const { hosts } = await parseInventory(await bytesOf(brokers.file));
    const hostnames = hosts.map(({ name }) => name);
    return compare(known.hostnames, hostnames);
  } catch (error) {
    // The audit meets this error again, and shows it.
    if (isTopoError(error)) return "unknown";
    throw error;
  }
}

function compare(earlier: readonly string[], later: readonly string[]): Kinship {
  if (earlier.length === 0 || later.length === 0) return "unknown";
  const known = new Set(earlier);
  return later.some((one) => known.has(one)) ? "same" : "other";
}

async function openFile(file: File): Promise<OpenedFile> {
  if (file.size === 0) {
    throw new Error(`${file.name} is empty. Check that the command that wrote it succeeded.`);
  }
  const head = decode(await bytesOf(file.slice(0, HEAD_BYTES)), { isPart: true }).text;
  if (head.includes('"logDirs"')) return { file, kind: "log-dirs" };
  const system = await listingSystem(chunksOf(file));
  if (system) return { file, kind: "listing", options: optionsOfSystem(system) };
  if (RATES_HEADER.test(head)) return { file, kind: "rates" };
  if (file.size > MAX_TABLE_MIB * 2 ** 20) {
    throw new Error(
      `${file.name} is not a listing, and a table here may have ${MAX_TABLE_MIB} MiB at most. Check a larger one with topo check.`,
    );
  }
  return { file, kind: kindOfTable(head), content: decode(await bytesOf(file)) };
}

function kindOfTable(head: string): "table" | "brokers" | "status" {
  try {
    const format = detectFormat(head.trimStart());
    if (isStatusFormat(format)) return "status";
    return format === "kafka" ? "brokers" : "table";
  } catch (error) {
    // The editor shows this error as a finding, beside the text.
    if (isTopoError(error)) return "table";
    throw error;
  }
}
