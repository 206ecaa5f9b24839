import { TopoError } from "@topo/core";
import type { Planning } from "../planner";
import { Balancing } from "./balancer";
import { Decommission } from "./decommission";
import { files, summary } from "./output";
import type { HdfsOptions, HdfsPlan } from "./plan";
import { HdfsRepair } from "./repair";
import { repairScript } from "./repair-script";

const BY_PATH = "is for Kafka. A plan for HDFS covers the whole cluster.";
const NEEDS_DRAIN = "sets the stages of a decommission, so for HDFS it needs `drain`.";

/** What to do instead of an option that would otherwise be ignored. */
function misfitIn(
  options: HdfsOptions & { readonly balance?: readonly string[] },
): string | undefined {
  const isDrain = (options.drain?.length ?? 0) > 0;
  const answers: Readonly<Record<string, string | false>> = {
    replication: "is for Kafka. In HDFS each file has its own: change it with hdfs dfs -setrep.",
    topics: BY_PATH,
    except: BY_PATH,
    logDirs:
      "is for Kafka. An fsck listing has the sizes already, and `status` gives the free space.",
    capacity: "is for Kafka. For HDFS, `status` gives the capacity of each host.",
    balance: isDrain
      ? "cannot be combined with `drain` for HDFS. Decommission first, then run fsck and plan again."
      : options.balance?.some((measure) => measure !== "bytes") === true &&
        "can only be bytes for HDFS: it has no leaders, and its balancer evens out disk usage.",
    tolerance:
      isDrain && "is the threshold of the balancer, so for HDFS it does not go with `drain`.",
    batchHosts: !isDrain && NEEDS_DRAIN,
    batchMoves: !isDrain && NEEDS_DRAIN,
    batchSize: !isDrain && NEEDS_DRAIN,
  };
  const [name] =
    Object.entries(options).find(([name, value]) => value !== undefined && answers[name]) ?? [];
  return name && `\`${name}\` ${answers[name]}`;
}

export const hdfsPlanning: Planning<HdfsPlan, HdfsOptions> = {
  repair: (survey, options) => new HdfsRepair(survey, options),
  change(survey, options) {
    const misfit = misfitIn(options);
    if (misfit) throw new TopoError("invalid-option", misfit);
    return new (options.drain?.length ? Decommission : Balancing)(survey, options);
  },
  summary,
  files,
  repairFile: ({ steps = [] }) => ({
    name: "repair.sh",
    text: repairScript(steps),
    executable: true,
  }),
};
