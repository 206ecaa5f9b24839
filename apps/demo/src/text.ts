import { flagOf, respellOptions } from "topo-internal";

export const percent = (share: number): string =>
  share > 0 && share < 0.001
    ? "<0.1%"
    : share.toLocaleString("en-US", { style: "percent", maximumFractionDigits: 1 });

/** The control that sets each option of the libraries, or the file that supplies it. */
const CONTROLS = {
  balance: "“Rebalance”",
  brokers: "the broker list (“Open a file”)",
  capacity: "“Capacity”",
  columns: "“Columns” in Table settings",
  default: "“Default location” in the settings",
  demote: "the hosts to lead nothing",
  drain: "the hosts to retire",
  drainDisks: "“Disks to empty”",
  fail: "the failed hosts",
  from: "the Format menu above the table",
  inventory: "a rack table (“Open a file”)",
  levels: "“Levels” in Table settings",
  logDirs: "the output of kafka-log-dirs.sh (“Open a file”)",
  maintain: "the hosts to maintain",
  maintenanceSeconds: "“Hours of maintenance”",
  minIsr: "“min.insync.replicas” in Listing settings",
  nodeGroups: "“Node groups” in the settings",
  policy: "“Placement policy” in Listing settings",
  prefix: "“Prefix” in Table settings",
  rates: "a CSV of topic, partition and bytes_per_second (“Open a file”)",
  replication: "“New replication factor”",
  spreadDepth: "“Spread over this level” in Listing settings",
  status: "a dfsadmin report (“Open a file”)",
  throttle: "“Throttle”",
  to: "the targets of new replicas",
  tolerance: "“Tolerance”",
  where: "“Filter” in Table settings",
};

/** Options that the page has no control for. */
const OF_THE_COMMAND = [
  "baseline",
  "batchMoves",
  "batchSize",
  "conf",
  "except",
  "ignoreOpenFiles",
  "ignoreSingleReplica",
  "keep",
  "quorum",
  "topics",
].map((option) => [option, `the command's ${flagOf(option)}`]);

const NAMES = { ...Object.fromEntries(OF_THE_COMMAND), ...CONTROLS };

export const controlOf = (option: string): string => withControls(`\`${option}\``);

/** A library's message, with its options named as the page's controls. */
export const withControls = (message: string): string =>
  respellOptions(message, NAMES).replace(/with topo plan(?=[.,])/g, "in the Plan step");
