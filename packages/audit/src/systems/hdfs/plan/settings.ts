import { type DataNodeStatus, formSetBy } from "@topo/inventory";
import type { Host } from "../../../model/host";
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
  nameNodes.some(({ settings }) => settings && formSetBy((key) => settings[key]) === "plain");

const SPARE = "dfs.datanode.round-robin-volume-choosing-policy.additional-available-space";
/** Its default in Hadoop 3.4 and 3.5. */
export const USUAL_SPARE = 2 ** 30;
/** The NameNode does not tell how many disks a host has, so they are taken to be small. */
const DISK_BYTES = 2 ** 40;

export const disksOn = ({ status }: Host) => Math.ceil((status?.capacity ?? 0) / DISK_BYTES);

/** What a DataNode keeps free on each disk, though it reports it as room. Undefined if nothing tells. */
export function sparePerDisk(
  { status }: Host,
  { nameNodes = [] }: HdfsOptions,
): number | undefined {
  const { settings } = nameNodes.find((one) => one.settings) ?? {};
  const chooser = settings?.["dfs.datanode.fsdataset.volume.choosing.policy"]?.trim();
  if (chooser && !chooser.endsWith(".RoundRobinVolumeChoosingPolicy")) return 0;
  const stated = Number.parseInt(settings?.[SPARE] ?? "", 10);
  if (stated >= 0) return stated;
  const [major, minor = 0] = (status as DataNodeStatus | undefined)?.version?.match(/\d+/g) ?? [];
  if (major === undefined) return settings && 0;
  return Number(major) * 100 + Number(minor) >= 304 ? USUAL_SPARE : 0;
}

export const spareOn = (host: Host, options: HdfsOptions) =>
  Math.min(host.status?.remaining ?? 0, disksOn(host) * (sparePerDisk(host, options) ?? 0));
