export type { WriteRates } from "../rates/rates";
export { readRates } from "../rates/read";
export { readTopics } from "./read-topics";
export type { BrokerState, KafkaSnapshot, PartitionState, TopicState } from "./snapshot";
export { brokerList, kafkaSource } from "./source";
