import { remembered, sum } from "topo-internal";
import type { Host } from "../../../model/host";
import { sizeOfPeers } from "../plan/newcomers";
import { isSpaceKnown } from "../plan/space";
import { type Disk, evenOut } from "./even-out";
import type { RackBounds } from "./rack-bounds";

export const rackOf = ({ rack, location }: Host) => rack?.path ?? location;

/** Bytes that are neither blocks nor free. */
export const otherUseOf = ({ status }: Host) =>
  Math.max(0, status!.capacity! - status!.used! - status!.remaining!);

/**
 * The hosts as the balancer sees them. From Hadoop 3.4 on (HDFS-17037) it counts other use as well
 * as blocks. A host that no report describes is of the size `stated`, or else like the others.
 */
export function disksOf(
  running: readonly Host[],
  countsOtherUse: boolean,
  stated: number | undefined,
): (host: Host) => Disk {
  const isKnown = isSpaceKnown(running);
  const average = sum(running.map(({ bytes }) => bytes)) / running.length || 1;
  return (host) => {
    const { status, bytes } = host;
    if (!isKnown || !status) {
      const capacity = (isKnown && (stated ?? sizeOfPeers(host, running))) || average;
      return { used: bytes, capacity, least: 0, most: Infinity };
    }
    const least = countsOtherUse ? otherUseOf(host) : 0;
    const used = least + status.used!;
    return { used, capacity: status.capacity!, least, most: used + status.remaining! };
  };
}

/** What the balancer does. It evens out each of `pools`, the hosts of one storage type, apart. */
export function forecast(
  pools: readonly RackBounds[],
  diskOf: (host: Host) => Disk,
  { margin, staysInRacks }: { margin: number; staysInRacks: boolean },
) {
  const gains = new Map<Host, number>();
  const arrivals = new Map<string, { rack: string; bytes: number; heldBack: number }>();
  let isStuck = false;
  for (const pool of pools) {
    const disks = pool.racks.map((hosts) => hosts.map(diskOf));
    const held = sum(disks.flat().map(({ used, least }) => used - least));
    // Nothing is known of data that the listing does not show, so it is taken to be free to move.
    const unlisted = Math.max(0, held - pool.bytes);
    const racks = disks.map((disks) => ({
      disks,
      least: pool.least,
      most: pool.most(disks.length) + unlisted,
    }));
    for (const [at, free] of evenOut(racks, margin).entries()) {
      const hosts = pool.racks[at]!;
      const own = staysInRacks ? evenOut([racks[at]!], margin)[0]! : free;
      for (const [index, host] of hosts.entries()) gains.set(host, own.gains[index]!);
      const arrival = remembered(arrivals, rackOf(hosts[0]!), (rack) => ({
        rack,
        bytes: 0,
        heldBack: 0,
      }));
      arrival.bytes += sum(own.gains);
      arrival.heldBack += staysInRacks ? free.lacking : free.heldBack;
      isStuck ||= own.isStuck;
    }
  }
  const bytes = sum([...gains.values()].filter((gain) => gain > 0));
  return { gains, bytes, arrivals: [...arrivals.values()], isStuck };
}
