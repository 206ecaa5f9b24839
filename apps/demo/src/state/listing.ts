import { computed, signal } from "@preact/signals";
import type { Example } from "../examples";
import { Job } from "../work/job";
import type { ListingRequest, ListingSettings } from "../work/listing-input";
import { lastGood, type Table, table } from "./table";

/** Listings that were opened together are one cluster, such as one from each NameNode. */
export interface Listing {
  readonly files: readonly File[];
  /** Those that only its system takes, such as `brokers`. */
  readonly options: readonly string[];
  readonly example?: Example;
}

export const listing = signal<Listing | undefined>(undefined);
export const listingSettings = signal<ListingSettings>({});
/** The table in the editor is read with the listing, for its racks or as its broker list. */
export const racksFromTable = signal(false);
/** From `hdfs dfsadmin -report`. */
export const statusFile = signal<File | undefined>(undefined);
/** From `kafka-log-dirs.sh --describe`. */
export const logDirsFile = signal<File | undefined>(undefined);
/** How fast each topic or partition is written. */
export const ratesFile = signal<File | undefined>(undefined);
/** Kafka's broker list. It still links ids to hosts when a rack table has replaced it in the editor. */
export const brokerList = signal<Table | undefined>(undefined);

/** While a row is half typed, the listing keeps the last state of the table that could be read. */
const tableInUse = computed(() => {
  if (!racksFromTable.value) return undefined;
  const good = lastGood.value?.input;
  return good?.id === table.value.id ? good : table.value.input.value;
});

export const brokersBesideTable = computed(() =>
  listing.value?.options.includes("brokers") && brokerList.value !== table.value
    ? brokerList.value
    : undefined,
);

/** What every job that reads the listing starts from. */
const listingRequest = computed(
  (): ListingRequest | undefined =>
    listing.value && {
      files: listing.value.files,
      settings: listingSettings.value,
      table: tableInUse.value,
      brokers: brokersBesideTable.value?.input.value,
      status: statusFile.value,
    },
);

export const auditing = new Job("audit", () => listingRequest.value);

/** Never that of an earlier listing. */
export const audited = computed(() => {
  const { input, result } = auditing.state.value;
  return input?.files === listing.value?.files ? result : undefined;
});

/** The request that the map shows. Names picked on the map mean something only together with it. */
export const auditedRequest = computed(() => audited.value && auditing.state.value.input);
