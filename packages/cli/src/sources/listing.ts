import { statSync } from "node:fs";
import { isIP } from "node:net";
import {
  type Input,
  type InputOptions,
  type Listing,
  listedAddresses,
  type Quorum,
  readHostStatus,
} from "@topo/audit";
import { POLICY_NAMES } from "@topo/placement";
import { byteSize, splitPort, sum } from "topo-internal";
import { choiceOption, numberOption, usageError } from "../arguments";
import { section, type Values } from "../command";
import type { Context } from "../context";
import { fileLabel, fileSize, readBytes } from "../files";
import { spreadOption } from "../spread";
import { kafkaOptions, liveKafka } from "./kafka";
import { listingFiles, spooled } from "./listing-files";
import { nameNodeOptions, openNameNode } from "./namenode";
import { namesLiveCluster } from "./options";
import { hasSource, inventoryFor, sourceOptions } from "./source";
import { readTable } from "./table";

/** A plan from less has no large heap. */
const SMALL_LISTING_BYTES = 4 * 2 ** 20;

// To `topo plan`, --batch-size is the size of a stage.
const { "batch-size": _, ...locationOptions } = sourceOptions;

/** What `audit`, `repair`, `plan` and `restart` take besides the listings. */
export const listingOptions = {
  report: { value: "FILE", help: "Liveness and capacity: dfsadmin -report, or the NameNode's JMX" },
  brokers: { value: "FILE", help: "Kafka's broker list, from kafka-broker-api-versions" },
  "min-isr": { value: "N", help: "min.insync.replicas, for topics whose listing does not show it" },
  policy: {
    value: "NAME",
    help: "The placement policy (default hdfs; for Kafka, rack-fault-tolerant)",
  },
  spread: {
    value: "LEVEL",
    help: "Also require blocks to span this level: data-centre, or a level's number",
  },
  ...section("A live cluster, in place of LISTING", { ...nameNodeOptions, ...kafkaOptions }),
  ...locationOptions,
} as const;

type ListingValues = Values<typeof listingOptions>;

function progressReporter(context: Context, files: readonly string[]): InputOptions["onProgress"] {
  const sizes = new Map(files.map((file) => [fileLabel(file), fileSize(context, file)]));
  return ({ file = "", bytes }) => {
    const size = sizes.get(file);
    const share = size ? ` (${Math.floor((100 * bytes) / size)}%)` : "";
    context.progress(`Reading ${file}: ${byteSize(bytes)}${share}`);
  };
}

/** When the oldest file was written. A pipe is being written now. */
function writtenAt(context: Context, files: readonly string[]): Date {
  const timeOf = (file: string) =>
    fileSize(context, file) === undefined ? Date.now() : statSync(context.path(file)).mtimeMs;
  return new Date(Math.min(...files.map(timeOf)));
}

/** The NameNode asks its script about addresses, while DNS has racks under names. */
const wantsNames = (values: ListingValues) =>
  (values["dns-txt"] ?? values["dns-template"]) !== undefined;

/** The report or the broker list names every host; only without them is the listing read for it. */
function namedHosts(values: ListingValues, { status, brokers }: InputOptions) {
  if (brokers) return brokers.hosts.map(({ name }) => name);
  return status?.map(
    ({ address, hostname }) => (wantsNames(values) && hostname) || splitPort(address).host,
  );
}

/** One name for each machine that runs a quorum's member and no DataNode or broker. */
function memberHosts(values: ListingValues, { quorums = [], options }: Opened): string[] {
  const servers = new Set([
    ...(options.brokers?.hosts.flatMap(({ name, brokerId }) => [name, `${brokerId}`]) ?? []),
    ...(options.status?.flatMap(({ address, hostname }) => [splitPort(address).host, hostname]) ??
      []),
  ]);
  return quorums.flatMap(({ hosts, aliases, unplaced }) =>
    hosts.flatMap((member) => {
      const names = [member, ...(aliases?.[member] ?? [])].map((name) => splitPort(name).host);
      // A rack for a name that may be any machine's would settle that doubt on a guess.
      if (unplaced?.includes(member) || names.some((name) => servers.has(name))) return [];
      return names.find((name) => (isIP(name) === 0) === wantsNames(values)) ?? names[0]!;
    }),
  );
}

interface Task {
  readonly command: string;
  /** The input may be read more than once, even if it is a pipe or a live listing. */
  readonly rereads?: boolean;
}

interface Opened {
  readonly options: InputOptions;
  readonly quorums?: readonly Quorum[];
  input(rereads: boolean): Promise<Input>;
}

async function openFiles(context: Context, values: ListingValues, files: readonly string[]) {
  const { report, brokers, prefix } = values;
  const readStatus = async (file: string) =>
    readHostStatus(await readBytes(context, file), { file: fileLabel(file) });
  const options = {
    status: report === undefined ? undefined : await readStatus(report),
    brokers:
      brokers === undefined
        ? undefined
        : await readTable(context, { from: "kafka", prefix }, brokers),
    listedAt: writtenAt(context, files),
  };
  return { options, input: (rereads: boolean) => listingFiles(context, files, rereads) };
}

async function openKafka(context: Context, values: ListingValues, { command }: Task) {
  const { input, options, logDirs, rates, snapshot, quorums } = await liveKafka(context, values);
  const forPlan = command === "plan" && { logDirs, rates, clusterId: snapshot.clusterId };
  // Where no broker lists a log, as under an account that may not look, a repair goes without sizes.
  const hasLogs = logDirs.some(({ logs }) => logs.length > 0);
  const forRepair = command === "repair" && hasLogs && { logDirs };
  return { options: { ...options, ...forPlan, ...forRepair }, quorums, input: async () => input };
}

async function openHdfs(context: Context, values: ListingValues, { command }: Task) {
  const hdfs = await openNameNode(context, values);
  const { status, listings, quorums } = hdfs.state;
  const forPlan = command === "plan" && { nameNodes: await hdfs.state.facts() };
  async function input(rereads: boolean) {
    if (!rereads) return listings;
    const kept: (() => Listing)[] = [];
    for (const listing of listings()) {
      const chunks = await spooled(context, listing);
      kept.push(() => ({ ...listing, chunks: chunks() }));
    }
    return () => kept.map((open) => open());
  }
  return { hdfs, options: { status, listedAt: new Date(), ...forPlan }, quorums, input };
}

/** A live cluster takes the place of the listings and their side files. */
function checkInputs(values: ListingValues, files: readonly string[], { command }: Task): void {
  const given = (...flags: (keyof ListingValues)[]) =>
    flags.flatMap((flag) => (values[flag] === undefined ? [] : `--${flag}`));
  const [live, other] = given("namenode", "bootstrap-server", "report", "brokers");
  const isLive = namesLiveCluster(values);
  const rival = other ?? files[0];
  if (isLive && rival) throw usageError(`Give ${live} or ${rival}, not both.`);
  const [unused] = [
    ...(values.namenode ? [] : given("path")),
    ...(values["bootstrap-server"] === undefined ? given("command-config") : []),
    ...(isLive ? [] : given("tools")),
  ];
  if (unused)
    throw usageError(`${unused} does not apply to this input. See: topo ${command} --help`);
  if (isLive || files.length > 0) return;
  throw usageError(
    `topo ${command} needs LISTING…, --namenode or --bootstrap-server. See: topo ${command} --help`,
  );
}

/** Opens the listings or the live cluster, and asks a table, a script or DNS where its hosts are. */
export async function openListings(
  context: Context,
  values: ListingValues,
  files: readonly string[],
  task: Task,
) {
  checkInputs(values, files, task);
  const rules: InputOptions = {
    policy: choiceOption("policy", values.policy, POLICY_NAMES),
    spreadDepth: spreadOption(values.spread),
    minIsr: numberOption("min-isr", values["min-isr"], { min: 1 }),
    nodeGroups: values["node-groups"],
    onProgress: progressReporter(context, files),
  };
  let opened: Opened & { hdfs?: Awaited<ReturnType<typeof openNameNode>> };
  if (values.namenode) opened = await openHdfs(context, values, task);
  else if (files.length > 0) opened = await openFiles(context, values, files);
  else opened = await openKafka(context, values, task);
  let input: Input | undefined;
  const listHosts = async () => {
    const named = namedHosts(values, opened.options);
    if (named) return [...named, ...memberHosts(values, opened)];
    input = await opened.input(true);
    return listedAddresses(input);
  };
  const source = { ...values, "batch-size": undefined };
  const inventory = hasSource(source) ? await inventoryFor(context, source, listHosts) : undefined;
  input ??= await opened.input(task.rereads ?? false);
  const bytes = sum(files.map((file) => fileSize(context, file) ?? Infinity)) || Infinity;
  if (task.rereads && bytes > SMALL_LISTING_BYTES) await context.collectGarbageSooner();
  // A table has tidied the flag, as it does its own rows.
  const stated = values.default && (inventory?.default ?? values.default);
  const options: InputOptions = { ...rules, ...opened.options, inventory, default: stated };
  return { input, options, hdfs: opened.hdfs };
}
