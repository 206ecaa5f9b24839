export { javaAddress } from "./address";
export { fallbackLocation } from "./fallback";
export { describeFinding } from "./findings";
export * from "./hadoop-script";
export { createInventory } from "./inventory";
export { parseInventory, readInventory } from "./read";
export { type ListedHost, parseHostList, readHostList } from "./readers/workers";
export { type HostRow, hostKeys } from "./record";
export { hostKey } from "./spelling";
export { decodeText, quoteShell } from "./text";
export { buildTopology } from "./topology";
export {
  type Finding,
  type HostRecord,
  type Inventory,
  type NetworkRecord,
  READ_FORMATS,
  type ReadFormat,
  type ReadOptions,
} from "./types";
