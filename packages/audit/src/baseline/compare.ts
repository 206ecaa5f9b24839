import { counted, grouped, someOf } from "topo-internal";
import { hostLabels, NAMES_IN_A_LINE } from "../model/host-labels";
import { QUORUM } from "../model/problem";
import type { AuditReport } from "../model/report";
import { type Baseline, COUNTS, keysOf, readBaseline } from "./read";
import { checkSameCluster } from "./same-cluster";

export interface Change {
  readonly code: string;
  readonly worse: boolean;
  /** Such as `mis-replicated 0 → 164`. */
  readonly message: string;
  readonly before?: number;
  readonly after?: number;
  /** The hosts, domains or topics that it concerns. */
  readonly names?: readonly string[];
}

/** How a report differs from an earlier one. Plain data. */
export interface Comparison {
  /** The time of the baseline's listing, if it has one. */
  readonly since?: string;
  readonly worse: boolean;
  /** Those for the worse come first. */
  readonly changes: readonly Change[];
}

interface Pair {
  readonly then: Baseline;
  readonly now: Baseline;
  readonly report: AuditReport;
}

const LABELS = {
  missing: "missing",
  corrupt: "corrupt",
  belowMinIsr: QUORUM.below,
  underReplicated: "under-replicated",
  misReplicated: "mis-replicated",
  unverified: "unverified",
};

/** The other states, such as decommissioning, are set by an operator on purpose. */
const FAILED_STATES = ["stale", "dead"];
/** A data centre's loss grows with the data, so only a rise in its share by this much is worse. */
const SHARE_THAT_MATTERS = 0.01;

const arrow = (before: number, after: number) => `${grouped(before)} → ${grouped(after)}`;

const total = (code: string, label: string, before: number, after: number, worse = false) =>
  before === after
    ? []
    : [{ code, worse, message: `${label} ${arrow(before, after)}`, before, after }];

function countChanges({ then, now, report }: Pair): Change[] {
  const changes = COUNTS.flatMap((key): Change[] => {
    const [code, before, after] = [LABELS[key], then.counts[key], now.counts[key]];
    if (after === undefined || after === (before ?? 0)) return [];
    if (before !== undefined) return total(code, code, before, after, after > before);
    const message = `${code} ${grouped(after)}; the baseline has no figure to compare`;
    return [{ code, worse: true, message, after }];
  });
  const { words, rules } = report;
  const [before, after] = [then.singleReplica.blocks, now.singleReplica.blocks];
  const isWorse = after > before && !rules.ignoreSingleReplica;
  return [
    ...changes,
    ...total("blocks", `${words.block}s`, then.blocks, now.blocks),
    ...total("single-replica", `${words.block}s with one replica`, before, after, isWorse),
  ];
}

/** A total that has not risen may hide a new fault behind one that was mended. */
function directoryChanges({ then, now, report: { words } }: Pair): Change[] {
  return COUNTS.flatMap((key) => {
    const [before, after] = [then.byDirectory?.[key], now.byDirectory?.[key]];
    if (!before || !after || now.counts[key]! > (then.counts[key] ?? 0)) return [];
    const risen = [...after].filter(([path, blocks]) => blocks > (before.get(path) ?? 0));
    if (risen.length === 0) return [];
    const rises = risen.map(([path, blocks]) => `${path} ${arrow(before.get(path) ?? 0, blocks)}`);
    const message = `more ${LABELS[key]} ${words.block}s in ${someOf(rises)}`;
    return { code: LABELS[key], worse: true, message, names: risen.map(([path]) => path) };
  });
}

function doubtChanges({ then, report }: Pair): Change[] {
  // It is only a warning, but from then on the counts of writes may hide any change.
  const blind = report.warnings.filter(
    ({ code }) => code === QUORUM.unknown && then.unknownMinimum === 0,
  );
  return [...report.doubts, ...blind]
    .filter((doubt) => absentFrom(then.doubts, keysOf(doubt)).length > 0)
    .map(({ message }) => ({ code: "new-doubt", worse: true, message: `new doubt: ${message}` }));
}

/** A block with one replica is lost with whichever host has it, so only the count of those matters. */
const lostWith = ({ loss }: ListedHost | ListedDomain) => loss.blocks - loss.singleReplicaBlocks;

/** For each cost of a domain's failure: how to read it, and the words for a new, higher and lower one. */
const COSTS = [
  { code: "domain-loss", of: lostWith, verbs: ["now loses data", "loses more", "loses less"] },
  {
    code: "domain-writes",
    of: ({ readOnly }: ListedDomain) => readOnly,
    verbs: ["now stops writes", "stops more writes", "stops fewer writes"],
  },
];

function domainChanges({ then, now, report }: Pair): Change[] {
  const shareOf = (cost: number, { blocks, counts, singleReplica }: Baseline) =>
    cost / (blocks - counts.missing! - singleReplica.blocks || 1);
  const changes = COSTS.flatMap(({ code, of, verbs }) => {
    const costs = new Map(then.domains.map((domain) => [domain.path, of(domain)]));
    // An earlier release did not count writes.
    if (!then.rules && [...costs.values()].includes(undefined)) return [];
    return now.domains.flatMap((domain) => {
      const { path, kind } = domain;
      const [before, after] = [costs.get(path) ?? 0, of(domain)];
      if (after === undefined || before === after) return [];
      const [shareThen, shareNow] = [shareOf(before, then), shareOf(after, now)];
      // A cluster's only rack or data centre always holds all the data, so growth there is not worse.
      if (shareThen === 1 && shareNow === 1) return [];
      // Where a move could keep the writes going, the count of mis-replicated blocks rises as well.
      const grows = kind === "data-centre" || code === "domain-writes";
      const isGrowth = grows && before > 0 && shareNow - shareThen <= SHARE_THAT_MATTERS;
      const verb = verbs[before === 0 ? 0 : after > before ? 1 : 2];
      const message = `${path} ${verb} if it fails: ${arrow(before, after)} ${report.words.block}s`;
      return { code, worse: after > before && !isGrowth, message, before, after, names: [path] };
    });
  });
  return changes.sort((a, b) => b.after - b.before - (a.after - a.before));
}

function absentFrom(others: readonly string[], names: readonly string[]): string[] {
  const known = new Set(others);
  return names.filter((name) => !known.has(name));
}

/** One change for a list of names, or none if it is empty. */
function listed(
  code: string,
  noun: string,
  event: string,
  names: string[],
  worse = false,
  labels?: Map<string, string>,
): Change[] {
  if (names.length === 0) return [];
  const shown = someOf(
    names.map((name) => labels?.get(name) ?? name),
    NAMES_IN_A_LINE,
  );
  return [{ code, worse, message: `${counted(names.length, noun)} ${event}: ${shown}`, names }];
}

function hostChanges({ then, now, report }: Pair): Change[] {
  const labels = new Map([then, now].flatMap(({ hosts }) => [...hostLabels({ ...report, hosts })]));
  const byName = ({ hosts }: Baseline) =>
    new Map(hosts.filter(({ state }) => state !== "unlisted").map((host) => [host.name, host]));
  const [before, after] = [byName(then), byName(now)];
  const hosts = (code: string, event: string, names: string[], worse = false) =>
    listed(code, report.words.host, event, names, worse, labels);
  const where = (test: (host: ListedHost, old: ListedHost | undefined) => boolean | undefined) =>
    [...after.values()].filter((host) => test(host, before.get(host.name))).map(({ name }) => name);
  const states = [...new Set([...after.values()].map(({ state }) => state))];
  const unknownRacks = new Set([...then.unknownRackHosts, ...now.unknownRackHosts]);
  const moved = where(
    ({ name, location }, old) => old && old.location !== location && !unknownRacks.has(name),
  );
  const unplaced = absentFrom(then.unknownRackHosts, now.unknownRackHosts).filter(
    (name) => after.get(name)?.state !== "dead",
  );
  const exposed = where((host, old) => lostWith(host) > 0 && !(old && lostWith(old)));
  const filled = where((host, old) => host.fullestDisk?.tooFull && !old?.fullestDisk?.tooFull);
  const [wereFull = Infinity, areFull = 0] = [then.fullDisks, now.fullDisks];
  const areMoreFull = filled.length === 0 && areFull > wereFull;
  return [
    ...hosts("hosts-added", "added", absentFrom([...before.keys()], [...after.keys()])),
    ...hosts("hosts-removed", "removed", absentFrom([...after.keys()], [...before.keys()])),
    ...hosts("hosts-moved", "changed racks", moved),
    ...states.flatMap((state) => {
      // Earlier releases called a stopped broker stale.
      const was = (old?: ListedHost) =>
        report.hasHostIds && !then.rules && old?.state === "stale" && state === "dead"
          ? state
          : old?.state;
      const names = where((host, old) => host.state === state && state !== (was(old) ?? "live"));
      return hosts("host-state", `now ${state}`, names, FAILED_STATES.includes(state));
    }),
    ...hosts("unknown-rack", "now of unknown rack", unplaced, true),
    ...hosts("full-disk", "with a disk that is now nearly full", filled, true),
    ...(areMoreFull ? total("full-disk", "nearly full disks", wereFull, areFull, true) : []),
    ...hosts("host-loss", "whose failure now loses data", exposed, true),
  ];
}

type ListedHost = Baseline["hosts"][number];
type ListedDomain = Baseline["domains"][number];

function scopeChanges({ then, now, report: { words } }: Pair): Change[] {
  const comings = (noun: string, before?: readonly string[], after?: readonly string[]) =>
    before && after
      ? [
          ...listed(`${noun}s-added`, noun, "added", absentFrom(before, after)),
          ...listed(`${noun}s-removed`, noun, "removed", absentFrom(after, before)),
        ]
      : [];
  const pathsOf = ({ domains }: Baseline) => domains.map(({ path }) => path);
  const unlisted = words.namespace ? absentFrom(now.clusterIds, then.clusterIds) : [];
  return [
    ...comings("domain", pathsOf(then), pathsOf(now)),
    ...comings(words.file, then.files, now.files),
    ...listed("pools-removed", words.namespace!, "no longer listed", unlisted, true),
  ];
}

/** Throws `unrelated-inputs` when the baseline is of another cluster or of other paths. */
export function compareWithBaseline(report: AuditReport, then: Baseline): Comparison {
  const now = readBaseline(report);
  checkSameCluster(then, now, report);
  const changes = [
    countChanges,
    directoryChanges,
    doubtChanges,
    hostChanges,
    domainChanges,
    scopeChanges,
  ]
    .flatMap((find) => find({ then, now, report }))
    .sort((a, b) => Number(b.worse) - Number(a.worse));
  return { since: then.listedAt, worse: changes.some(({ worse }) => worse), changes };
}

/**
 * Whether a nightly check should stay quiet. With a comparison, faults that the baseline already
 * had are accepted. An unsafe `fail` is never accepted, since silence would be read as "safe to
 * stop".
 */
export function passes(report: AuditReport, comparison?: Comparison): boolean {
  return comparison ? !comparison.worse && report.failure?.safe !== false : report.ok;
}
