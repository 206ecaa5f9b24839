import { TopoError } from "@topo/core";
import type { PlannerOptions } from "@topo/placement";
import { groupBy, sum } from "topo-internal";
import { roomOn } from "../../../model/room";
import type { Brokers } from "./brokers";
import type { BrokerLogs } from "./log-dirs";
import { type Partition, partitionFinder } from "./partitions";
import type { ChangeRequest } from "./request";

/**
 * Gives each partition the size of its largest replica, since one that lags has yet to grow.
 * Returns those that the report lacks. Each is taken to be as large as its topic's largest.
 */
export function assignSizes(partitions: readonly Partition[], report: readonly BrokerLogs[]) {
  const find = partitionFinder(partitions);
  const sizes = new Float64Array(partitions.length).fill(-1);
  for (const { logs } of report) {
    for (const log of logs) {
      const index = find(log.partition);
      if (index !== undefined) sizes[index] = Math.max(sizes[index]!, log.size);
    }
  }
  for (const [index, partition] of partitions.entries()) partition.size = sizes[index]!;
  const guessed = partitions.filter(({ size }) => size < 0);
  if (guessed.length === 0) return guessed;
  if (guessed.length === partitions.length) {
    const message = `No partition of the listing, such as ${guessed[0]!.name}, is in \`logDirs\`. Give the log directories of the same cluster.`;
    throw new TopoError("unrelated-inputs", message);
  }
  for (const siblings of groupBy(partitions, ({ topic }) => topic).values()) {
    const largest = siblings.reduce((most, { size }) => Math.max(most, size), 0);
    for (const partition of siblings) if (partition.size < 0) partition.size = largest;
  }
  return guessed;
}

export function limitsRoom({ capacity, logDirs = [] }: ChangeRequest): boolean {
  return capacity !== undefined || logDirs.some(({ free }) => free !== undefined);
}

/** Shares by the size of the disks, unless the table has weights, and the room on each broker. */
export function diskLimits(
  { byName, unusable }: Brokers,
  request: ChangeRequest,
  roomOf: (broker: string) => number | undefined,
): Pick<PlannerOptions, "room" | "weight"> {
  const { logDirs = [], capacity, drained } = request;
  const disks = new Map(logDirs.map((report) => [`${report.broker}`, report]));
  const isSized = [...byName.values()]
    .filter((broker) => !drained.includes(broker))
    .every(
      ({ name, record }) =>
        record?.weight === undefined && (unusable.has(name) || disks.get(name)?.capacity),
    );
  return {
    weight: isSized ? ({ name }) => disks.get(name)!.capacity! : undefined,
    room({ name }) {
      const disk = disks.get(name);
      // A broker that did not report its disks is not known to have any.
      if (!disk) return limitsRoom(request) ? -1 : undefined;
      const belowCapacity = (capacity ?? Infinity) - sum(disk.logs.map(({ size }) => size));
      const space = { total: disk.capacity ?? 0, usable: disk.free ?? Infinity };
      return Math.min(belowCapacity, roomOf(name) ?? roomOn(space));
    },
  };
}
