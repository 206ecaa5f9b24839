import { TopoError } from "@topo/core";
import type { StrategyFactory } from "../types";
import { copyset } from "./copyset";
import { hdfs, localRackFirst } from "./hdfs";
import { rackBlind } from "./rack-blind";
import { rackFaultTolerant } from "./rack-fault-tolerant";
import { stable } from "./stable/stable";

const STRATEGIES = {
  hdfs,
  "local-rack-first": localRackFirst,
  "rack-fault-tolerant": rackFaultTolerant,
  stable,
  copyset,
  "rack-blind": rackBlind,
};

export type PolicyName = keyof typeof STRATEGIES;

export const POLICY_NAMES = Object.keys(STRATEGIES) as readonly PolicyName[];

export function strategyOf<Data>(
  policy: PolicyName | StrategyFactory<Data>,
): StrategyFactory<Data> {
  if (typeof policy === "function") return policy;
  if (POLICY_NAMES.includes(policy)) return STRATEGIES[policy];
  throw new TopoError(
    "unknown-policy",
    `Unknown policy ${policy}; use one of ${POLICY_NAMES.join(", ")}.`,
  );
}
