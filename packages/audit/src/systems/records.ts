import type { Identity } from "../cluster/member";
import type { Inputs, System } from "./system";

/** A program's own store. Its hosts are those of the table, and are up unless the table says not. */
export function records({ inventory }: Inputs): System {
  function identify(name: string): Identity {
    const record = inventory?.find(name);
    const knownLocation = record?.location ?? inventory?.locate(name);
    return { name: record?.name ?? name, record, knownLocation, state: "live" };
  }

  return {
    name: "records",
    words: { block: "record", file: "group", host: "host", directory: "group" },
    hasSizes: true,
    hasLeaders: false,
    policy: "rack-fault-tolerant",
    lagsCatchUp: false,
    ignores: ["status", "brokers", "minIsr"],
    advice: {
      racks: "Give each a rack in `inventory`.",
      liveness: "Put them back in service, or copy their replicas elsewhere.",
    },
    identify,
    knownHosts: () => (inventory?.hosts ?? []).map(({ name }) => identify(name)),
    writeQuorum: () => 0,
    isMovable: ({ missing }) => !missing,
    spell: ({ block }) => block,
    scope: () => ({ clusterIds: [], paths: [], description: "among those given" }),
  };
}
