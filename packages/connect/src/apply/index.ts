export { type ApplyOptions, type ApplyResult, applyPlan } from "./apply";
export type { CopyProgress } from "./copying";
export { type PlanPreview, previewPlan } from "./preview";
export { readThrottleRecord, type ThrottleRecord } from "./throttle-record";
