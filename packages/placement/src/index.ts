export { MAX_REPLICAS } from "./checks";
export { STORAGE_POLICY_NAMES, type StoragePolicyName } from "./engine/storage";
export { type Hop, pipelineHops } from "./hops";
export { createMender } from "./plan/create-mender";
export { MEASURES, planMoves } from "./plan/plan-moves";
export type * from "./plan/types";
export { POLICY_NAMES, type PolicyName } from "./policies/by-name";
export { createPolicy } from "./policy";
export { seededRandom } from "./random";
export { orderReplicas, type ReadOptions } from "./reads";
export { assessFailure, type FailureCost } from "./simulation/failure";
export {
  type PolicyResult,
  type Simulation,
  type SimulationOptions,
  simulate,
} from "./simulation/simulate";
export { generateWorkload, type Workload, type WorkloadOptions } from "./simulation/workload";
export { assignTasks, type Locality, type TaskPlan, type TaskRequest } from "./tasks";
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
