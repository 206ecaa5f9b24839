import { DEFAULT_LIMIT } from "../plan";
import type { Planning } from "../planner";
import { planKafka } from "./change";
import { kafkaFiles, reassignmentText } from "./files";
import type { KafkaOptions, KafkaPlan } from "./plan";
import { repairKafka } from "./repair";
import { requestOf } from "./request";
import { kafkaSummary } from "./summary";

export const kafkaPlanning: Planning<KafkaPlan, KafkaOptions> = {
  repair(survey, { limit = DEFAULT_LIMIT }) {
    return (partitions) => repairKafka(survey, partitions, limit);
  },
  change(survey, options) {
    return (partitions) => planKafka(survey, partitions, requestOf(survey, options));
  },
  summary: kafkaSummary,
  files: kafkaFiles,
  repairFile: ({ reassignment }) =>
    reassignment && { name: "reassignment.json", text: reassignmentText(reassignment) },
};
