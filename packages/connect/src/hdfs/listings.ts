import { posix } from "node:path";
import type { Listing } from "@topo/audit";
import { TopoError } from "@topo/core";
import type { NameNode } from "./name-node";

const TAIL_BYTES = 2048;

/** fsck gives the cause of a failure on a line of its own, just before its last. */
async function* explained(chunks: AsyncIterable<Uint8Array>, file: string) {
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    tail = Buffer.concat([tail.subarray(-TAIL_BYTES), chunk.subarray(-TAIL_BYTES)]);
    const cause = /FSCK ended at .*\n(.*)\n+Fsck on path '.*' FAILED\n?$/.exec(`${tail}`)?.[1];
    if (cause !== undefined) {
      const next = cause.startsWith("Permission denied")
        ? "Give `paths` a directory that you may read, or run topo as HDFS's superuser; without Kerberos, HADOOP_USER_NAME sets the user."
        : "Try again when the NameNode is well.";
      throw new TopoError("failed-listing", `fsck failed: ${cause}. ${next}`, { file });
    }
    yield chunk;
  }
}

const asFolder = (path: string) => posix.join(path, "/");
const isWithin = (path: string, folder: string) => asFolder(path).startsWith(asFolder(folder));

/** One name service's listings of `paths`, and of the snapshots below them. */
export function listingsOf(
  { name, route, fsck, snapshotRoots }: NameNode,
  paths: readonly string[],
) {
  const below = snapshotRoots?.filter((root) => paths.some((path) => isWithin(root, path)));
  const isAbove = (root: string) => paths.some((path) => isWithin(path, root));
  let snapshots: Listing["snapshots"] = "included";
  // A snapshot of a directory further up may hold what was deleted from a path.
  if (below?.length === 0) snapshots = snapshotRoots?.some(isAbove) ? undefined : "none";
  // fsck's own flag, which hdfs is given, passes over the directories of other owners in silence.
  const folders = route === "web" ? below!.map((root) => posix.join(root, ".snapshot")) : [];
  return [...paths, ...folders].map((path) => ({
    file: name,
    chunks: explained(fsck(path), name),
    snapshots,
  }));
}
