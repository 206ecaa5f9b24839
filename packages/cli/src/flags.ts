import { respellOptions } from "topo-internal";

/** The flag that sets each option of the libraries. */
const FLAGS = {
  addresses: "--lookup",
  balance: "--balance",
  baseline: "--baseline",
  batchHosts: "--batch-hosts",
  batchMoves: "--batch-moves",
  batchSize: "--batch-size",
  brokers: "--brokers",
  byRack: "--by-rack",
  capacity: "--capacity",
  columns: "--column",
  conf: "--conf",
  dataNodes: "--hosts",
  default: "--default",
  done: "--done",
  drain: "--drain",
  except: "--except",
  fail: "--fail",
  force: "--force",
  from: "--from",
  hosts: "--hosts",
  ignoreOpenFiles: "--ignore-open-files",
  ignoreSingleReplica: "--ignore-single-replica",
  includeFile: "--include-file",
  inventory: "--table",
  keep: "--keep",
  labels: "--labels",
  levels: "--levels",
  limit: "--limit",
  logDirs: "--log-dirs",
  maxHosts: "--max-hosts",
  method: "--method",
  minIsr: "--min-isr",
  nodeGroups: "--node-groups",
  policy: "--policy",
  prefix: "--prefix",
  remove: "--remove",
  replication: "--replication",
  spreadDepth: "--spread",
  status: "--report",
  throttle: "--throttle",
  tolerance: "--tolerance",
  topics: "--topics",
  where: "--where",
};

/** A library's message, with its options named as flags. */
export function withFlags(message: string): string {
  return respellOptions(message, FLAGS);
}
