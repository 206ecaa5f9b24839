import type { NameNodeFacts } from "@topo/audit";
import { isTopoError } from "@topo/core";
import * as v from "valibot";
import type { Access } from "./name-node";
import { checked, readBeans, readSettings } from "./pages";

/** Only what plans depend on is passed on. */
const KEYS = [
  "dfs.namenode.hosts.provider.classname",
  "dfs.namenode.maintenance.replication.min",
  "dfs.namenode.decommission.max.concurrent.tracked.nodes",
  "dfs.datanode.fsdataset.volume.choosing.policy",
  "dfs.datanode.round-robin-volume-choosing-policy.additional-available-space",
];

const SPACE = v.object({
  capacityUsed: v.number(),
  capacityRemaining: v.number(),
  nodesInService: v.number(),
});
const BLOCK_STATS = v.object({
  StorageTypeStats: v.array(v.object({ key: v.string(), value: SPACE })),
});

/** A fact that the NameNode does not tell is left out. Hadoop 2.7 has no `BlockStats`. */
export async function factsAt(origin: string, access: Access): Promise<NameNodeFacts> {
  const [get, [bean]] = await Promise.all([
    readSettings(origin, access).catch((error) =>
      isTopoError(error) ? undefined : Promise.reject(error),
    ),
    readBeans(origin, { qry: "Hadoop:service=NameNode,name=BlockStats" }, access),
  ]);
  const types = bean && checked(BLOCK_STATS, bean, origin, "BlockStats").StorageTypeStats;
  const space = types?.map(({ key, value }) => [
    key,
    { used: value.capacityUsed, free: value.capacityRemaining, hosts: value.nodesInService },
  ]);
  const settings = KEYS.map((key) => [key, get?.(key)]).filter(([, value]) => value !== undefined);
  const facts = {
    settings: get && Object.fromEntries(settings),
    storageTypes: space && Object.fromEntries(space),
  };
  return facts;
}
