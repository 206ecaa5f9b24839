export * from "./apply/index";
export * from "./decommission/index";
export * from "./hdfs/index";
export * from "./kafka/index";
export * from "./restart/index";
export { type Spool, spool } from "./spool";
