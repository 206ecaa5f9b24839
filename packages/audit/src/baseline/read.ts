import { isUnknownRack, TopoError } from "@topo/core";
import type { AuditReport, DomainReport } from "../report";

/** The newest version of the audit's JSON. The first release wrote none, which counts as 0. */
const VERSION: AuditReport["version"] = 1;

export const COUNTS = [
  "missing",
  "corrupt",
  "underReplicated",
  "misReplicated",
  "unverified",
] as const;

/** What is compared of an audit. It is the same for every version of the JSON. */
export interface Baseline {
  readonly version: number;
  readonly file?: string;
  readonly system: string;
  readonly listedAt?: string;
  /** HDFS's block pools or Kafka's topic ids, where the listing showed them. */
  readonly clusterIds: readonly string[];
  readonly paths: readonly string[];
  readonly topics?: readonly string[];
  readonly blocks: number;
  /** A count that the audit did not make, or made on a guess, is absent. */
  readonly counts: Partial<Record<(typeof COUNTS)[number], number>>;
  /** Their codes. */
  readonly doubts: readonly string[];
  readonly unknownRackHosts: readonly string[];
  readonly hosts: readonly {
    name: string;
    hostname?: string;
    location: string;
    state: string;
    lost: number;
  }[];
  readonly domains: readonly { path: string; kind: DomainReport["kind"]; lost: number }[];
}

/** A value in the JSON, read with a type check, so that a damaged baseline is an error. */
class Field {
  constructor(
    readonly value: unknown,
    readonly refuse: (cause: string) => TopoError,
    readonly path = "",
  ) {}

  at(key: string | number): Field {
    const value = (this.value as Record<string, unknown> | null | undefined)?.[key];
    const step = typeof key === "number" ? `[${key}]` : `${this.path && "."}${key}`;
    return new Field(value, this.refuse, this.path + step);
  }

  get optional(): Field | undefined {
    return this.value === undefined ? undefined : this;
  }

  count(): number {
    return this.#expect(Number.isSafeInteger(this.value) && Number(this.value) >= 0, "a count");
  }

  text(): string {
    return this.#expect(typeof this.value === "string", "text");
  }

  time(): string {
    this.#expect(!Number.isNaN(Date.parse(this.text())), "a time");
    return new Date(this.text()).toISOString();
  }

  items(): Field[] {
    return this.#expect<unknown[]>(Array.isArray(this.value), "a list").map((_, at) => this.at(at));
  }

  texts(): string[] {
    return this.items().map((item) => item.text());
  }

  #expect<Value>(holds: boolean, kind: string): Value {
    if (holds) return this.value as Value;
    throw this.refuse(
      `its "${this.path}" is ${this.value === undefined ? "absent" : `not ${kind}`}`,
    );
  }
}

const codesIn = (notices: Field) => notices.items().map((item) => item.at("code").text());

/**
 * Version 0 has its paths and block pools in `listings`, and its doubts among the warnings. It took
 * an unknown rack for a rack, and knew only one of the placeholders.
 */
function ofVersion0(json: Field, counts: Baseline["counts"]) {
  const listings = json.at("listings").items();
  const ofListings = (key: string) =>
    listings.flatMap((item) => item.at(key).optional?.text() ?? []);
  const nodeGroups = json
    .at("domains")
    .items()
    .some((item) => item.at("kind").text() === "node-group");
  const atPlaceholders = json
    .at("hosts")
    .items()
    .filter((host) => isUnknownRack(host.at("location").text(), { nodeGroups }))
    .map((host) => host.at("name").text());
  const unknownRackHosts = [...json.at("unmappedHosts").texts(), ...atPlaceholders];
  return {
    doubts: codesIn(json.at("warnings")),
    clusterIds: ofListings("blockPool"),
    paths: ofListings("path"),
    unknownRackHosts,
    counts: unknownRackHosts.length > 0 ? { ...counts, misReplicated: undefined } : counts,
  };
}

function ofVersion1(json: Field, counts: Baseline["counts"]) {
  const scope = json.at("scope");
  return {
    listedAt: json.at("listedAt").optional?.time(),
    doubts: codesIn(json.at("doubts")),
    clusterIds: scope.at("clusterIds").texts(),
    paths: scope.at("paths").texts(),
    topics: scope.at("topics").optional?.texts(),
    unknownRackHosts: json.at("unknownRackHosts").texts(),
    counts: { ...counts, unverified: json.at("unverified").count() },
  };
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
  const json = new Field(typeof source === "string" ? parse(source, refuse) : source, refuse);
  const version = json.at("version").optional?.count() ?? 0;
  if (version > VERSION) {
    throw fault(
      `This report has version ${version}, and this topo reads up to ${VERSION}. Upgrade topo.`,
    );
  }
  const counts = Object.fromEntries(
    COUNTS.filter((key) => key !== "unverified").map((key) => [key, json.at(key).count()]),
  );
  const lostWith = (item: Field) => item.at("loss").at("blocks").count();
  return {
    version,
    file,
    system: json.at("system").text(),
    blocks: json.at("blocks").count(),
    ...(version === 0 ? ofVersion0 : ofVersion1)(json, counts),
    hosts: json
      .at("hosts")
      .items()
      .map((item) => ({
        name: item.at("name").text(),
        hostname: item.at("hostname").optional?.text(),
        location: item.at("location").text(),
        state: item.at("state").text(),
        lost: lostWith(item),
      })),
    domains: json
      .at("domains")
      .items()
      .map((item) => ({
        path: item.at("path").text(),
        kind: item.at("kind").text() as DomainReport["kind"],
        lost: lostWith(item),
      })),
  };
}

function parse(text: string, refuse: (cause: string) => TopoError): unknown {
  if (text.trim() === "") throw refuse("it is empty");
  try {
    return JSON.parse(text.trim());
  } catch {
    throw refuse("it is not JSON or was cut short");
  }
}
