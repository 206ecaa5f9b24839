export { hostCommand } from "../loop/index";
export {
  applyHdfsPlan,
  checkHdfsPlan,
  type HdfsApplyOptions,
  type HdfsApplyResult,
  type HostsFileAccess,
} from "./apply";
export { controlHdfs, type HdfsControl } from "./control";
export type { HdfsProgress } from "./progress";
export type { HdfsStage } from "./state";
