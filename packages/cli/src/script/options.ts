import { jsonOption, type Values } from "../command";
import { nameNodeOption } from "../sources/namenode";
import { sourceOptions } from "../sources/options";

export const scriptOptions = {
  out: { value: "FILE", help: "The script to write" },
  "include-file": {
    value: "FILE",
    help: "The dfs.hosts to write (default: beside the script). A .json name gives the JSON form",
  },
  hosts: { value: "FILE", help: "The DataNodes that dfs.hosts admits (default: the whole table)" },
  remove: {
    value: "HOST|PATH…",
    multiple: true,
    help: "Decommissioned hosts or racks that may leave dfs.hosts",
  },
  namenode: {
    ...nameNodeOption.namenode,
    help: "Ask this NameNode, and shut out no DataNode that is not decommissioned",
  },
  watch: { help: "Keep running, and write the files again after each good edit of the table" },
  force: { help: "Replace a dfs.hosts file that topo did not write" },
  ...jsonOption,
  ...sourceOptions,
  lookup: { help: "Look up in DNS the addresses that the table lacks" },
} as const;

export type ScriptValues = Values<typeof scriptOptions>;
