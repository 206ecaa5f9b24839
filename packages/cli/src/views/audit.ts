import type { AuditReport, FailureReport, HostReport, Loss } from "@topo/audit";
import { byteSize, counted, grouped, printable } from "topo-internal";
import type { Colors } from "../context";
import { columns } from "./columns";
import { holdings } from "./holdings";

/** With these, the verdict on a cluster of any size fits one screen. */
const ROWS_OF_A_KIND = { "data-centre": 3, rack: 6, "node-group": 3 };
const BATCHES = 3;
const NAMES_IN_A_LINE = 6;

/** The first few of a list, or all of it. */
type Shorten = <Item>(items: readonly Item[], count: number) => readonly Item[];

interface View {
  readonly report: AuditReport;
  readonly colors: Colors;
  readonly shorten: Shorten;
  /** Lists hosts as the user knows them. */
  readonly names: (hosts: readonly string[]) => string;
}

const indent = (lines: readonly string[]) => lines.map((line) => `  ${line}`);

function sizeOf(
  { system, words }: AuditReport,
  { blocks, bytes, files }: Omit<Loss, "singleReplicaBlocks" | "worstDirectories">,
) {
  const size = system === "hdfs" ? ` (${byteSize(bytes)})` : "";
  return `${counted(blocks, words.block)}${size} in ${counted(files, words.file)}`;
}

/** A listing says nothing of the paths that fsck was not given. */
function scopeOf({ report, shorten }: View): string {
  const paths = [...new Set(report.listings.flatMap(({ path }) => path ?? []))];
  return paths.length > 0 ? ` under ${printable(shorten(paths, 3).join(", "))}` : "";
}

function verdict(view: View): string[] {
  const { report, colors } = view;
  const { misReplicated, underReplicated, missing, corrupt, singleReplica, toCopy, open } = report;
  const words = report.words;
  const isSound = misReplicated + underReplicated + missing === 0;
  const hosts = report.hosts.filter(({ state }) => state !== "unlisted").length;
  const size = report.system === "hdfs" ? ` (${byteSize(toCopy.bytes)})` : "";
  const rows = [
    ["mis-replicated", grouped(misReplicated), ""],
    ["under-replicated", grouped(underReplicated), ""],
    ["missing", grouped(missing), corrupt > 0 ? `${grouped(corrupt)} of them corrupt` : ""],
    singleReplica.blocks > 0 && [
      "one replica by choice",
      grouped(singleReplica.blocks),
      `in ${counted(singleReplica.files, words.file)}`,
    ],
    open > 0 && ["being written", grouped(open), "not judged"],
    toCopy.replicas > 0 && [
      "replicas to copy",
      grouped(toCopy.replicas),
      `${size} see topo repair`.trim(),
    ],
  ].filter((row) => row !== false);
  const word = isSound
    ? colors.green("HEALTHY")
    : colors.red(missing > 0 ? "DATA MISSING" : "AT RISK");
  return [
    `${colors.bold(word)}: ${sizeOf(report, report)}${scopeOf(view)}, on ${counted(hosts, words.host)}`,
    ...indent(columns(rows, { right: [1] })),
  ];
}

function reracking({ report: { reracking, system, words }, names }: View): string[] {
  if (!reracking) return [];
  const { moved, newlyMisReplicated } = reracking;
  const exposed = `That leaves ${counted(newlyMisReplicated, `more ${words.block}`)} mis-replicated than fsck found.`;
  return [
    `The table moves ${counted(moved.length, words.host)}: ${names(moved.map(({ name }) => name))}`,
    ...(system === "hdfs" ? [exposed] : []),
  ];
}

function domains({ report, shorten }: View): string[] {
  const shown = Object.entries(ROWS_OF_A_KIND).flatMap(([kind, count]) => {
    const ofKind = report.domains.filter((domain) => domain.kind === kind);
    return shorten(
      ofKind.sort((a, b) => b.loss.blocks - a.loss.blocks),
      count,
    );
  });
  if (shown.length === 0) return [];
  const hidden = report.domains.length - shown.length;
  return [
    ...holdings(
      report,
      shown.map((domain) => [domain.path, domain]),
    ),
    ...(hidden > 0
      ? [`and ${grouped(hidden)} more that lose no more than these; --all shows them`]
      : []),
  ];
}

function balance({ report, names }: View): string[] {
  const hosts = report.hosts
    .filter(({ state }) => state === "live")
    .sort((a, b) => a.replicas - b.replicas);
  if (hosts.length === 0) return [];
  const mean = hosts.reduce((sum, { replicas }) => sum + replicas, 0) / hosts.length;
  const [least, most] = [hosts[0]!, hosts.at(-1)!].map(
    ({ name, replicas }) => `${grouped(replicas)} (${names([name])})`,
  );
  const states = ["stale", "leaving", "decommissioned", "maintenance", "dead"].flatMap((state) => {
    const inState = report.hosts.filter((host) => host.state === state).map(({ name }) => name);
    return inState.length > 0 ? `  ${state}: ${names(inState)}` : [];
  });
  return [
    `Replicas on a live ${report.words.host}: from ${least} to ${most}, mean ${grouped(Math.round(mean))}`,
    ...states,
  ];
}

function restarts({ report, shorten, names }: View): string[] {
  const { batches, blocked } = report.restart;
  const words = report.words;
  const shown = shorten(batches, BATCHES).map((batch, index) => `${index + 1}: ${names(batch)}`);
  if (shown.length < batches.length)
    shown.push(`and ${grouped(batches.length - shown.length)} more`);
  const title = `Restart in ${counted(batches.length, "batch", "batches")}, with no ${words.block} unavailable:`;
  return [
    ...(batches.length > 0 ? [title, ...indent(shown)] : []),
    ...(blocked.length > 0
      ? [`Cannot restart, as some ${words.block} may need each: ${names(blocked)}`]
      : []),
  ];
}

function failure(view: View, { safe, hosts, loss, doubts, lostBlocks = [] }: FailureReport) {
  const { report, colors, names } = view;
  const words = report.words;
  const harm = loss.blocks > 0 ? `NO, that loses ${sizeOf(report, loss)}` : "NO, not safely:";
  const answer = safe
    ? colors.green(`YES, no ${words.block}${scopeOf(view)} is lost`)
    : colors.red(harm);
  const worst = loss.worstDirectories.map(({ path, blocks }) => [
    counted(blocks, words.block),
    printable(path),
  ]);
  return [
    `May ${counted(hosts.length, words.host)} stop now (${names(hosts)})?`,
    colors.bold(answer),
    ...indent(columns(worst, { right: [0] })),
    ...indent(doubts.map(({ message }) => printable(message))),
    ...lostBlocks.map(({ block, file }) => printable(`lost ${block} ${file}`)),
  ];
}

function hostLabels({ hosts, system }: AuditReport): Map<string, string> {
  const uses = new Map<string | undefined, number>();
  for (const { hostname } of hosts) uses.set(hostname, (uses.get(hostname) ?? 0) + 1);
  const isClear = (hostname?: string) => system === "hdfs" && hostname && uses.get(hostname) === 1;
  return new Map(hosts.map(({ name, hostname }) => [name, isClear(hostname) ? hostname! : name]));
}

export function auditView(report: AuditReport, colors: Colors, { all = false } = {}): string[] {
  const labels = hostLabels(report);
  const shorten: Shorten = (items, count) => (all ? items : items.slice(0, count));
  const names = (hosts: readonly string[]) => {
    const shown = shorten(hosts, NAMES_IN_A_LINE).map((name) =>
      printable(labels.get(name) ?? name),
    );
    const more = hosts.length - shown.length;
    return shown.join(" ") + (more > 0 ? ` and ${grouped(more)} more` : "");
  };
  const view = { report, colors, shorten, names };
  const hostRows = () =>
    report.hosts.map((host): [string, HostReport] => [
      `${host.location}/${labels.get(host.name)}`,
      host,
    ]);
  const sections = [
    verdict(view),
    reracking(view),
    ...(report.failure && !all
      ? []
      : [
          domains(view),
          all ? holdings(report, hostRows()) : [],
          [...balance(view), ...restarts(view)],
        ]),
    report.failure ? failure(view, report.failure) : [],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}
