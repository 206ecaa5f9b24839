import { isUnknownRack, TopoError } from "@topo/core";
import * as v from "valibot";
import { parseJson, WHOLE } from "../model/json";
import type { Problem } from "../model/problem";
import type { AuditReport } from "../model/report";

/** The newest version of the audit's JSON. The first release wrote none, which counts as 0. */
const VERSION: AuditReport["version"] = 1;

export const COUNTS = [
  "missing",
  "corrupt",
  "belowMinIsr",
  "underReplicated",
  "misReplicated",
  "unverified",
] as const;

/** What is compared of an audit. It is the same for every version of the JSON. */
export interface Baseline
  extends Pick<Common, "system" | "blocks" | "singleReplica" | "hosts" | "domains"> {
  readonly version: number;
  readonly file?: string;
  readonly listedAt?: string;
  /** HDFS's block pools or Kafka's topic ids, where the listing showed them. */
  readonly clusterIds: readonly string[];
  readonly paths: readonly string[];
  /** Where the scope names them, as it does Kafka's topics. */
  readonly files?: readonly string[];
  /** A count that the audit did not make, or made on a guess, is absent. */
  readonly counts: Partial<Record<(typeof COUNTS)[number], number>>;
  /** Earlier releases did not store these, and left nothing out. */
  readonly rules?: Omit<AuditReport["rules"], "ignoreSingleReplica">;
  /** Earlier releases did not store this either. */
  readonly byDirectory?: Readonly<Record<string, ReadonlyMap<string, number>>>;
  readonly unknownMinimum?: number;
  readonly fullDisks?: number;
  /** Their keys. */
  readonly doubts: readonly string[];
  readonly unknownRackHosts: readonly string[];
}

/** A doubt is known by its code. But each further topic or broker that is hidden hides new faults. */
export function keysOf({ code, files = [], hosts = [] }: Omit<Problem, "message">): string[] {
  const hidden = code === "hidden-topics" ? [...files, ...hosts] : [];
  return [code, ...hidden.map((name) => `${code} ${name}`)];
}

const TEXTS = v.array(v.string());
const DOUBTS = v.pipe(
  v.array(v.object({ code: v.string(), files: v.optional(TEXTS), hosts: v.optional(TEXTS) })),
  v.transform((doubts) => doubts.flatMap(keysOf)),
);
// A record's schema would drop a directory called `constructor`.
const BY_NAME = v.pipe(
  v.custom<object>((value) => typeof value === "object" && value !== null),
  v.transform((counts) => new Map(Object.entries(counts))),
  v.map(v.string(), WHOLE),
);
const LOSS = v.object({ blocks: WHOLE, singleReplicaBlocks: WHOLE });

/** What every version has. */
const REPORT = v.object({
  missing: WHOLE,
  corrupt: WHOLE,
  underReplicated: WHOLE,
  misReplicated: WHOLE,
  system: v.string(),
  blocks: WHOLE,
  singleReplica: v.object({ blocks: WHOLE }),
  hosts: v.array(
    v.object({
      name: v.string(),
      hostname: v.optional(v.string()),
      location: v.string(),
      state: v.string(),
      fullestDisk: v.optional(v.object({ tooFull: v.boolean() })),
      loss: LOSS,
    }),
  ),
  domains: v.array(
    v.object({
      path: v.string(),
      kind: v.picklist(["data-centre", "rack", "node-group"]),
      loss: LOSS,
      readOnly: v.optional(WHOLE),
    }),
  ),
});

const VERSION_0 = v.object({
  listings: v.array(v.object({ blockPool: v.optional(v.string()), path: v.optional(v.string()) })),
  unmappedHosts: TEXTS,
  warnings: DOUBTS,
});

const VERSION_1 = v.object({
  listedAt: v.optional(
    v.pipe(
      v.string(),
      v.toDate(),
      v.transform((date) => date.toISOString()),
    ),
  ),
  doubts: DOUBTS,
  scope: v.object({ clusterIds: TEXTS, paths: TEXTS, topics: v.optional(TEXTS) }),
  unknownRackHosts: TEXTS,
  unverified: WHOLE,
  belowMinIsr: v.optional(WHOLE),
  byDirectory: v.optional(v.record(v.string(), BY_NAME)),
  unknownMinimum: v.optional(WHOLE),
  fullDisks: v.optional(WHOLE),
  rules: v.optional(
    v.object({ policy: v.string(), spreadDepth: v.optional(WHOLE), except: TEXTS }),
  ),
});

type Common = v.InferOutput<typeof REPORT>;

/**
 * Version 0 has its paths and block pools in `listings`, and its doubts among the warnings. It took
 * an unknown rack for a rack, and knew only one of the placeholders.
 */
function ofVersion0(json: v.InferOutput<typeof VERSION_0>, { hosts, domains }: Common) {
  const nodeGroups = domains.some(({ kind }) => kind === "node-group");
  const atPlaceholders = hosts.filter(({ location }) => isUnknownRack(location, { nodeGroups }));
  const unknownRackHosts = [...json.unmappedHosts, ...atPlaceholders.map(({ name }) => name)];
  return {
    doubts: json.warnings,
    clusterIds: json.listings.flatMap(({ blockPool }) => blockPool ?? []),
    paths: json.listings.flatMap(({ path }) => path ?? []),
    unknownRackHosts,
    counts: unknownRackHosts.length > 0 ? { misReplicated: undefined } : {},
  };
}

function ofVersion1({ scope, unverified, belowMinIsr, ...json }: v.InferOutput<typeof VERSION_1>) {
  const { clusterIds, paths, topics } = scope;
  return { ...json, clusterIds, paths, files: topics, counts: { unverified, belowMinIsr } };
}

/**
 * Reads an earlier audit: a report, or the text of its JSON. Every version that a release has
 * written can be read. Anything else is an `invalid-baseline` error.
 */
export function readBaseline(source: string | object, { file }: { file?: string } = {}): Baseline {
  const fault = (message: string) => new TopoError("invalid-baseline", message, { file });
  const refuse = (cause: string) =>
    fault(
      `This is not a whole audit report, as ${cause}. A baseline is the JSON of an earlier audit.`,
    );
  const json = typeof source === "string" ? parse(source, refuse) : source;
  const { version } = parseJson(v.object({ version: v.optional(WHOLE, 0) }), json, refuse);
  if (version > VERSION) {
    throw fault(
      `This report has version ${version}, and this topo reads up to ${VERSION}. Upgrade topo.`,
    );
  }
  const common = parseJson(REPORT, json, refuse);
  const own =
    version === 0
      ? ofVersion0(parseJson(VERSION_0, json, refuse), common)
      : ofVersion1(parseJson(VERSION_1, json, refuse));
  const { system, blocks, singleReplica, hosts, domains, ...found } = common;
  const counts = { ...found, ...own.counts };
  return { version, file, system, blocks, singleReplica, hosts, domains, ...own, counts };
}

function parse(text: string, refuse: (cause: string) => TopoError): unknown {
  if (text.trim() === "") throw refuse("it is empty");
  try {
    return JSON.parse(text.trim());
  } catch {
    throw refuse("it is not JSON or was cut short");
  }
}
