export { atPlace, type ErrorPlace, isTopoError, TopoError } from "./error";
export type { ErrorCode } from "./error-code";
export type { TopologyJson } from "./json";
export {
  distanceByPath,
  type HostPath,
  joinPath,
  locationDepth,
  locationSegments,
  normalizeLocation,
  parsePath,
} from "./path";
export { NetworkTopology } from "./topology";
export { MAX_DEPTH } from "./tree";
export {
  type Domain,
  type Host,
  type HostInit,
  type HostRef,
  type Random,
  type Selection,
  type SortOptions,
  STORAGE_TYPES,
  type StorageType,
  type TopologyOptions,
} from "./types";
export { isUnknownRack } from "./unknown-rack";
