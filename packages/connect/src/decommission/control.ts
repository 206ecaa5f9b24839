import { type FileHandle, open, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type Listing,
  mayStop,
  type Problem,
  planChange,
  type StoredHdfsPlan,
  stageChange,
} from "@topo/audit";
import { TopoError } from "@topo/core";
import type { HdfsCluster, HdfsState, NameNodeView } from "../hdfs/index";
import type { Answer } from "./standing";

/** All that a decommission asks of a cluster. Hosts are given by address and port. */
export interface HdfsControl {
  everyNameNode(): Promise<readonly NameNodeView[]>;
  /** Throws unless a refresh would be allowed. It changes nothing. */
  mayRefresh(active: Answer): Promise<unknown>;
  /** Has one NameNode read its hosts files again. */
  refresh(nameNode: Answer): Promise<unknown>;
  /** Runs fsck, to learn what would keep these hosts from leaving service. */
  mayLeave(
    hosts: readonly string[],
    signal?: AbortSignal,
  ): Promise<{ obstacles: readonly Problem[]; warnings: readonly Problem[] }>;
  /** Runs fsck. `keepOn` are hosts whose machines a quorum needs; `quorums` say why. */
  mayStop(
    hosts: readonly string[],
    signal?: AbortSignal,
  ): Promise<{
    obstacles: readonly Problem[];
    keepOn: readonly string[];
    quorums: readonly Problem[];
  }>;
}

const QUORUM_CODES = ["quorum-too-small", "quorum-degraded", "unplaced-quorum", "unread-quorum"];

/** On a large cluster fsck takes minutes, which a signal need not wait for. */
function listingsOf({ listings }: HdfsState, signal: AbortSignal | undefined) {
  async function* untilStopped(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      if (signal?.aborted) throw new TopoError("cannot-read", "fsck was stopped.");
      yield chunk;
    }
  }
  return listings().map((listing) => ({ ...listing, chunks: untilStopped(listing.chunks) }));
}

/** A plan reads its listings twice, so they are kept meanwhile, in files that have no name. */
async function withListings<Result>(
  listings: ReturnType<typeof listingsOf>,
  work: (input: () => Listing[]) => Promise<Result>,
) {
  const kept: { listing: Listing; handle: FileHandle }[] = [];
  try {
    for (const listing of listings) {
      const path = join(tmpdir(), `topo-${crypto.randomUUID()}`);
      const handle = await open(path, "wx+", 0o600);
      kept.push({ listing, handle });
      await unlink(path);
      await writeFile(handle, listing.chunks);
    }
    return await work(() =>
      kept.map(({ listing, handle }) => ({
        ...listing,
        chunks: handle.createReadStream({ start: 0, autoClose: false }),
      })),
    );
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    const message = `fsck's listing cannot be kept in ${tmpdir()}: ${(cause as Error).message}. Set TMPDIR.`;
    throw new TopoError("cannot-write", message, { cause });
  } finally {
    await Promise.all(kept.map(({ handle }) => handle.close()));
  }
}

export function controlHdfs(cluster: HdfsCluster, plan: StoredHdfsPlan): HdfsControl {
  return {
    everyNameNode: () => cluster.everyNameNode(),
    // Like a refresh, a report needs the hdfs command and the superuser.
    mayRefresh: (active) => cluster.dfsadmin(active, "-report", "-decommissioning"),
    refresh: (nameNode) => cluster.dfsadmin(nameNode, "-refreshNodes"),
    async mayLeave(hosts, signal) {
      const state = await cluster.read();
      const options = {
        ...stageChange(plan, hosts),
        status: state.status,
        nameNodes: await state.facts(),
      };
      return withListings(listingsOf(state, signal), (input) => planChange(input, options));
    },
    async mayStop(hosts, signal) {
      const state = await cluster.read();
      const options = { ...plan.rules, status: state.status };
      const { obstacles, keepOn } = await mayStop(() => listingsOf(state, signal), hosts, options);
      // A decommission is worth having though a machine stays on. Maintenance is for switching off.
      const isAdvice = ({ code }: Problem) =>
        plan.change === "decommission" && QUORUM_CODES.includes(code);
      return {
        obstacles: obstacles.filter((one) => !isAdvice(one)),
        keepOn,
        quorums: obstacles.filter(isAdvice),
      };
    },
  };
}
