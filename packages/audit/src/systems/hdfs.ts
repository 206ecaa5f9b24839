import { type DataNodeStatus, withoutNameServices } from "@topo/inventory";
import { counted, someOf } from "topo-internal";
import { type Identity, isForeign, listedIn, unrelated } from "../cluster/member";
import type { Inputs, System } from "./system";

const distinct = (values: readonly (string | undefined)[]) =>
  [...new Set(values)].filter((value) => value !== undefined).sort();

const byAddress = (hosts: readonly DataNodeStatus[]) =>
  new Map(hosts.map((host) => [host.address, host]));

export function hdfs({ inventory, status: reported = [] }: Inputs): System {
  let statuses = byAddress(reported);

  function identify(address: string, listedLocation?: string): Identity {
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
    name: "hdfs",
    words: { block: "block", file: "file", host: "host", directory: "directory" },
    hasSizes: true,
    hasLeaders: false,
    policy: "hdfs",
    lagsCatchUp: false,
    ignores: ["brokers", "minIsr"],
    advice: {
      racks: inventory ? "Give each a rack in the table." : racksWithoutTable,
      liveness: `Wait until they are back or their replicas are copied elsewhere, then run fsck again${statuses.size > 0 ? "" : " and add `status`"}.`,
    },
    // A Router's report puts a name service before each rack, and only its listing tells their names.
    enterNameService(name) {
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
    writeQuorum: () => 0,
    isMovable: ({ missing }) => !missing,
    spell: ({ file, block }) => `${block} of ${file}`,
    scope(listings) {
      const paths = distinct(listings.map(({ path }) => path));
      const clusterIds = distinct(listings.map(({ blockPool }) => blockPool));
      // A Router passes over a name service with no active NameNode, and does not say so.
      const services = distinct(listings.map(({ nameService }) => nameService));
      const within =
        services.length > 0
          ? ` in ${counted(services.length, "name service")} (${someOf(services)})`
          : "";
      return { clusterIds, paths, description: `under ${someOf(paths)}${within}` };
    },
  };
}
