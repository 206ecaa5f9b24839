import { dirname, join } from "node:path";
import type { Inventory } from "@topo/inventory";
import { hostsOption, usageError } from "../arguments";
import { defineCommand } from "../command";
import type { Context } from "../context";
import { isFile } from "../outputs";
import { type ScriptValues, scriptOptions } from "../script/options";
import { writeScriptFiles } from "../script/write-files";
import { hasSource, withoutCluster } from "../sources/options";
import { loadSourceInventory, sourceFlag } from "../sources/source";
import { readTable } from "../sources/table";
import { scriptInstructions } from "../views/script";

/** The NameNode only vouches for hosts. Beside another source, `--conf` only defines name services. */
function mappingOf(values: ScriptValues) {
  return hasSource(values) ? withoutCluster(values) : { ...values, namenode: undefined };
}

function loadHosts(context: Context, given: ScriptValues): Promise<Inventory> {
  const values = { ...given, ...mappingOf(given) };
  if (sourceFlag(values) === "table") return readTable(context, values);
  // A host that the source does not know must not be written down as if it had a rack.
  return loadSourceInventory(context, values, values.hosts, {
    strict: values.default === undefined,
  });
}

export const command = defineCommand({
  usage: "--out FILE",
  operands: { min: 0, max: Infinity },
  description: [
    "Writes a topology script for a NameNode, and the dfs.hosts file that lists its DataNodes.",
    "The script needs only a POSIX shell. If the table has an error, or a DataNode would leave",
    "dfs.hosts and --remove does not name it, the old files stay and the exit status is 2.",
  ].join("\n"),
  options: scriptOptions,
  examples: [
    "topo script --table topology.data --out /etc/hadoop/conf/topology.sh",
    "topo script --table racks.csv --hosts workers --lookup --out topology.sh",
    "topo script --table topology.data --out topology.sh --remove dn7 --namenode prod",
    "topo script --table racks.csv --out topology.sh --include-file dfs.hosts.json",
    "topo script --table topology.data --out topology.sh --watch",
  ],
  async run(context, given, operands) {
    if (operands[0] !== undefined && !given.remove) {
      throw usageError(`Unexpected argument ${operands[0]}; a table is named with --table FILE.`);
    }
    const values = {
      ...given,
      remove: given.remove && hostsOption([...given.remove, ...operands]),
      // A script or DNS gives locations only, and the NameNode needs addresses.
      lookup: given.lookup || (sourceFlag(mappingOf(given)) !== "table" && !given["no-lookup"]),
    };
    const { out: script, "include-file": includeFile = join(dirname(script ?? ""), "dfs.hosts") } =
      values;
    if (!isFile(script) || !isFile(includeFile)) {
      throw usageError(
        "Name the script's file with --out FILE. Neither it nor dfs.hosts can be -.",
      );
    }
    const files = { script, includeFile };
    const write = async (inventory: Inventory) => {
      const report = await writeScriptFiles(context, values, inventory, files);
      await (values.json ? context.printJson(report) : context.print(scriptInstructions(report)));
      return report;
    };
    if (values.watch) {
      const { watchTable } = await import("../script/watch");
      await watchTable(context, values, files, write);
    } else await write(await loadHosts(context, { ...values, lookup: given.lookup }));
    return 0;
  },
});
