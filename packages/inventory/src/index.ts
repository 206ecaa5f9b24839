export { javaAddress } from "./address";
export { type CheckOptions, checkInventory } from "./check";
export { diffInventories, type InventoryDiff } from "./diff";
export { fallbackLocation } from "./fallback";
export { describeFinding } from "./findings";
export * from "./hadoop-script";
export { expandHostlist, foldHostlist } from "./hostlist";
export { createInventory } from "./inventory";
export { inventoryJsonLines } from "./json";
export { printTopologyLines } from "./print-topology";
export { parseInventory, readInventory } from "./read";
export { type ListedHost, parseHostList, readHostList } from "./readers/workers";
export type { HostRow } from "./record";
export { hostKey } from "./spelling";
export { decodeText, lineCounter, quoteShell } from "./text";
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
export { WRITE_FORMATS, type WriteFormat, type Written, writeInventory } from "./write";
export type { WriteOptions } from "./writers/target";
