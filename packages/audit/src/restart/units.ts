import { hostKey } from "@topo/inventory";
import { remembered } from "topo-internal";
import type { ScannedCluster } from "../model/cluster";
import { type Host, machineNames, someHosts } from "../model/host";

/**
 * A unit is what stops at once: a DataNode or broker, or with `machines` all those on one machine.
 * A unit has the id of its first host.
 */
export class Units {
  /** By host. */
  readonly unitOf: number[] = [];
  readonly #cluster: ScannedCluster;
  readonly #machines: Map<string, number> | undefined;

  constructor(cluster: ScannedCluster, machines: boolean) {
    this.#cluster = cluster;
    this.#machines = machines ? new Map() : undefined;
  }

  /** Takes the cluster's hosts in the order of their ids. */
  add(host: Host): void {
    const machines = this.#machines;
    const keys = machines ? machineNames(host).map((name) => hostKey(name)) : [];
    const unit = keys.map((key) => machines!.get(key)).find((id) => id !== undefined) ?? host.id;
    for (const key of keys) remembered(machines!, key, () => unit);
    this.unitOf.push(unit);
  }

  /** The units of these hosts, each once. */
  of(hosts: readonly Host[]): number[] {
    return [...new Set(hosts.map(({ id }) => this.unitOf[id]!))];
  }

  /** False for a machine with no known host name or address. */
  hasName(unit: number): boolean {
    return !this.#machines || machineNames(this.#cluster.hosts[unit]!).length > 0;
  }

  readonly nameOf = (unit: number): string => {
    const host = this.#cluster.hosts[unit]!;
    return (this.#machines && machineNames(host)[0]) ?? host.name;
  };

  /** For a message: `192.0.2.1:9866 (dn1)`. */
  readonly labelOf = (unit: number): string =>
    this.#machines ? this.nameOf(unit) : someHosts([this.#cluster.hosts[unit]!]);
}
