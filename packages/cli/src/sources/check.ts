import {
  checkInventory,
  createInventory,
  type Finding,
  type Inventory,
  type ListedHost,
  parseInventory,
} from "@topo/inventory";
import { probeResolver } from "@topo/resolvers";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { clusterInventory } from "./cluster";
import { hostsToAsk } from "./host-list";
import { type OpenMapping, openMapping } from "./mapping";
import { hasSource, namesLiveCluster, type SourceValues, withoutCluster } from "./options";
import { readTable } from "./table";

// Reserved for documentation, so no real table lists them. They are only ever a script's arguments.
const STRANGER = "203.0.113.254";
const SAMPLE_HOSTS = ["192.0.2.1", "192.0.2.2", "192.0.2.3"].map((name) => ({ name }));

const TABLE_MAPPING = ["hadoop-skips-row", "hadoop-never-matches"];

/** The faults of a source, and with a live cluster, where the two disagree. */
export async function findFaults(
  context: Context,
  given: SourceValues,
  hostsFile: string | undefined,
): Promise<Finding[]> {
  const isLive = namesLiveCluster(given);
  const isCompared = isLive && (hasSource(given) || given.conf !== undefined);
  // With no other source, the configuration's own mapping is what the NameNode should agree with.
  const values = isCompared
    ? { ...withoutCluster(given), ...(!hasSource(given) && { conf: given.conf }) }
    : given;
  const mapping = await openMapping(context, values, (file) =>
    readTable(context, values, file, parseInventory),
  );
  const hosts = await hostsToAsk(context, isLive ? {} : values, hostsFile);
  if (!isCompared) return mappingFaults(mapping, values, hosts);
  const { differencesFrom } = await import("@topo/connect");
  const differences = await differencesFrom(
    await clusterInventory(context, { ...given, default: undefined }),
    mapping.resolver,
    mapping.inventory,
  );
  const faults =
    mapping.inventory || hosts ? await mappingFaults(mapping, values, hosts) : mapping.findings;
  // A cluster that has the table's racks does not suffer from what TableMapping would miss.
  const applies = ({ code }: Finding) => differences.length > 0 || !TABLE_MAPPING.includes(code);
  return [...(faults ?? []).filter(applies), ...differences];
}

async function mappingFaults(
  mapping: OpenMapping,
  values: SourceValues,
  hosts: readonly ListedHost[] | undefined,
): Promise<Finding[]> {
  const { findings = [], inventory, script } = mapping;
  if (inventory && !values.conf && !values.lookup) return checkInventory(inventory, { hosts });
  if (inventory) return [...findings, ...(await tableFaults(mapping, inventory, hosts))];
  if (values.conf !== undefined && !script) return [...findings];
  if (!hosts?.length) return [...findings, ...(await protocolFaults(mapping))];

  const probe = await probeResolver(mapping.resolver, hosts, {
    file: script,
    stranger: script && STRANGER,
  });
  const answers = createInventory(probe.located, {
    file: hosts[0]?.file,
    nodeGroups: values["node-groups"],
  });
  const shape = probe.located.length > 0 ? checkInventory(answers) : [];
  return [...findings, ...probe.findings, ...shape];
}

async function tableFaults(
  mapping: OpenMapping,
  inventory: Inventory,
  listed: readonly ListedHost[] | undefined,
): Promise<Finding[]> {
  const hosts =
    listed ??
    inventory.hosts.flatMap(({ addresses, line }) =>
      addresses.map((name) => ({ name, line, file: inventory.file })),
    );
  const locations = await mapping.resolver.resolve(hosts.map(({ name }) => name));
  const located = hosts.flatMap((host, index) => {
    const location = locations[index];
    return location === undefined ? [] : { ...host, location };
  });
  const differences = ((await mapping.differences?.(located)) ?? []).map(
    ({ index, message }): Finding => {
      const { file, line } = located[index]!;
      const fix = "Give Hadoop the output of topo script, or of topo convert --to hadoop-table.";
      return { code: "hadoop-differs", severity: "error", message, fix, file, line };
    },
  );
  // Hosts that only DNS matches are not unmapped.
  const direct = listed?.filter(({ name }, index) => inventory.locate(name) === locations[index]);
  return [...checkInventory(inventory, { hosts: direct }), ...differences];
}

/** With no hosts to ask about, a script can still show that it keeps to the protocol. */
async function protocolFaults({ resolver, script }: OpenMapping): Promise<Finding[]> {
  if (!script) throw usageError("DNS cannot list its hosts. Name them with --hosts FILE.");
  const { findings } = await probeResolver(resolver, SAMPLE_HOSTS);
  return [
    ...findings.filter(({ code }) => code !== "unmapped-host"),
    {
      code: "no-hosts",
      severity: "warning",
      message: "The script was tried on sample addresses only.",
      fix: "Name the cluster's hosts with --hosts FILE.",
      file: script,
    },
  ];
}
