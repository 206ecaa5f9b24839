import { type DataNodeStatus, withoutNameServices } from "@topo/inventory";
import { type HostIdentity, isForeign, listedIn, unrelated } from "../../model/host";
import type { ClusterOptions, Identities } from "../../model/system";

const byAddress = (hosts: readonly DataNodeStatus[]) =>
  new Map(hosts.map((host) => [host.address, host]));

export interface HdfsInputs extends ClusterOptions {
  /** From `readHostStatus`: liveness, capacity, and racks for a `-locations` listing. */
  readonly status?: readonly DataNodeStatus[];
}

/** A DataNode is known by its address and port. */
export function dataNodes({ inventory, status: reported = [] }: HdfsInputs): Identities {
  let statuses = byAddress(reported);

  function identify(address: string, listedLocation?: string): HostIdentity {
    const status = statuses.get(address);
    const ownLocation = listedLocation ?? status?.location;
    const record = inventory?.find(address) ?? inventory?.find(status?.hostname ?? address);
    const recordName = record?.addresses.includes(record.name) ? undefined : record?.name;
    return {
      name: address,
      hostname: recordName ?? status?.hostname,
      record,
      status,
      ownLocation,
      knownLocation: inventory ? (record?.location ?? inventory.locate(address)) : ownLocation,
      // A report that lacks the host may have been cut before its list of the dead.
      state: status?.state ?? (statuses.size > 0 ? "stale" : "live"),
    };
  }

  const racksWithoutTable =
    statuses.size > 0
      ? "Add them to the NameNode's topology mapping, or give their racks with `inventory`."
      : "Add `inventory` or `status` with their racks, or map them on the NameNode and run fsck with -racks.";

  return {
    advice: {
      racks: inventory ? "Give each a rack in the table." : racksWithoutTable,
      liveness: `Wait until they are back or their replicas are copied elsewhere, then run fsck again${statuses.size > 0 ? "" : " and add `status`"}.`,
      hostNames: `To use ${statuses.size > 0 ? "other names, add `inventory`" : "host names, add `inventory` or `status`"}.`,
      ...(statuses.size === 0 && { unseen: "Add `status`" }),
    },
    // A Router's report puts a name service before each rack, and only its listing tells their names.
    enterNamespace(name) {
      const isPrefixed = reported.some(({ location }) => location?.startsWith(`/${name}/`));
      if (isPrefixed) statuses = byAddress(withoutNameServices(reported));
    },
    identify,
    *knownHosts(listed, file) {
      if (statuses.size > 0 && !listedIn(listed, "status")) {
        throw unrelated(listed, "the report. Give the report of the same cluster.", file);
      }
      if (isForeign(inventory, listed)) {
        const next = "Put addresses in the table, or add `status` to link them to names.";
        throw unrelated(listed, `the table. ${next}`, file);
      }
      const taken = new Set(listed.map(({ record }) => record));
      for (const address of statuses.keys()) {
        const host = identify(address);
        taken.add(host.record);
        yield host;
      }
      for (const record of inventory?.hosts ?? []) {
        const { name, addresses, location } = record;
        // Two-column tables list a host by name and by address, so a row with only a name may
        // repeat a listed host.
        const [address] = addresses;
        if (address === undefined || taken.has(record)) continue;
        const hostname = name === address ? undefined : name;
        yield { name: address, hostname, record, knownLocation: location, state: "unlisted" };
      }
    },
  };
}
