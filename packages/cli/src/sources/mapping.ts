import type { Finding, Inventory } from "@topo/inventory";
import {
  byAddress,
  chain,
  configuredMapping,
  hadoopTableMapping,
  inventoryResolver,
  type Resolver,
  readConfiguration,
  scriptResolver,
  templateResolver,
  txtResolver,
} from "@topo/resolvers";
import { numberOption } from "../arguments";
import type { Context } from "../context";
import { dnsOf, hadoopDnsOf, timeoutOf } from "./dns";
import { type SourceValues, sourceFlag } from "./source";

export interface OpenMapping {
  readonly resolver: Resolver;
  readonly inventory?: Inventory;
  readonly script?: string;
  /** What Hadoop's own class makes of the same table. */
  readonly hadoop?: Resolver;
  /** Faults in the configuration. */
  readonly findings?: readonly Finding[];
}

type TableLoader = (file: string | undefined) => Promise<Inventory>;

/** The resolver that the flags name, with no fallback around it. */
export async function openMapping(
  context: Context,
  values: SourceValues,
  loadTable: TableLoader,
): Promise<OpenMapping> {
  const dns = dnsOf(values);
  switch (sourceFlag(values)) {
    case "table": {
      const inventory = await loadTable(values.table);
      return { inventory, resolver: inventoryResolver(inventory, values.lookup ? { dns } : {}) };
    }
    case "script":
      // A name with no slash would be sought on PATH.
      return openScript(context, values, values.script!.replace(/^[^/]*$/, "./$&"));
    case "conf":
      return openConfigured(context, values, loadTable);
    case "dns-txt":
      return { resolver: txtResolver({ dns, record: values["dns-txt"] }) };
    case "dns-template": {
      const options = { dns, location: values["dns-location"], nodeGroups: values["node-groups"] };
      return { resolver: templateResolver(values["dns-template"]!, options) };
    }
  }
}

function openScript(context: Context, values: SourceValues, script: string, batchSize?: number) {
  const resolver = scriptResolver(script, {
    batchSize:
      numberOption("batch-size", values["batch-size"], { min: 1, max: 100_000 }) ?? batchSize,
    timeout: timeoutOf(values),
    cwd: context.cwd,
    env: context.env,
  });
  return { script, resolver: byAddress(resolver, { dns: hadoopDnsOf(context, values) }) };
}

async function openConfigured(
  context: Context,
  values: SourceValues,
  loadTable: TableLoader,
): Promise<OpenMapping> {
  const { cwd, env } = context;
  const mapping = configuredMapping(await readConfiguration(values.conf!, { cwd, env }));
  const { findings } = mapping;
  if (mapping.kind === "none") return { findings, resolver: chain([]) };
  if (mapping.kind === "script") {
    return { findings, ...openScript(context, values, mapping.file, mapping.batchSize) };
  }
  const inventory = await loadTable(mapping.file);
  const dns = hadoopDnsOf(context, values);
  // Hadoop never looks up an address's name, so that takes --lookup.
  const matching = values.lookup ? dns : { ...dns, names: async () => [] };
  return {
    findings,
    inventory,
    resolver: inventoryResolver(inventory, { dns: matching }),
    hadoop: byAddress(hadoopTableMapping(inventory.input ?? ""), { dns }),
  };
}
