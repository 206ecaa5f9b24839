export * from "./cluster";
export { connectKafka, controlKafka } from "./connect";
export { quorumsOf } from "./quorum";
export { readKafka } from "./read";
