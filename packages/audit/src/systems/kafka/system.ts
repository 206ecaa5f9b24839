import { AMOUNT, COUNT, kind, NAMES, partitionName, TEXT } from "topo-internal";
import * as v from "valibot";
import type { Source } from "../../model/system";
import { DEFAULT_LIMIT, type RepairOptions, STAGE_OPTIONS } from "../../plan/plan";
import type { PlanningSystem } from "../../plan/planner";
import { INVENTORY, type ScanOptions } from "../../scan/options";
import { requireRacks, scanCluster } from "../../scan/scan";
import { kafkaFiles } from "./folder/files";
import { brokerIdentities } from "./hosts";
import { planKafka } from "./plan/change";
import { Partitions } from "./plan/partitions";
import { type KafkaOptions, type KafkaPlan, type KafkaRepairPlan, RATES } from "./plan/plan";
import { reassignmentText } from "./plan/reassignment-text";
import { repairKafka } from "./plan/repair";
import { requestOf } from "./plan/request";
import { kafkaSummary } from "./plan/summary";
import { kafkaView } from "./plan/view";
import type { TopicsSummary } from "./topics/feed";
import { TOPICS_LISTING } from "./topics/reader";
import { KAFKA_WORDING, kafkaScope } from "./wording";

const LOG_DIRS = kind("the result of readLogDirs", v.array(v.object({ logs: v.instance(Array) })));

/** Partitions are few enough to keep, so a plan needs no second reading. */
async function scanPartitions(source: Source, options: ScanOptions) {
  const scan = await scanCluster(source, options, (cluster) => new Partitions(cluster));
  return { scan, partitions: scan.watcher.finish() };
}

export const kafka: PlanningSystem<
  KafkaOptions & RepairOptions,
  TopicsSummary,
  KafkaPlan,
  KafkaRepairPlan
> = {
  name: "kafka",
  words: {
    block: "partition",
    file: "topic",
    host: "broker",
    directory: "topic",
    quorum: "min.insync.replicas",
  },
  hasSizes: false,
  hasLeaders: true,
  policy: "rack-fault-tolerant",
  lagsCatchUp: true,
  listing: TOPICS_LISTING,
  identities: brokerIdentities,
  spell: ({ file, block }) => partitionName(file, block),
  scope: kafkaScope,
  wording: KAFKA_WORDING,
  options: {
    inputs: { brokers: INVENTORY, minIsr: COUNT },
    change: {
      ...STAGE_OPTIONS,
      throttle: kind("a number above 0", v.pipe(v.number(), v.gtValue(0))),
      to: NAMES,
      demote: NAMES,
      clusterId: TEXT,
      replication: COUNT,
      topics: NAMES,
      except: NAMES,
      capacity: AMOUNT,
      rates: RATES,
      logDirs: LOG_DIRS,
    },
    repair: { logDirs: LOG_DIRS },
  },
  instead: {
    batchHosts: "is for HDFS. For Kafka, set `batchMoves` or `batchSize`.",
    method: "is for HDFS, and has no effect here.",
  },
  async change(source, options) {
    const { scan, partitions } = await scanPartitions(source, options);
    return planKafka(scan, partitions, requestOf(scan, options));
  },
  async repair(source, options) {
    const { scan, partitions } = await scanPartitions(source, options);
    requireRacks(scan);
    return repairKafka(scan, partitions, options.limit ?? DEFAULT_LIMIT, options.logDirs);
  },
  output: {
    summary: kafkaSummary,
    view: kafkaView,
    files: kafkaFiles,
    repairFile: ({ reassignment }) =>
      reassignment && { name: "reassignment.json", text: reassignmentText(reassignment) },
  },
};
