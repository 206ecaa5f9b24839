import { DEFAULT_LIMIT } from "../plan";
import type { Planning } from "../planner";
import { planKafka } from "./change";
import { kafkaFiles, reassignmentText } from "./files";
import { Partitions } from "./partitions";
import type { KafkaOptions, KafkaPlan } from "./plan";
import { repairKafka } from "./repair";
import { requestOf } from "./request";
import { kafkaSummary } from "./summary";

export const kafkaPlanning: Planning<KafkaPlan, KafkaOptions> = {
  repair: (survey, { limit = DEFAULT_LIMIT }) =>
    new Partitions(survey, (partitions) => repairKafka(survey, partitions, limit)),
  change(survey, options) {
    const request = requestOf(survey, options);
    return new Partitions(survey, (partitions) => planKafka(survey, partitions, request));
  },
  summary: kafkaSummary,
  files: kafkaFiles,
  repairFile: ({ reassignment }) =>
    reassignment && { name: "reassignment.json", text: reassignmentText(reassignment) },
};
