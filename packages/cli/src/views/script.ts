import type { Finding, HostsFileForm, ScriptChanges } from "@topo/inventory";
import { counted, escapeXml, printable, someOf } from "topo-internal";

type Settings = Record<string, Record<string, string>>;

export interface ScriptReport {
  readonly script: string;
  /** Undefined when only the script was written. */
  readonly includeFile: string | undefined;
  readonly admitted: number;
  readonly fallback: string;
  /** Hadoop's properties, by the file they go in. */
  readonly settings: Settings;
  readonly changes: ScriptChanges;
  readonly warnings: readonly Finding[];
}

const HOSTS_SHOWN = 20;
const PROVIDER = "dfs.namenode.hosts.provider.classname";

export function scriptSettings(
  script: string,
  includeFile: string | undefined,
  form: HostsFileForm,
): Settings {
  const provider = form === "json" && {
    [PROVIDER]: "org.apache.hadoop.hdfs.server.blockmanagement.CombinedHostFileManager",
  };
  return {
    "core-site.xml": {
      // Hadoop's default, stated because a cluster that was on TableMapping would ignore the script.
      "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.ScriptBasedMapping",
      "net.topology.script.file.name": script,
    },
    ...(includeFile !== undefined && {
      "hdfs-site.xml": { "dfs.hosts": includeFile, ...provider },
    }),
  };
}

function wrote({ script, includeFile, admitted }: ScriptReport): string {
  if (includeFile === undefined) {
    return `Wrote ${script} alone. The table cannot name every DataNode, and a list of only some would shut the others out.`;
  }
  return `Wrote ${script} and ${includeFile} (${counted(admitted, "address", "addresses")}).`;
}

const REPAIR = "Existing blocks stay where they are, so run topo audit and topo repair afterwards.";

function listed(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${title}: ${someOf(items, HOSTS_SHOWN)}.`] : [];
}

const movesOf = ({ moved = [] }: ScriptChanges) =>
  moved.map(({ name, from, to }) => `${name} from ${from} to ${to}`);

/** What is different from the files that were there, and how to make the NameNode act on it. */
export function changeLines(report: ScriptReport): string[] {
  const { changes } = report;
  const admission = [...listed("Added", changes.added), ...listed("Removed", changes.removed)];
  const moves = listed("Moved", movesOf(changes));
  if (admission.length > 0) {
    admission.push("Copy the files to each NameNode, then run:", "  hdfs dfsadmin -refreshNodes");
  }
  if (moves.length > 0) {
    moves.push(
      "Restart each NameNode, which keeps the old racks of these hosts until then.",
      REPAIR,
    );
  }
  const lines = [...admission, ...moves];
  return [
    wrote(report),
    ...(lines.length > 0 ? lines : ["No DataNode was added, removed or moved."]),
  ];
}

function setUpLines(report: ScriptReport): string[] {
  const { includeFile, fallback, settings, changes } = report;
  const later = [
    "To add a DataNode later, run topo script again, then:",
    "  hdfs dfsadmin -refreshNodes",
  ];
  return [
    wrote(report),
    ...listed("Removed", changes.removed),
    ...listed("Moved", movesOf(changes)),
    `A host that is not listed gets ${fallback}.`,
    ...Object.entries(settings).flatMap(([file, properties]) => [
      "",
      `In ${file}:`,
      ...Object.entries(properties).flatMap(propertyLines),
    ]),
    "",
    ...(settings["hdfs-site.xml"]?.[PROVIDER]
      ? [
          'The NameNode then ignores dfs.hosts.exclude, so give its hosts "adminState": "DECOMMISSIONED".',
        ]
      : []),
    "Restart each NameNode, so that it takes up these settings and racks.",
    REPAIR,
    ...(includeFile === undefined ? [] : later),
  ];
}

/** The settings when either file is new, and otherwise what changed. */
export function scriptInstructions(report: ScriptReport): string[] {
  const { added, moved } = report.changes;
  const isSetUp = moved === undefined || (added.length > 0 && added.length === report.admitted);
  return (isSetUp ? setUpLines : changeLines)(report).map(printable);
}

function propertyLines([name, value]: [string, string]): string[] {
  return [
    "  <property>",
    `    <name>${name}</name>`,
    `    <value>${escapeXml(value)}</value>`,
    "  </property>",
  ];
}
