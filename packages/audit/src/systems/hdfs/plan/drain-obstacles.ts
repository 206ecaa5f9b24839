import { counted, someOf } from "topo-internal";
import { type CodeOf, EXAMPLES, type ProblemTally, problemCodes } from "../../../model/problem";

/** Each is the rest of a sentence that starts with the blocks. */
const CAUSES = {
  "no-room":
    "would find no host with room among those that the policy allows, so the decommission may hang. Add hosts to the fullest racks, or delete data.",
  "too-few-hosts":
    "would need more hosts than are left, so the NameNode would not finish the decommission. Keep more hosts, or lower the replication with hdfs dfs -setrep. Rewrite an erasure-coded file with a narrower policy.",
  "fewer-replicas":
    "would stay under-replicated. The decommission finishes all the same, since dfs.replication replicas are left.",
  policy:
    "cannot be placed on the remaining hosts without breaking the placement policy, so the decommission may hang. Keep more racks, node groups or upgrade domains.",
  "storage-type":
    "would find no host with the right storage type, so the decommission may hang. Change the storage policy and run hdfs mover, or keep more such hosts.",
  "fault-tolerance":
    "can survive the loss of any one rack or data centre now, but could not afterwards. Keep more racks and data centres, or more hosts in the smallest one.",
  "left-to-chance":
    "can survive the loss of any one data centre now, but the NameNode knows only racks, and may gather the replicas in one whose loss costs no block today. If its policy does spread over data centres, say so with `spreadDepth`. Otherwise first raise their replication, until the hosts that stay hold them in two.",
  "fewer-data-centres":
    "may end up in one data centre, as other blocks are already. The NameNode knows only racks, unless it is given a placement policy for data centres.",
  missing:
    "cannot be read, and the hosts to drain may hold what is left. Restore or delete the files first.",
  "undependable-hosts":
    "would depend on a host that is not answering or is out of service. Plan again once it is back in service, or the NameNode counts it as dead.",
  "unverified-replicas":
    "may have too few good replicas to copy from: fsck lists more than it counts as live. Run fsck again with -replicaDetails -maintenance.",
  "open-files":
    "would lose data that is still being written: its only replicas, or an erasure-coded part. Close the files first.",
  "open-blocks":
    "would still be open for writing on the hosts to drain. The NameNode copies such a block only when it is complete, so it may lack a replica until then. To avoid that, close the files first.",
};

export type DrainObstacle = keyof typeof CAUSES;

/** These do not stop a decommission for good. */
export const DRAIN_WARNINGS: readonly DrainObstacle[] = [
  "open-blocks",
  "fewer-replicas",
  "fewer-data-centres",
];

const MAINTENANCE_CAUSES = {
  "no-room": "must be copied first, but would find no host with room. Add hosts, or delete data.",
  "too-few-hosts": "must be copied first, but too few hosts are left. Name fewer at a time.",
  policy:
    "must be copied first, but the placement policy allows none of the hosts that are left. Name fewer at a time.",
  "storage-type":
    "must be copied first, but no host that is left has the storage type. Name fewer at a time.",
  missing:
    "cannot be read. These hosts may hold what is left, and the NameNode may then wait for ever. Restore or delete the files first.",
  "no-live-replica":
    "would be unreadable meanwhile, as dfs.namenode.maintenance.replication.min is 0 and nothing is copied. Raise it, or name fewer hosts at a time.",
  "undependable-hosts": CAUSES["undependable-hosts"],
  "unverified-replicas": CAUSES["unverified-replicas"],
  "volatile-replicas":
    "would be left only in memory (RAM_DISK). Wait until the replicas are on disk.",
  "open-files":
    "would have too few live replicas or parts, and cannot be copied while being written. Close the files first, or name fewer hosts at a time.",
};

export type MaintenanceObstacle = keyof typeof MAINTENANCE_CAUSES;

const problem = problemCodes<DrainObstacle | MaintenanceObstacle>({
  "no-room": "lasting",
  "too-few-hosts": "lasting",
  "fewer-replicas": "lasting",
  "no-live-replica": "lasting",
  policy: "lasting",
  "storage-type": "lasting",
  "fault-tolerance": "lasting",
  "left-to-chance": "lasting",
  "fewer-data-centres": "lasting",
  missing: "lasting",
  "undependable-hosts": "passing",
  "unverified-replicas": "passing",
  "volatile-replicas": "passing",
  "open-files": "passing",
  "open-blocks": "passing",
});

/** Counts the blocks that stand in the way, and names their files. */
const describerOf =
  <Code extends CodeOf<typeof problem>>(causes: Readonly<Record<Code, string>>) =>
  (code: Code, { count, fileCount, files }: ProblemTally) => {
    const examples = `${fileCount > EXAMPLES ? "such as " : ""}${someOf(files.slice(0, EXAMPLES))}`;
    const subject = `${counted(count, "block")} in ${counted(fileCount, "file")} (${examples})`;
    return { ...problem(code, `${subject} ${causes[code]}`, { blocks: count, files }), code };
  };

export const describeDrainObstacle = describerOf(CAUSES);
export const describeMaintenanceObstacle = describerOf(MAINTENANCE_CAUSES);
