export { HDFS_PLAN_FILE, type StoredHdfsPlan } from "./format";
export { foreignPlan, readHdfsPlanFolder, stageChange } from "./read";
