export { differencesFrom } from "../differences";
export { type HdfsCluster, type HdfsOptions, type HdfsState, openHdfs } from "./cluster";
export { dataNodeInventory } from "./inventory";
export type { JournalNode, NameNode, Peer, Span } from "./name-node";
export type { DataNodeView, NameNodeView } from "./views";
