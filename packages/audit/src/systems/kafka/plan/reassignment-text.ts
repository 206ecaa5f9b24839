import type { Reassignment } from "./plan";

/** The input of `kafka-reassign-partitions`, a partition a line, so that it is easy to read. */
export function reassignmentText({ version, partitions }: Reassignment): string {
  const lines = partitions.map(({ topic, partition, replicas, log_dirs }) => {
    const dirs = log_dirs ? `,"log_dirs":${JSON.stringify(log_dirs)}` : "";
    return `  {"topic":${JSON.stringify(topic)},"partition":${partition},"replicas":[${replicas}]${dirs}}`;
  });
  return `{"version":${version},"partitions":[\n${lines.join(",\n")}\n]}\n`;
}
