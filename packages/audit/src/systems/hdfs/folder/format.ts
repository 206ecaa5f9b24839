import { POLICY_NAMES } from "@topo/placement";
import * as v from "valibot";
import { WHOLE } from "../../../model/json";

export const VERSION = 1;
/** Its name tells the folder from one for Kafka. */
export const HDFS_PLAN_FILE = "hdfs-plan.json";

const ADDRESS = v.pipe(v.string(), v.regex(/^[\w.:%[\]-]+:\d{1,5}$/));
const ABOVE_ZERO = v.pipe(WHOLE, v.minValue(1));

export const PLAN = v.object({
  version: v.literal(VERSION),
  change: v.picklist(["decommission", "maintenance"]),
  /** How long maintenance lasts, from when it is started. */
  maintenanceSeconds: v.optional(ABOVE_ZERO),
  /** One for each name service that had blocks. */
  blockPools: v.array(v.string()),
  /** Every DataNode. */
  hosts: v.array(
    v.object({
      address: ADDRESS,
      hostname: v.optional(v.string()),
      /** For a host of the stages: what else the table calls its machine. */
      aliases: v.optional(v.array(v.string())),
      location: v.string(),
      /** It was out of service, or on its way, before the plan. */
      leftBefore: v.optional(v.literal(true)),
    }),
  ),
  stages: v.pipe(
    v.array(
      v.object({ hosts: v.pipe(v.array(ADDRESS), v.nonEmpty()), replicas: WHOLE, bytes: WHOLE }),
    ),
    v.nonEmpty(),
  ),
  /** The options that the plan was judged by. */
  rules: v.object({
    policy: v.optional(v.picklist(POLICY_NAMES)),
    spreadDepth: v.optional(ABOVE_ZERO),
    nodeGroups: v.optional(v.boolean()),
    default: v.optional(v.pipe(v.string(), v.startsWith("/"))),
  }),
});

/** A decommission or a maintenance as its folder holds it. */
export type StoredHdfsPlan = v.InferOutput<typeof PLAN>;
