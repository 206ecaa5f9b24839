import { groupBy } from "topo-internal";
import { hasName } from "../hosts/record";
import { parseSpelling } from "../hosts/spelling";
import type { HostRecord, Inventory } from "../hosts/types";

const DATANODE_PORT = 9866;

function serverLine(host: HostRecord): string {
  const { bare } = parseSpelling(hasName(host) ? host.name : (host.aliases[0] ?? host.name));
  const state = host.inService === false ? "Decommissioned" : "In Service";
  return `   ${host.addresses[0] ?? bare}:${host.port ?? DATANODE_PORT} (${bare}) ${state}`;
}

/**
 * The lines of `hdfs dfsadmin -printTopology` for these hosts. A host with no port gets a
 * DataNode's usual one, and a host with no address shows its name there.
 */
export function* printTopologyLines({ hosts }: Inventory): Generator<string> {
  const racks = groupBy(hosts, ({ location }) => location);
  for (const location of [...racks.keys()].sort()) {
    yield `Rack: ${location}`;
    yield* racks.get(location)!.map(serverLine);
    yield "";
  }
}
