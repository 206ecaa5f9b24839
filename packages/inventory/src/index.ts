export { type CheckOptions, checkInventory } from "./check/check";
export { diffInventories, type InventoryDiff, type MovedHost } from "./check/diff";
export { readAsTableMapping } from "./check/table-mapping";
export {
  generateHadoopScript,
  type HadoopScript,
  type HadoopScriptOptions,
} from "./hadoop-script/generate";
export {
  type ScriptChanges,
  type ScriptUpdateOptions,
  updateHadoopScript,
} from "./hadoop-script/update";
export { javaAddress } from "./hosts/address";
export { fallbackLocation } from "./hosts/fallback";
export { describeFinding, isFatal, refuseErrors } from "./hosts/findings";
export type { HostRow } from "./hosts/record";
export { hostKey, isSameName, stemOf } from "./hosts/spelling";
export { buildTopology, distinctHosts } from "./hosts/topology";
export {
  type Finding,
  type HostRecord,
  type Inventory,
  type NetworkRecord,
  READ_FORMATS,
  READ_OPTIONS,
  type ReadFormat,
  type ReadOptions,
} from "./hosts/types";
export { type AdminChange, SWITCH_TO_JSON, setAdminState } from "./hosts-file/edit";
export { adminStateIn, formSetBy, readHostsFile } from "./hosts-file/read";
export type {
  AdminState,
  DataNodeName,
  HostsEntry,
  HostsFile,
  HostsFileForm,
  HostsFileOptions,
} from "./hosts-file/types";
export { readDataNodes } from "./read/datanodes/read";
export { withoutNameServices } from "./read/datanodes/router";
export type { DataNodeStatus } from "./read/datanodes/status";
export { detectFormat } from "./read/detect";
export { type ListedHost, parseHostList, readHostList } from "./read/formats/workers";
export { createInventory } from "./read/inventory";
export { parseInventory, readInventory } from "./read/read";
export { type ColumnOptions, readColumns } from "./read/sheet/columns";
export { expandHostlist, foldHostlist } from "./syntax/hostlist";
export { decodeText, lineCounter, quoteShell } from "./syntax/text";
export { inventoryJsonLines } from "./write/json-lines";
export { printTopologyLines } from "./write/print-topology";
export type { WriteOptions } from "./write/target";
export { WRITE_FORMATS, type WriteFormat, type Written, writeInventory } from "./write/write";
