import { HARMS } from "./safe-move";

/** Why a partition stays as it is. */
export const REASONS = {
  ...HARMS,
  constrained: () =>
    "Confluent's placement constraints decide where these replicas go. Move them with Confluent's own tools.",
  reassigning: () => "A reassignment is under way. Wait for it or cancel it, then plan again.",
  "stray-isr": () =>
    "The Isr names a broker that holds no replica. List the topics again; if it stays, ask the controller's log why.",
  "failed-disk": (lagging: string) =>
    `A replica is on a disk that has failed, and no other broker may take it. Replace the disk or take it out of log.dirs, and restart broker ${lagging}: it then copies what it lacks.`,
  "disk-full": () =>
    "Neither another disk of the broker nor another broker can take the replica on the disk to empty. Add space.",
  excluded: () => "The choice of `topics` and `except` leaves them out.",
  "too-few-hosts": () =>
    "The replication factor is higher than the number of brokers that can take replicas. Add brokers, or lower `replication`.",
};

export type PartitionObstacle = keyof typeof REASONS;
