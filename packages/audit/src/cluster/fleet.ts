import {
  type Domain,
  isUnknownRack,
  locationDepth,
  NetworkTopology,
  normalizeLocation,
  TopoError,
} from "@topo/core";
import { fallbackLocation } from "@topo/inventory";
import { NOTHING, remembered } from "topo-internal";
import { COPY, DEPENDABLE, HEALTHY, type HostDirectory, type HostState } from "../listing/block";
import { hdfs } from "../systems/hdfs";
import { kafka } from "../systems/kafka";
import { records } from "../systems/records";
import type { Inputs, System } from "../systems/system";
import { type Identity, inTreeOrder, type Member, Place, sortKey } from "./member";

/** The largest known clusters have about 10,000. Restart batches keep a host's id in 16 bits. */
export const MAX_LISTED_HOSTS = 50_000;

const SYSTEMS = { hdfs, kafka, records };

/**
 * What a replica can be on a host in each state. When inputs disagree, the state listed later here
 * wins.
 */
const REPLICA_STATES: Readonly<Record<HostState, number>> = {
  live: HEALTHY,
  stale: HEALTHY & ~DEPENDABLE,
  leaving: HEALTHY & ~DEPENDABLE,
  "out-of-service": HEALTHY & ~DEPENDABLE,
  decommissioned: HEALTHY & ~DEPENDABLE,
  maintenance: COPY,
  dead: 0,
  unlisted: 0,
};
const STATES_BY_GRAVITY = Object.keys(REPLICA_STATES);

export interface FleetOptions extends Inputs {
  /** The rack for hosts that have none in any input, such as `/rack1` in a cluster of one rack. */
  readonly default?: string;
  /** The last segment of each location is a node group. Default: as the table was read. */
  readonly nodeGroups?: boolean;
}

/** The hosts that a listing names, joined with what the table and the report say of them. */
export class Fleet implements HostDirectory {
  /** Set by `begin`, before the first host. */
  system!: System;
  readonly members: Member[] = [];
  /** Set by `complete`: the members, with each domain's together. */
  inOrder: readonly Member[] = NOTHING;
  /** The levels of a location. It is 0 until some host has a rack. */
  depth = 0;
  // What every block looks up by host is kept apart from the members, to stay in the processor's cache.
  readonly replicaStates = new Uint8Array(MAX_LISTED_HOSTS);
  /** 0 for a host with none, which as in Hadoop is an upgrade domain of its own. */
  readonly upgradeDomainIds = new Int32Array(MAX_LISTED_HOSTS);
  readonly parents: (Place | undefined)[] = [];
  /** One host for each known location. */
  readonly outline: NetworkTopology;
  readonly upgradeDomains = new Map<string, number>();
  readonly #byName = new Map<string, Member>();
  /** Null for a placeholder. */
  readonly #racks = new Map<string, { parent: Place; rack: Place } | null>();
  readonly #domains = new Map<string, Place>();
  #targets: readonly Member[] = NOTHING;
  #topology: NetworkTopology | undefined;

  constructor(readonly options: FleetOptions) {
    const nodeGroups = options.nodeGroups ?? options.inventory?.nodeGroups;
    this.outline = new NetworkTopology({ nodeGroups });
  }

  /** Whether the rack of any host is known. */
  hasRacks(): boolean {
    return this.members.some(({ rack }) => rack);
  }

  begin(system: System["name"]): void {
    this.system ??= SYSTEMS[system](this.options);
  }

  /** The id of a host that holds replicas. */
  host(name: string, listedLocation?: string): number {
    const known = this.#byName.get(name);
    if (!known) return this.#addListed(this.system.identify(name, listedLocation));
    const { ownLocation = listedLocation, id } = known;
    if (listedLocation === undefined || listedLocation === ownLocation) return id;
    const message = `${name} is listed in both ${ownLocation} and ${listedLocation}. Give listings from one time, or record them again.`;
    throw new TopoError("conflicting-host", message);
  }

  dataNode(address: string, listedLocation: string | undefined): number {
    return this.host(address, listedLocation);
  }

  broker(id: number): number {
    return this.host(String(id));
  }

  noteState(host: number, state: HostState): void {
    const member = this.members[host]!;
    if (STATES_BY_GRAVITY.indexOf(state) <= STATES_BY_GRAVITY.indexOf(member.state)) return;
    member.state = state;
    this.replicaStates[host] = REPLICA_STATES[state];
  }

  noteNameService(name: string): void {
    this.system.enterNameService?.(name);
  }

  isReportedLive(host: number): boolean {
    return this.members[host]!.status?.state === "live";
  }

  noteUpgradeDomain(host: number, name: string): void {
    const { upgradeDomains } = this;
    const member = this.members[host]!;
    member.upgradeDomain ??= name;
    const nextId = () => upgradeDomains.size + 1;
    this.upgradeDomainIds[host] = remembered(upgradeDomains, member.upgradeDomain, nextId);
  }

  /**
   * Adds the hosts that hold nothing in the listings. They matter: one rack of blocks is a fault
   * only if the cluster has another, and an empty host is the best target of a repair.
   */
  addIdleHosts(file: string | undefined): void {
    for (const identity of this.system.knownHosts([...this.members], file)) {
      if (!this.#byName.has(identity.name)) this.#add(identity);
    }
  }

  /** Gives the placeholders the depth of the racks, which only now is known. */
  complete(targets: readonly Member[]): void {
    const { hasNodeGroups: nodeGroups } = this.outline;
    const depth =
      this.depth || Math.max(nodeGroups ? 2 : 1, locationDepth(this.members[0]?.location ?? ""));
    for (const member of this.members) {
      if (member.rack || locationDepth(member.location) === depth) continue;
      member.location = fallbackLocation(depth, { nodeGroups });
    }
    this.inOrder = inTreeOrder(this.members);
    this.#targets = targets;
  }

  /** After `complete`: every member, of which the targets alone are in service. Only plans need it. */
  get topology(): NetworkTopology {
    if (this.#topology) return this.#topology;
    const serving = new Set(this.#targets);
    this.#topology = new NetworkTopology({ nodeGroups: this.outline.hasNodeGroups });
    for (const member of this.members) {
      const { name, location, record, upgradeDomain, listedStorage } = member;
      const types = new Set([...(record?.storageTypes ?? NOTHING), ...listedStorage]);
      const storageTypes = types.size > 0 ? [...types] : undefined;
      const inService = serving.has(member);
      this.#topology.add({
        name,
        location,
        inService,
        upgradeDomain,
        weight: record?.weight,
        storageTypes,
      });
    }
    return this.#topology;
  }

  #addListed(identity: Identity): number {
    const known = this.#byName.get(identity.name);
    if (known) return known.id;
    if (this.members.length < MAX_LISTED_HOSTS) return this.#add(identity).id;
    const message = `The listing is over the limit of ${MAX_LISTED_HOSTS} hosts.`;
    throw new TopoError("too-large", message);
  }

  #add({ name, hostname, record, status, ownLocation, knownLocation, state }: Identity): Member {
    const { inventory, brokers, default: stated } = this.options;
    const { hasNodeGroups: nodeGroups } = this.outline;
    const given = knownLocation ?? stated ?? (inventory ?? brokers)?.fallback;
    const location = normalizeLocation(
      (given && this.#rackAt(given, name) ? given : (stated ?? given)) ||
        fallbackLocation(1, { nodeGroups }),
    );
    const { parent, rack } = this.#rackAt(location, name) ?? {};
    const id = this.members.length;
    const member: Member = {
      id,
      name,
      nameKey: sortKey(name),
      hostname,
      record,
      status,
      ownLocation,
      knownLocation,
      state,
      location,
      place: new Place(-1, name, (parent?.depth ?? 0) + 1, parent),
      rack,
      upgradeDomain: undefined,
      replicas: 0,
      bytes: 0,
      leaders: 0,
      serves: false,
      listedStorage: NOTHING,
    };
    this.members.push(member);
    this.parents.push(parent);
    this.#byName.set(name, member);
    this.replicaStates[id] = REPLICA_STATES[state];
    // A broker list marks a broker that did not answer in the same way, and that one stays stale.
    if (record?.inService === false && state !== "stale") this.noteState(id, "out-of-service");
    const upgradeDomain = record?.upgradeDomain ?? status?.upgradeDomain;
    if (upgradeDomain !== undefined) this.noteUpgradeDomain(id, upgradeDomain);
    return member;
  }

  #rackAt(location: string, name: string) {
    const { outline } = this;
    return remembered(this.#racks, location, () => {
      if (isUnknownRack(location, { nodeGroups: outline.hasNodeGroups })) return null;
      const host = outline.add({ name, location });
      this.depth = outline.depth;
      return { parent: this.#placeOf(host.parent), rack: this.#placeOf(outline.rackOf(host)) };
    });
  }

  #placeOf({ path, depth, parent }: Domain): Place {
    const above = depth > 1 ? this.#placeOf(parent!) : undefined;
    return remembered(this.#domains, path, () => new Place(this.#domains.size, path, depth, above));
  }
}
