import type { HdfsOptions } from "./plan";

/** The settings that plans depend on, with Hadoop's defaults. */
const SETTINGS = {
  leastLive: ["dfs.namenode.maintenance.replication.min", 1],
  trackedHosts: ["dfs.namenode.decommission.max.concurrent.tracked.nodes", 100],
} as const;

/** A setting on each NameNode. The default stands in where the configuration was not read. */
export function settingsOf({ nameNodes = [] }: HdfsOptions, name: keyof typeof SETTINGS): number[] {
  const [key, usual] = SETTINGS[name];
  return (nameNodes.length > 0 ? nameNodes : [{}]).map(({ settings }) => {
    const text = settings?.[key]?.trim() ?? "";
    return /^\d+$/.test(text) ? Number(text) : usual;
  });
}

/** How many hosts the NameNodes take out of service at a time. To them, 0 is no limit. */
export const trackedHosts = (options: HdfsOptions) =>
  Math.min(...settingsOf(options, "trackedHosts").map((most) => most || Infinity));

export const readsPlainHosts = ({ nameNodes = [] }: HdfsOptions) =>
  nameNodes.some(
    ({ settings }) =>
      settings &&
      /(?:^|\.HostFileManager)$/.test(
        settings["dfs.namenode.hosts.provider.classname"]?.trim() ?? "",
      ),
  );
