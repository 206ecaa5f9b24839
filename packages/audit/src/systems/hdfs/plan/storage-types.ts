import type { StorageType } from "@topo/core";
import { byteSize, sum } from "topo-internal";
import { type Host, storageTypesOf } from "../../../model/host";
import type { Problem } from "../../../model/problem";
import type { NameNodeFacts } from "./plan";

/** A replica that finds its own type full goes from SSD to DISK, or from DISK to ARCHIVE, but never back. */
const POOLS: readonly (readonly StorageType[])[] = [["ARCHIVE"], ["DISK", "ARCHIVE"]];

/**
 * Says so if the data of some storage types would not fit. The NameNode tells only each type's total,
 * so a host that may have a type is taken to have the average amount of it.
 */
export function storageShortage(
  { storageTypes: totals = {} }: NameNodeFacts,
  drained: readonly Host[],
  targets: readonly Host[],
): { problem: Problem; isSure: boolean } | undefined {
  if (Object.keys(totals).length < 2) return undefined;
  // The totals no longer have the free space of a host that is leaving.
  const serving = drained.filter(({ state }) => state === "live");
  const newcomers = targets.filter(({ status }) => status?.state === "unlisted");
  const isEverywhere = (type: StorageType) =>
    (totals[type]?.hosts ?? Infinity) >= serving.length + targets.length - newcomers.length;
  function shareOf(host: Host, type: StorageType): number {
    const { used = 0, free = 0, hosts = 1 } = totals[type] ?? {};
    const own = storageTypesOf(host);
    const size = (host.status?.used ?? 0) + (host.status?.remaining ?? 0);
    if (own.length === 1 && !isEverywhere(type)) return own[0] === type ? size : 0;
    const mayHave = own.length === 0 || own.includes(type) || isEverywhere(type);
    return mayHave ? Math.min(size, (used + free) / Math.max(1, hosts)) : 0;
  }
  for (const pool of POOLS) {
    const total = (field: "used" | "free") => sum(pool.map((type) => totals[type]?.[field] ?? 0));
    const on = (hosts: readonly Host[]) =>
      sum(hosts.flatMap((host) => pool.map((type) => shareOf(host, type))));
    const lacking = Math.min(total("used"), on(serving) - on(newcomers) - total("free"));
    if (lacking <= 0) continue;
    const isSure =
      pool.every(isEverywhere) || serving.every((host) => storageTypesOf(host).length > 0);
    const cause = `the other hosts would lack about ${byteSize(lacking)} of ${pool.join(" and ")} storage`;
    const message = isSure
      ? `The decommission would hang: ${cause}. Add such disks, or change the storage policy and run hdfs mover.`
      : `If these hosts have every storage type, ${cause}, and the decommission would hang. To be sure, give each host's types in \`inventory\`.`;
    return { problem: { code: "no-room-by-type", message, lasting: true }, isSure };
  }
  return undefined;
}
