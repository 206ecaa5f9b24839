import type { Disk } from "@topo/audit";
import { sum } from "topo-internal";
import type { BrokerDisks } from "./cluster";

/** The bytes that may be written while a broker measures one directory after another. */
const DRIFT = 2 ** 26;

const looksAlike = (a: Disk, b: Disk) =>
  a.total === b.total && Math.abs(a.usable! - b.usable!) < DRIFT;

const layoutOf = ({ disks }: BrokerDisks) =>
  disks
    .map(({ path, total }) => `${total} ${path}`)
    .sort()
    .join();

/** Directories on one volume each report all of it, and Kafka does not name the volume. */
function withGuessedVolumes(disks: readonly Disk[]): Disk[] {
  const named: Disk[] = [];
  for (const disk of disks) {
    named.push({
      ...disk,
      volume: named.find((one) => looksAlike(one, disk))?.volume ?? disk.path,
    });
  }
  return named;
}

const isFirstOfVolume = ({ path, volume }: Disk) => path === volume;

/** Adds each directory's volume, and each broker's space in all, where every directory tells its own. */
export function withSpace(brokers: readonly BrokerDisks[]): BrokerDisks[] {
  // Empty disks look alike, but a broker of the same layout may show that they are separate.
  const separate = new Set(
    brokers.filter(({ disks }) => withGuessedVolumes(disks).every(isFirstOfVolume)).map(layoutOf),
  );
  return brokers.map((broker) => {
    if (!broker.disks[0] || broker.disks.some(({ total }) => total === undefined)) return broker;
    const disks = separate.has(layoutOf(broker))
      ? broker.disks.map((disk) => ({ ...disk, volume: disk.path }))
      : withGuessedVolumes(broker.disks);
    const all = (field: "total" | "usable") =>
      sum(disks.filter(isFirstOfVolume).map((disk) => disk[field]!));
    return { ...broker, disks, capacity: all("total"), free: all("usable") };
  });
}
