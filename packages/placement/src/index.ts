export { MAX_REPLICAS } from "./checks";
export { STORAGE_POLICY_NAMES, type StoragePolicyName } from "./engine/storage";
export { createPolicy, POLICY_NAMES, type PolicyName } from "./policy";
export { seededRandom } from "./random";
export { orderReplicas, type ReadOptions } from "./reads";
export type {
  Constraint,
  Draft,
  Placement,
  PlacementRequest,
  Policy,
  PolicyOptions,
  Requirement,
  Shortfall,
  Spread,
  Strategy,
  StrategyFactory,
  SurplusOptions,
  Verdict,
} from "./types";
