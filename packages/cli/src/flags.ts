import { respellOptions } from "topo-internal";

/** The flag that sets each option of the libraries. */
const FLAGS = {
  brokers: "--brokers",
  columns: "--column",
  default: "--default",
  from: "--from",
  hosts: "--hosts",
  inventory: "--table",
  labels: "--labels",
  levels: "--levels",
  minIsr: "--min-isr",
  nodeGroups: "--node-groups",
  prefix: "--prefix",
  status: "--report",
  where: "--where",
};

/** A library's message, with its options named as flags. */
export function withFlags(message: string): string {
  return respellOptions(message, FLAGS);
}
