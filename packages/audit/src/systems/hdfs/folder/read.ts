import { TopoError } from "@topo/core";
import { someOf } from "topo-internal";
import { damagedPlan, parsePlanFile } from "../../../model/json";
import type { HdfsOptions } from "../plan/plan";
import { HDFS_PLAN_FILE, PLAN, type StoredHdfsPlan, VERSION } from "./format";

/** What a folder holds instead, by a file that only such a folder has. */
const OTHER_FOLDERS = {
  "plan.json": "This plan is for Kafka. Give --bootstrap-server.",
  "blocking-files.txt": "The answer to this plan was NO. Remove its obstacles, and plan again.",
  "balance.sh": "This plan is for the balancer. Run its balance.sh.",
  "exclude-1.txt":
    "This plan names no cluster: an earlier release wrote it, or it had no report. Make it again, with --namenode or --report.",
};

/** `read` gives a file of the folder by its name, or undefined if there is none. */
export async function readHdfsPlanFolder(
  read: (name: string) => Promise<string | Uint8Array | undefined>,
  { folder = "." }: { folder?: string } = {},
): Promise<StoredHdfsPlan> {
  const input = await read(HDFS_PLAN_FILE);
  if (input === undefined) {
    const absent = (message: string) => new TopoError("cannot-read", message, { file: folder });
    for (const [name, message] of Object.entries(OTHER_FOLDERS)) {
      if ((await read(name)) !== undefined) throw absent(message);
    }
    throw absent(
      `There is no HDFS plan here, as ${HDFS_PLAN_FILE} is missing. topo plan --out writes it when the answer is YES.`,
    );
  }
  const file = `${folder}/${HDFS_PLAN_FILE}`;
  const damaged = damagedPlan(file);
  const plan = parsePlanFile(PLAN, input, { file, newest: VERSION });
  const unstaged = new Set(plan.hosts.map(({ address }) => address));
  const stray = plan.stages.flatMap(({ hosts }) => hosts).find((host) => !unstaged.delete(host));
  if (stray) throw damaged(`${stray} is in two stages, or not among its "hosts"`);
  if ((plan.change === "maintenance") !== (plan.maintenanceSeconds !== undefined))
    throw damaged('its "maintenanceSeconds" does not fit its "change"');
  return plan;
}

/** Why a plan is not for the cluster with these block pools and DataNodes, if it is not. */
export function foreignPlan(
  { blockPools, stages }: StoredHdfsPlan,
  cluster: { readonly blockPools: readonly string[]; readonly addresses: readonly string[] },
): string | undefined {
  const otherPools = blockPools.filter((pool) => !cluster.blockPools.includes(pool));
  if (otherPools.length > 0)
    return `The plan is for the block pool ${someOf(otherPools)}, but this cluster has ${someOf(cluster.blockPools)}.`;
  const known = new Set(cluster.addresses);
  const unknown = stages.flatMap(({ hosts }) => hosts).filter((host) => !known.has(host));
  return unknown.length > 0 ? `This cluster has no DataNode at ${someOf(unknown)}.` : undefined;
}

/** The options with which `planChange` says whether a stage's hosts can leave, or still can. */
export function stageChange(plan: StoredHdfsPlan, hosts: readonly string[]): HdfsOptions {
  const { rules, change, maintenanceSeconds } = plan;
  const leaving =
    change === "maintenance" ? { maintain: hosts, maintenanceSeconds } : { drain: hosts };
  return { ...rules, ...leaving };
}
