import type { Inventory } from "@topo/inventory";
import {
  byAddress,
  type ConfiguredResolver,
  configuredResolver,
  inventoryResolver,
  scriptResolver,
  templateResolver,
  txtResolver,
} from "@topo/resolvers";
import { numberOption, timeoutOf } from "../arguments";
import type { Context } from "../context";
import { clusterInventory } from "./cluster";
import { dnsOf, hadoopDnsOf } from "./dns";
import { type SourceValues, sourceFlag } from "./options";

/** Only `--conf` gives findings of its own, and can be compared with Hadoop. */
export type OpenMapping = Pick<ConfiguredResolver, "resolver"> & Partial<ConfiguredResolver>;

/** The resolver that the flags name, with no fallback around it. */
export async function openMapping(
  context: Context,
  values: SourceValues,
  readTable: (file: string) => Promise<Inventory>,
): Promise<OpenMapping> {
  const dns = dnsOf(values);
  const asHadoop = {
    batchSize: numberOption("batch-size", values["batch-size"], { min: 1, max: 100_000 }),
    timeout: timeoutOf(values),
    cwd: context.cwd,
    env: context.env,
  };
  const hadoopDns = hadoopDnsOf(context, values);
  const flag = sourceFlag(values);
  if (flag === "table" || flag === "namenode" || flag === "bootstrap-server") {
    const inventory = await (flag === "table"
      ? readTable(values.table!)
      : clusterInventory(context, values));
    return { inventory, resolver: inventoryResolver(inventory, values.lookup ? { dns } : {}) };
  }
  const value = values[flag]!;
  switch (flag) {
    case "script": {
      // A name with no slash would be sought on PATH.
      const script = value.includes("/") ? value : `./${value}`;
      return { script, resolver: byAddress(scriptResolver(script, asHadoop), { dns: hadoopDns }) };
    }
    case "conf": {
      const options = { ...asHadoop, dns: hadoopDns, readTable, reverseLookup: values.lookup };
      return configuredResolver(value, options);
    }
    case "dns-txt":
      return { resolver: txtResolver({ dns, record: value }) };
    case "dns-template": {
      const options = { dns, location: values["dns-location"], nodeGroups: values["node-groups"] };
      return { resolver: templateResolver(value, options) };
    }
  }
}
