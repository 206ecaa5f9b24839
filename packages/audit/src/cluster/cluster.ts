import { type Domain, NetworkTopology, TopoError } from "@topo/core";
import type { HostRecord, Inventory } from "@topo/inventory";
import { COPY, DEPENDABLE, HEALTHY, type HostDirectory, type HostState } from "../listing/block";
import type { HostStatus } from "../status/host-status";
import { type Identity, type Member, Place } from "./member";

/** The largest known clusters have about 10,000. Planning restarts takes memory by the square. */
export const MAX_LISTED_HOSTS = 50_000;

/** What a replica can be on a host in each state. Of two states, the later one here stands. */
const REPLICA_STATES: Readonly<Record<HostState, number>> = {
  live: HEALTHY,
  stale: HEALTHY & ~DEPENDABLE,
  leaving: HEALTHY & ~DEPENDABLE,
  decommissioned: HEALTHY & ~DEPENDABLE,
  maintenance: COPY,
  "out-of-service": 0,
  dead: 0,
  unlisted: 0,
};
const STATES_BY_GRAVITY = Object.keys(REPLICA_STATES);

export interface ClusterOptions {
  /** A table. Its racks replace those of the listing and the report. */
  readonly inventory?: Inventory;
  /** From `readHostStatus`: liveness, capacity, and racks for a `-locations` listing. */
  readonly status?: readonly HostStatus[];
  /** Kafka's broker list. Default: `inventory`, if that is one. */
  readonly brokers?: Inventory;
  /** The last segment of each location is a node group. Default: as the table was read. */
  readonly nodeGroups?: boolean;
}

/** The audit sits beside @topo/nodegroup, and needs no more of it than where the racks are. */
class FourLayerTopology extends NetworkTopology {
  override get hasNodeGroups(): boolean {
    return true;
  }
}

/** The hosts that a listing names, joined with what the table and the report say of them. */
export class Cluster implements HostDirectory {
  readonly topology: NetworkTopology;
  readonly members: Member[] = [];
  // What every block looks up by host is kept apart from the members, to stay in the processor's cache.
  readonly replicaStates = new Uint8Array(MAX_LISTED_HOSTS);
  readonly rackIds = new Int32Array(MAX_LISTED_HOSTS);
  readonly parents: Place[] = [];
  readonly inventory: Inventory | undefined;
  readonly statuses: ReadonlyMap<string, HostStatus>;
  readonly brokers = new Map<number, HostRecord>();
  readonly #byName = new Map<string, Member>();
  readonly #places = new Map<Domain, Place>();
  readonly #fallback: string | undefined;
  readonly #hasTableBesideBrokers: boolean;
  #walks = 0;

  constructor({ inventory, status = [], brokers = inventory, nodeGroups }: ClusterOptions) {
    const hasNodeGroups = nodeGroups ?? inventory?.nodeGroups;
    this.topology = hasNodeGroups ? new FourLayerTopology() : new NetworkTopology();
    this.inventory = inventory;
    this.statuses = new Map(status.map((host) => [host.address, host]));
    for (const record of brokers?.hosts ?? []) {
      if (record.brokerId !== undefined) this.brokers.set(record.brokerId, record);
    }
    this.#hasTableBesideBrokers = inventory !== undefined && inventory !== brokers;
    this.#fallback = (inventory ?? brokers)?.fallback;
  }

  /** A number that no `Place.lastWalk` holds yet. */
  newWalk(): number {
    return ++this.#walks;
  }

  has(name: string): boolean {
    return this.#byName.has(name);
  }

  dataNode(address: string, listedLocation: string | undefined): number {
    const known = this.#byName.get(address);
    if (!known) return this.#addListed(this.describeDataNode(address, listedLocation));
    const { ownLocation = listedLocation, id } = known;
    if (listedLocation === undefined || listedLocation === ownLocation) return id;
    const message = `${address} is listed in both ${ownLocation} and ${listedLocation}. Give listings from one time, or record them again.`;
    throw new TopoError("conflicting-host", message);
  }

  broker(id: number): number {
    return this.#byName.get(String(id))?.id ?? this.#addListed(this.describeBroker(id));
  }

  noteState(host: number, state: HostState): void {
    const member = this.members[host]!;
    if (STATES_BY_GRAVITY.indexOf(state) <= STATES_BY_GRAVITY.indexOf(member.state)) return;
    member.state = state;
    this.replicaStates[host] = REPLICA_STATES[state];
  }

  describeDataNode(address: string, listedLocation?: string): Identity {
    const { inventory, statuses } = this;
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

  describeBroker(id: number): Identity {
    const { inventory } = this;
    if (this.brokers.size === 0) {
      const message = `Kafka's listing names brokers by id alone, and no broker with a rack is known. Add --brokers, with the output of: kafka-broker-api-versions.sh --bootstrap-server HOST:PORT`;
      throw new TopoError("no-racks", message);
    }
    const broker = this.brokers.get(id);
    const isOwnList = broker !== undefined && !this.#hasTableBesideBrokers;
    return {
      name: String(id),
      hostname: broker?.name,
      record: isOwnList ? broker : broker && inventory?.find(broker.name),
      ownLocation: broker?.location,
      knownLocation: isOwnList ? broker.location : broker && inventory?.locate(broker.name),
      // Only brokers that answer are in the broker list.
      state: broker && broker.inService !== false ? "live" : "stale",
    };
  }

  add(identity: Identity): Member {
    const { name, hostname, record, status, ownLocation, knownLocation, state } = identity;
    const location = knownLocation ?? this.#fallback;
    if (location === undefined) {
      const message = `Nothing gives the rack of ${name}. Add --table or --report, or list with: hdfs fsck / -files -blocks -racks`;
      throw new TopoError("no-racks", message);
    }
    const id = this.members.length;
    const host = this.topology.add({ name, location });
    const parent = this.placeOf(host.parent);
    const member: Member = {
      id,
      name,
      hostname,
      record,
      status,
      ownLocation,
      knownLocation,
      state,
      location: host.location,
      place: new Place(-1, host.path, parent.depth + 1, parent),
      rack: this.placeOf(this.topology.rackOf(host)),
      replicas: 0,
      bytes: 0,
    };
    this.members.push(member);
    this.parents.push(parent);
    this.#byName.set(name, member);
    return member;
  }

  placeOf(domain: Domain): Place {
    let place = this.#places.get(domain);
    if (!place) {
      const parent = domain.depth > 1 ? this.placeOf(domain.parent!) : undefined;
      place = new Place(this.#places.size, domain.path, domain.depth, parent);
      this.#places.set(domain, place);
    }
    return place;
  }

  #addListed(identity: Identity): number {
    if (this.members.length >= MAX_LISTED_HOSTS) {
      throw new TopoError(
        "too-large",
        `The listing is over the limit of ${MAX_LISTED_HOSTS} hosts.`,
      );
    }
    const { id, state, rack } = this.add(identity);
    this.replicaStates[id] = REPLICA_STATES[state];
    this.rackIds[id] = rack.id;
    return id;
  }
}
