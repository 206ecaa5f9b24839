// The files that are read with a listing, and what becomes of them when another listing is opened.
import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Kinship } from "../work/file-jobs";
import {
  brokerList,
  brokersBesideTable,
  type Listing,
  listing,
  logDirsFile,
  racksFromTable,
  ratesFile,
  statusFile,
} from "./listing";
import { putInEditor, tableLabel } from "./shelf";
import { type Table, table } from "./table";

export interface SideFile {
  readonly kind: string;
  readonly name: string;
  readonly source: File | Table;
  /** The option that it supplies, unless every system takes it. */
  readonly option?: string;
  /** Puts it in use, or out of use. */
  use(isUsed: boolean): void;
}

export const namesOf = (files: readonly SideFile[]) => files.map(({ name }) => name).join(" and ");

function held<Source extends File | Table>(
  kind: string,
  option: string,
  holder: Signal<Source | undefined>,
  source = holder.value,
): SideFile[] {
  if (!source) return [];
  const use = (isUsed: boolean) => {
    holder.value = isUsed ? source : undefined;
  };
  return [
    { kind, option, source, use, name: source instanceof File ? source.name : tableLabel(source) },
  ];
}

function inEditor(source: Table): SideFile {
  const isBrokerList = source === brokerList.value || source.example?.kafka !== undefined;
  function use(isUsed: boolean) {
    if (isUsed) putInEditor(source);
    racksFromTable.value = isUsed;
    if (isBrokerList) brokerList.value = isUsed ? source : undefined;
  }
  const role = isBrokerList ? { kind: "Brokers", option: "brokers" } : { kind: "Racks" };
  return { ...role, name: tableLabel(source), source, use };
}

/** Every file besides the listing that the answers rest on, or will once a listing is open. */
export const sideFiles = computed(() => [
  ...held("Report", "status", statusFile),
  ...(brokersBesideTable.value ? held("Brokers", "brokers", brokerList) : []),
  ...held("Sizes", "logDirs", logDirsFile),
  ...held("Rates", "rates", ratesFile),
  ...(listing.value && racksFromTable.value ? [inEditor(table.value)] : []),
]);

const served = new WeakSet<File | Table>();
const awaiting = new WeakSet<File | Table>();
const inherited = signal<readonly SideFile[]>([]);

const isInUse = ({ source }: SideFile) => sideFiles.value.some((one) => one.source === source);
const isReplaced = ({ kind }: SideFile) => sideFiles.value.some((one) => one.kind === kind);

/** In use, though they were read with an earlier listing. */
export const keptFiles = computed(() => inherited.value.filter(isInUse));
/** Out of use, until the user says that they belong to this listing too, or opens others. */
export const setAsideFiles = computed(() => inherited.value.filter((one) => !isReplaced(one)));

/** The files that came with another cluster's broker list are for a listing that is yet to come. */
export function noteAwaiting(before: readonly SideFile[]): void {
  for (const { source } of sideFiles.value) {
    if (!before.some((one) => one.source === source)) awaiting.add(source);
  }
}

/** A table that is opened again is meant for the listing that is open now. */
export function noteOpened(source: Table): void {
  inherited.value = inherited.value.filter((one) => one.source !== source);
}

/** Call it before the listing is closed or replaced. */
export function noteServed(): void {
  for (const { source } of listing.value ? sideFiles.value : []) served.add(source);
  inherited.value = [];
}

/**
 * Decides which of the files that are open stay with a new listing. A report of another cluster is
 * refused by its addresses, but every cluster has a broker 1: only topic ids tell them apart.
 */
export function handOver({ options }: Listing, kinship: Kinship): void {
  const suits = ({ option }: SideFile) => option === undefined || options.includes(option);
  const files = sideFiles.value;
  inherited.value = files.filter((one) => suits(one) && served.has(one.source));
  for (const one of files) {
    const isMeant = awaiting.delete(one.source) ? kinship !== "same" : kinship === "same";
    const isDoubtful = options.includes("brokers") && served.has(one.source) && !isMeant;
    if (!suits(one) || isDoubtful) one.use(false);
  }
}

export function takeBackSetAside(): void {
  const files = setAsideFiles.value;
  batch(() => {
    for (const one of files) one.use(true);
    inherited.value = [];
  });
}

export function closeSideFile(file: SideFile): void {
  batch(() => {
    file.use(false);
    inherited.value = inherited.value.filter(({ kind }) => kind !== file.kind);
  });
}
