import { mayStop, type Problem, planChange, type StoredHdfsPlan, stageChange } from "@topo/audit";
import { TopoError } from "@topo/core";
import { splitPort } from "topo-internal";
import type { HdfsCluster, HdfsState, NameNodeView } from "../hdfs/index";
import { placedBy } from "../quorum-aliases";
import { type Spool, spool } from "../spool";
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
      // A plan reads its listings twice.
      const listings = listingsOf(state, signal);
      const kept: Spool[] = [];
      try {
        for (const listing of listings) kept.push(await spool(listing));
        const input = () => listings.map((one, at) => ({ ...one, chunks: kept[at]!.chunks() }));
        return await planChange(input, options);
      } finally {
        for (const one of kept) one.close();
      }
    },
    async mayStop(hosts, signal) {
      const state = await cluster.read();
      const options = { ...plan.rules, status: state.status };
      const machines = plan.hosts.map(({ address, aliases = [] }) => ({
        server: splitPort(address).host,
        names: aliases,
      }));
      const { obstacles, keepOn, quorums } = await mayStop(
        () =>
          listingsOf(state, signal).map((listing) => ({
            ...listing,
            quorums: listing.quorums?.map((one) => placedBy(machines, one)),
          })),
        hosts,
        options,
      );
      // A decommission is worth having though a machine stays on. Maintenance is for switching off.
      const advice = plan.change === "decommission" ? quorums : [];
      return {
        obstacles: obstacles.filter((one) => !advice.includes(one)),
        keepOn,
        quorums: advice,
      };
    },
  };
}
