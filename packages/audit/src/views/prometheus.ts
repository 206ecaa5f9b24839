import { groupBy } from "topo-internal";
import type { Comparison } from "../baseline/compare";
import type { AuditReport, Holding } from "../model/report";

export interface MetricsOptions {
  /** The value of a `cluster` label on every series. */
  readonly cluster?: string;
  /** Add series for each host. */
  readonly byHost?: boolean;
  readonly comparison?: Comparison;
}

type Labels = Readonly<Record<string, string | undefined>>;
type Value = number | boolean | undefined;
/** A sample with no value is left out, and so is a metric with no sample. */
type Metric = readonly [name: string, help: string, samples: Value | readonly [Labels, Value][]];

const failed = (value: boolean): Metric => [
  "failed",
  "1 if the audit could not be made, and so there is no other metric.",
  value,
];

// No help text depends on the system: node_exporter refuses two files that differ in one.
function clusterMetrics(report: AuditReport, comparison: Comparison | undefined): Metric[] {
  const { listedAt, hasSizes, toCopy, restart, failure } = report;
  const states = groupBy(report.hosts, ({ state }) => state);
  states.delete("unlisted");
  const inState = [...new Set(["live", "stale", "dead", ...states.keys()] as const)].map(
    (state): [Labels, Value] => [{ state }, states.get(state)?.length ?? 0],
  );
  const time = listedAt === undefined ? undefined : Date.parse(listedAt) / 1000;
  return [
    ["listing_timestamp_seconds", "When the listing was made, in Unix time.", time],
    failed(false),
    ["ok", "1 if the audit found no fault and has no doubt.", report.ok],
    ["worse_than_baseline", "1 if something is worse than in the baseline.", comparison?.worse],
    ["blocks", "Blocks or partitions listed.", report.blocks],
    ["files", "Files or topics listed.", report.files],
    [
      "data_bytes",
      "The size of the data, without replication.",
      hasSizes ? report.bytes : undefined,
    ],
    ["missing_blocks", "Blocks or partitions that cannot be read.", report.missing],
    ["corrupt_blocks", "Missing blocks whose replicas are corrupt.", report.corrupt],
    [
      "under_replicated_blocks",
      "Blocks or partitions that are under-replicated.",
      report.underReplicated,
    ],
    [
      "mis_replicated_blocks",
      "Blocks or partitions that break the placement policy.",
      report.misReplicated,
    ],
    ["below_min_isr_blocks", "Partitions that refuse writes with acks=all.", report.belowMinIsr],
    ["unknown_min_isr_blocks", "Partitions whose minimum is not known.", report.unknownMinimum],
    [
      "left_out_blocks",
      "Blocks or partitions that the audit was told to leave out.",
      report.leftOut.blocks,
    ],
    ["unverified_blocks", "Blocks or partitions whose health is not known.", report.unverified],
    [
      "single_replica_blocks",
      "Blocks or partitions whose replication factor is 1.",
      report.singleReplica.blocks,
    ],
    ["doubts", "Reasons why the listing may not show every fault.", report.doubts.length],
    ["repair_replicas", "The fewest replicas that a repair copies.", toCopy.replicas],
    ["repair_bytes", "The least data that a repair copies.", hasSizes ? toCopy.bytes : undefined],
    ["hosts", "DataNodes or brokers in each state.", inState],
    ["full_disks", "Disks with too little room left.", report.fullDisks],
    [
      "fullest_disk_used_ratio",
      "How full each host's fullest disk is, from 0 to 1.",
      report.hosts.map(({ name, fullestDisk: disk }) => [
        { host: name, disk: disk?.path },
        disk && disk.used / (disk.capacity || 1),
      ]),
    ],
    ["unknown_rack_hosts", "Hosts whose rack is not known.", report.unknownRackHosts.length],
    ["restart_blocked_hosts", "Hosts that cannot be restarted safely.", restart.blocked.length],
    ["failure_safe", "1 if the hosts that were asked about may stop.", failure?.safe],
    ["failure_lost_blocks", "Blocks or partitions lost if those hosts stop.", failure?.loss.blocks],
  ];
}

function holdingMetrics<Item extends Holding>(
  { hasSizes }: AuditReport,
  noun: "domain" | "host",
  items: readonly Item[],
  labelsOf: (item: Item) => Labels,
  more: readonly [name: string, help: string, valueOf: (item: Item) => Value][],
): Metric[] {
  const metrics: typeof more = [
    ["lost_blocks", `Blocks or partitions lost if the ${noun} fails.`, ({ loss }) => loss.blocks],
    [
      "lost_single_replica_blocks",
      `Blocks or partitions with replication 1 that are lost if the ${noun} fails.`,
      ({ loss }) => loss.singleReplicaBlocks,
    ],
    [
      "lost_bytes",
      `Data lost if the ${noun} fails.`,
      ({ loss }) => (hasSizes ? loss.bytes : undefined),
    ],
    ["replicas", `Replicas that the ${noun} holds.`, ({ replicas }) => replicas],
    ["capacity_bytes", `The ${noun}'s disk space.`, ({ capacity }) => capacity],
    ["used_bytes", `The ${noun}'s disk space in use.`, ({ used }) => used],
    ...more,
  ];
  return metrics.map(([name, help, read]) => [
    `${noun}_${name}`,
    help,
    items.map((item) => [labelsOf(item), read(item)]),
  ]);
}

function labelText(labels: Labels): string {
  const quoted = (text: string) => text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  return Object.entries(labels)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}="${quoted(value)}"`))
    .join(",");
}

/** The report in Prometheus's text format, for node_exporter's textfile collector. */
export function reportMetrics(report: AuditReport, options: MetricsOptions = {}): string {
  const { cluster, byHost, comparison } = options;
  const hosts = byHost ? report.hosts.filter(({ state }) => state !== "unlisted") : [];
  const metrics = [
    ...clusterMetrics(report, comparison),
    ...holdingMetrics(
      report,
      "domain",
      report.domains,
      ({ path, kind }) => ({ domain: path, kind }),
      [
        ["hosts", "Hosts in the domain.", (domain) => domain.hosts],
        [
          "unwritable_blocks",
          "Partitions that would start to refuse writes if the domain fails.",
          (domain) => domain.unwritable,
        ],
        [
          "read_only_blocks",
          "Those of the unwritable partitions that could still be read.",
          (domain) => domain.readOnly,
        ],
        [
          "may_also_lose_blocks",
          "Further blocks lost if the hosts with an unknown rack are in this domain.",
          (domain) => domain.mayAlsoLose,
        ],
      ],
    ),
    ...holdingMetrics(
      report,
      "host",
      hosts,
      ({ name, hostname, location }) => ({ host: name, hostname, location }),
      [["leaders", "Partitions that the broker leads.", ({ leaders }) => leaders]],
    ),
  ];
  return metricsText(metrics, { system: report.system, cluster });
}

/** What takes the place of the last metrics when an audit could not be made. */
export function failureMetrics(labels: { system?: string; cluster?: string } = {}): string {
  return metricsText([failed(true)], labels);
}

function metricsText(metrics: readonly Metric[], labels: Labels): string {
  const common = labelText(labels);
  const lines = metrics.flatMap(([shortName, help, given]) => {
    const name = `topo_audit_${shortName}`;
    const samples = (typeof given === "object" ? given : [[{}, given] as const])
      .filter(([, value]) => value !== undefined)
      .map(([labels, value]) => {
        const own = labelText(labels);
        return `${name}{${common}${own && `,${own}`}} ${Number(value)}`;
      });
    return samples.length > 0 ? [`# HELP ${name} ${help}`, `# TYPE ${name} gauge`, ...samples] : [];
  });
  return `${lines.join("\n")}\n`;
}
