import { counted, printable } from "topo-internal";

type Settings = Record<string, Record<string, string>>;

export interface ScriptReport {
  readonly script: string;
  readonly includeFile: string;
  readonly admitted: number;
  readonly fallback: string;
  /** Hadoop's properties, by the file they go in. */
  readonly settings: Settings;
}

export function scriptSettings(script: string, includeFile: string): Settings {
  return {
    "core-site.xml": {
      // Hadoop's default, stated because a cluster that was on TableMapping would ignore the script.
      "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.ScriptBasedMapping",
      "net.topology.script.file.name": script,
    },
    "hdfs-site.xml": { "dfs.hosts": includeFile },
  };
}

export function scriptInstructions(report: ScriptReport): string[] {
  const { script, includeFile, admitted, fallback, settings } = report;
  return [
    `Wrote ${script} and ${includeFile} (${counted(admitted, "address", "addresses")}).`,
    `A host that is not listed gets ${fallback}.`,
    ...Object.entries(settings).flatMap(([file, properties]) => [
      "",
      `In ${file}:`,
      ...Object.entries(properties).flatMap(propertyLines),
    ]),
    "",
    "Restart the NameNode once, to take up these settings. After each later change, run:",
    "  hdfs dfsadmin -refreshNodes",
  ].map(printable);
}

function propertyLines([name, value]: [string, string]): string[] {
  const text = value.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  return [
    "  <property>",
    `    <name>${name}</name>`,
    `    <value>${text}</value>`,
    "  </property>",
  ];
}
