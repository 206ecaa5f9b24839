import { TopoError } from "@topo/core";
import type { FleetOptions } from "../cluster/fleet";
import type { Progress } from "../listing/read";
import type { RuleOptions } from "./rules";
import type { FailureOptions } from "./tallies";

/** What an audit, a repair, a plan and a restart all take. */
export interface SurveyOptions extends FleetOptions, RuleOptions {
  /** When the listings were made, for those that do not say. Kafka's never does. */
  readonly listedAt?: Date;
  /** Called after each chunk. */
  readonly onProgress?: (progress: Progress) => void;
}

export interface AuditOptions extends SurveyOptions, FailureOptions {
  /** Plan restarts as if files that ask for one replica did not exist. */
  readonly ignoreSingleReplica?: boolean;
}

type Kind = readonly [description: string, fits: (value: unknown) => boolean];

const has = (value: unknown, field: string) => field in Object(value);
const listOf = (fits: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(fits);
const isText = (value: unknown) => typeof value === "string";
const isNumber = (value: unknown): value is number => Number.isFinite(value);
const oneOf =
  (...words: unknown[]) =>
  (value: unknown) =>
    words.includes(value);

const NAMES: Kind = ["a list of strings", listOf(isText)];
const AMOUNT: Kind = ["a number above 0", (value) => isNumber(value) && value > 0];
const FLAG: Kind = ["true or false", (value) => typeof value === "boolean"];
const COUNT: Kind = [
  "a whole number from 1 up",
  (value) => Number.isInteger(value) && Number(value) > 0,
];
const INVENTORY: Kind = [
  "an inventory, such as the awaited result of readInventory",
  (value) => has(value, "locate"),
];

const SURVEY_OPTIONS: Readonly<Record<keyof SurveyOptions, Kind>> = {
  inventory: INVENTORY,
  brokers: INVENTORY,
  status: ["the result of readHostStatus", listOf((host) => has(host, "address"))],
  default: ["a location such as /rack1", (value) => isText(value) && value[0] === "/"],
  nodeGroups: FLAG,
  minIsr: COUNT,
  policy: ["the name of a policy", isText],
  spreadDepth: COUNT,
  listedAt: ["a Date", (value) => value instanceof Date && !Number.isNaN(value.getTime())],
  onProgress: ["a function", (value) => typeof value === "function"],
};

/** Every option of this package. Each entry point says which of them it takes. */
const KINDS: Readonly<Record<string, Kind>> = {
  ...SURVEY_OPTIONS,
  // An audit.
  fail: NAMES,
  listLost: FLAG,
  ignoreSingleReplica: FLAG,
  // A restart.
  done: NAMES,
  maxHosts: COUNT,
  keep: COUNT,
  byRack: FLAG,
  machines: FLAG,
  ignoreOpenFiles: FLAG,
  // A repair or a plan.
  drain: NAMES,
  topics: NAMES,
  except: NAMES,
  limit: COUNT,
  replication: COUNT,
  batchMoves: COUNT,
  batchHosts: COUNT,
  batchSize: AMOUNT,
  throttle: AMOUNT,
  capacity: AMOUNT,
  tolerance: ["a number from 0 to 100", (value) => isNumber(value) && value >= 0 && value <= 100],
  method: ["replicate or setrep", oneOf("replicate", "setrep")],
  balance: ["a list of replicas, leaders and bytes", listOf(oneOf("replicas", "leaders", "bytes"))],
  logDirs: ["the result of readLogDirs", listOf((broker) => has(broker, "logs"))],
};

export const AUDIT_OPTION_NAMES = ["fail", "listLost", "ignoreSingleReplica"];

/**
 * Refuses an option that is mistyped or of the wrong kind: `fails: ["/rack1"]` must not pass for a
 * failure that loses nothing. `own` names what the caller takes besides `SurveyOptions`.
 */
export function checkOptions(options: object, own: readonly string[]): void {
  const names = [...Object.keys(SURVEY_OPTIONS), ...own];
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!names.includes(name)) {
      const message = `There is no option "${name}". The options are ${names.sort().join(", ")}.`;
      throw new TopoError("invalid-option", message);
    }
    const [description, fits] = KINDS[name] ?? [];
    if (fits?.(value) === false)
      throw new TopoError("invalid-option", `\`${name}\` must be ${description}.`);
  }
}
