export * from "./cluster";
export { connectKafka, controlKafka } from "./connect";
export { readKafka } from "./read";
