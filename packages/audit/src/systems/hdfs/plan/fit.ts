import { TopoError } from "@topo/core";
import type { HdfsOptions } from "./plan";

const NEEDS_DRAIN = "sets the stages of a decommission, so for HDFS it needs `drain`.";
const NOT_WITH_MAINTAIN = "cannot be combined with `maintain`. Make one plan for each.";

/** Refuses an option that this kind of plan would ignore. */
export function checkFit(options: HdfsOptions): void {
  const isDrain = (options.drain?.length ?? 0) > 0;
  const isMaintenance = (options.maintain?.length ?? 0) > 0;
  const answers: Readonly<Record<string, string | false>> = {
    balance: isDrain
      ? "cannot be combined with `drain` for HDFS. Decommission first, then run fsck and plan again."
      : options.balance?.some((measure) => measure !== "bytes") === true &&
        "can only be bytes for HDFS: it has no leaders, and its balancer evens out disk usage.",
    tolerance:
      isDrain && "is the threshold of the balancer, so for HDFS it does not go with `drain`.",
    capacity:
      (!options.inventory || !options.status) &&
      "is for HDFS the size of the hosts that only the table lists, so it needs `inventory` and `status`.",
    batchHosts: !isDrain && NEEDS_DRAIN,
    batchMoves: !isDrain && NEEDS_DRAIN,
    batchSize: !isDrain && NEEDS_DRAIN,
    maintenanceSeconds:
      !isMaintenance && "says how long maintenance lasts, so it needs `maintain`.",
    ...(isMaintenance && {
      drain: isDrain && NOT_WITH_MAINTAIN,
      balance: NOT_WITH_MAINTAIN,
      tolerance: NOT_WITH_MAINTAIN,
      throttle: "only times a decommission or the balancer, so it does not go with `maintain`.",
    }),
  };
  const [name] =
    Object.entries(options).find(([name, value]) => value !== undefined && answers[name]) ?? [];
  if (name) throw new TopoError("invalid-option", `\`${name}\` ${answers[name]}`);
}
