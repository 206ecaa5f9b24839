import type { RepairStep } from "../plan/plan";

/** fsck takes one path for each start of a JVM. Beyond this many, directories stand for their files. */
const MOST_FSCK_RUNS = 20;
/**
 * One `-setrep` takes many files: as many as fit on a command line and can be copied in reasonable
 * time.
 */
const MOST_IN_A_GROUP = { files: 500, characters: 30_000, bytes: 100 * 2 ** 30 };

/** The NameNode escapes `&<>"'` for HTML before it looks a path up, finds nothing, and exits 0. */
const reachable = (path: string) => path.replace(/\/[^/]*[&<>"'].*/s, "") || "/";

/** The start of a path: `depth` segments, or more where that directory also holds `unplanned`. */
function cover(path: string, depth: number, unplanned: string | undefined): string {
  let end = 0;
  for (let level = 0; level < depth || unplanned?.startsWith(path.slice(0, end + 1)); level++) {
    end = path.indexOf("/", end + 1);
    if (end < 0) return path;
  }
  return path.slice(0, end) || "/";
}

/**
 * Has the NameNode look at the files again, in few runs. `listedDepth` keeps the runs inside what was
 * listed, and `unplanned`, the first file past the plan's limit, keeps them inside the plan.
 */
export function replicateSteps(
  files: readonly string[],
  open: ReadonlySet<string>,
  listedDepth: number,
  unplanned: string | undefined,
): RepairStep[] {
  const runsAt = (depth: number, most: number) => {
    const runs = new Map<string, boolean>();
    for (const path of files) {
      const run = reachable(cover(path, depth, unplanned));
      if (runs.set(run, open.has(path) || runs.get(run) === true).size > most) return undefined;
    }
    return runs;
  };
  let runs = runsAt(Infinity, MOST_FSCK_RUNS);
  for (let depth = listedDepth; !runs; depth++) {
    if (!runsAt(depth + 1, MOST_FSCK_RUNS)) runs = runsAt(depth, Infinity);
  }
  return [...runs].map(([path, openFiles]) => ({ method: "replicate", path, openFiles }));
}

/** Packs files into groups whose replication is raised together. Every block of a file gets the extra copies. */
export class SetrepSteps {
  readonly steps: RepairStep[] = [];
  /** By replication and raised replication, the group that is being filled. */
  readonly #open = new Map<string, { files: string[]; characters: number; bytes: number }>();

  add(
    path: string,
    { replication, raised, bytes }: Record<"replication" | "raised" | "bytes", number>,
  ): void {
    const key = `${replication} ${raised}`;
    const copied = bytes * (raised - replication);
    let group = this.#open.get(key);
    if (
      !group ||
      group.files.length === MOST_IN_A_GROUP.files ||
      group.characters + path.length > MOST_IN_A_GROUP.characters ||
      group.bytes + copied > MOST_IN_A_GROUP.bytes
    ) {
      group = { files: [], characters: 0, bytes: 0 };
      this.#open.set(key, group);
      this.steps.push({ method: "setrep", files: group.files, replication, raised });
    }
    group.files.push(path);
    group.characters += path.length;
    group.bytes += copied;
  }
}
