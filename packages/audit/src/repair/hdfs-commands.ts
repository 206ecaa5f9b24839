import { quoteShell } from "@topo/inventory";

export const REPAIR_METHODS = ["replicate", "setrep"] as const;

/** `replicate` needs the `fsck -replicate` of Hadoop 3.3; `setrep` works on any release. */
export type RepairMethod = (typeof REPAIR_METHODS)[number];

/** Has the NameNode look at a file's blocks again. It then picks its own targets. */
export function replicateCommand(path: string): string {
  // The NameNode escapes these for HTML before it looks the path up, finds nothing, and exits 0.
  // The nearest directory without them covers the file.
  const reachable = path.replace(/\/[^/]*[&<>"'].*/s, "") || "/";
  return `hdfs fsck ${quoteShell(reachable)} -replicate`;
}

/**
 * Asks for more replicas, which go to new racks, and then lets the NameNode drop those it needs least.
 *
 * The replication is read when the command runs: Hadoop 2 does not list it, and it may have changed.
 * For a directory it reads as 0, and `-setrep` must not go on to change every file below.
 */
export function setrepCommand(path: string, extra: number): string {
  // Unlike fsck, `hdfs dfs` expands patterns in a path.
  const file = quoteShell(path.replace(/[\\*?[\]{}]/g, "\\$&"));
  return [
    `n=$(hdfs dfs -stat %r ${file})`,
    '[ "$n" -gt 0 ]',
    `hdfs dfs -setrep -w $((n + ${extra})) ${file}`,
    `hdfs dfs -setrep "$n" ${file}`,
  ].join(" && ");
}
