import { type Host, isRunning, namesOf, someHosts } from "../../model/host";
import { problemCodes } from "../../model/problem";
import type { FsckSummary } from "./fsck/summary";

const problem = problemCodes({ "unlisted-replicas": "lasting" });

/** A report and a listing are taken at different times, and checksums take up to 1% more. */
const DRIFT = { blocks: 0.01, bytes: 0.03, leastBytes: 2 ** 30 };

function showsMore(host: Host): boolean {
  const { blocks, used = 0 } = host.status ?? {};
  // The NameNode has copied all that a decommissioned host held, snapshots included.
  if (!isRunning(host) || host.state === "decommissioned") return false;
  return blocks === undefined
    ? used > host.bytes * (1 + DRIFT.bytes) + DRIFT.leastBytes
    : blocks > host.replicas * (1 + DRIFT.blocks);
}

/** Without -includeSnapshots, only a report can show that a host holds more than is listed. */
export function unlistedReplicas(hosts: readonly Host[], listings: readonly FsckSummary[]) {
  const mayLackSome = listings.some(
    ({ path, snapshots, unlistedFiles }) => path === "/" && !snapshots && !unlistedFiles,
  );
  const holders = mayLackSome ? hosts.filter((host) => showsMore(host)) : [];
  if (holders.length === 0) return [];
  const message = `The report shows more on ${someHosts(holders)} than fsck lists. That may be corrupt replicas, or the last copy of what only a snapshot holds. Run fsck with -includeSnapshots, for every name service, and take the report at the same time. Or read the live cluster with \`namenode\`.`;
  return [problem("unlisted-replicas", message, { hosts: namesOf(holders) })];
}
