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
import { COPY, DEPENDABLE, HEALTHY } from "./block";
import {
  FailureDomain,
  type Host,
  type HostDraft,
  type HostIdentity,
  type HostState,
  inTreeOrder,
  sortKey,
} from "./host";
import type { HostDirectory } from "./listing";
import type { ClusterOptions, Identities, System } from "./system";

/** The largest known clusters have about 10,000. Restart batches keep a host's id in 16 bits. */
export const MAX_LISTED_HOSTS = 50_000;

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

/** A cluster once it has been scanned. Nothing can change it. */
export type ScannedCluster = Readonly<
  Omit<Cluster, keyof HostDirectory | "hosts" | "addIdleHosts" | "complete"> & {
    hosts: readonly Host[];
  }
>;

/** The hosts that a listing names, joined with what the table and the report say of them. */
export class Cluster implements HostDirectory {
  readonly hosts: HostDraft[] = [];
  readonly advice: Identities["advice"];
  /** Set by `complete`: the hosts, with each domain's together. */
  inOrder: readonly Host[] = NOTHING;
  /** The levels of a location. It is 0 until some host has a rack. */
  depth = 0;
  // What every block looks up by host is kept apart from the hosts, to stay in the processor's cache.
  readonly replicaStates = new Uint8Array(MAX_LISTED_HOSTS);
  /** 0 for a host with none, which as in Hadoop is an upgrade domain of its own. */
  readonly upgradeDomainIds = new Int32Array(MAX_LISTED_HOSTS);
  readonly parents: (FailureDomain | undefined)[] = [];
  /** One host for each known location. */
  readonly outline: NetworkTopology;
  readonly upgradeDomains = new Map<string, number>();
  readonly #byName = new Map<string, HostDraft>();
  /** Null for a placeholder. */
  readonly #racks = new Map<string, { parent: FailureDomain; rack: FailureDomain } | null>();
  readonly #domains = new Map<string, FailureDomain>();
  readonly #identities: Identities;

  constructor(
    readonly system: System,
    readonly options: ClusterOptions,
  ) {
    this.#identities = system.identities(options);
    this.advice = this.#identities.advice;
    const nodeGroups = options.nodeGroups ?? options.inventory?.nodeGroups;
    this.outline = new NetworkTopology({ nodeGroups });
  }

  /** Whether the rack of any host is known. */
  hasRacks(): boolean {
    return this.depth > 0;
  }

  /** The id of a host that holds replicas. */
  host(name: string, listedLocation?: string): number {
    const known = this.#byName.get(name);
    if (!known) return this.#addListed(this.#identities.identify(name, listedLocation));
    const { ownLocation = listedLocation, id } = known;
    if (listedLocation === undefined || listedLocation === ownLocation) return id;
    const message = `${name} is listed in both ${ownLocation} and ${listedLocation}. Give listings from one time, or record them again.`;
    throw new TopoError("conflicting-host", message);
  }

  noteState(id: number, state: HostState): void {
    const host = this.hosts[id]!;
    if (STATES_BY_GRAVITY.indexOf(state) <= STATES_BY_GRAVITY.indexOf(host.state)) return;
    host.state = state;
    this.replicaStates[id] = REPLICA_STATES[state];
  }

  enterNamespace(name: string): void {
    this.#identities.enterNamespace?.(name);
  }

  isReportedLive(id: number): boolean {
    return this.hosts[id]!.status?.state === "live";
  }

  noteUpgradeDomain(id: number, name: string): void {
    const { upgradeDomains } = this;
    const host = this.hosts[id]!;
    host.upgradeDomain ??= name;
    const nextId = () => upgradeDomains.size + 1;
    this.upgradeDomainIds[id] = remembered(upgradeDomains, host.upgradeDomain, nextId);
  }

  /**
   * Adds the hosts that hold nothing in the listings. They matter: one rack of blocks is a fault
   * only if the cluster has another, and an empty host is the best target of a repair.
   */
  addIdleHosts(file: string | undefined): void {
    for (const identity of this.#identities.knownHosts([...this.hosts], file)) {
      const known = this.#byName.get(identity.name);
      if (!known) this.#add(identity);
      else if (identity.state !== "unlisted") this.noteState(known.id, identity.state);
    }
  }

  /** Gives the placeholders the depth of the racks, which only now is known. */
  complete(): void {
    const { hasNodeGroups: nodeGroups } = this.outline;
    const depth =
      this.depth || Math.max(nodeGroups ? 2 : 1, locationDepth(this.hosts[0]?.location ?? ""));
    for (const host of this.hosts) {
      if (host.rack || locationDepth(host.location) === depth) continue;
      host.location = fallbackLocation(depth, { nodeGroups });
    }
    this.inOrder = inTreeOrder(this.hosts);
  }

  #addListed(identity: HostIdentity): number {
    const known = this.#byName.get(identity.name);
    if (known) return known.id;
    if (this.hosts.length < MAX_LISTED_HOSTS) return this.#add(identity).id;
    const message = `The listing is over the limit of ${MAX_LISTED_HOSTS} hosts.`;
    throw new TopoError("too-large", message);
  }

  #add({ name, hostname, record, status, ownLocation, knownLocation, state }: HostIdentity): Host {
    const { inventory, default: stated } = this.options;
    const { hasNodeGroups: nodeGroups } = this.outline;
    const given = knownLocation ?? stated ?? (inventory ?? this.#identities).fallback;
    const location = normalizeLocation(
      (given && this.#rackAt(given, name) ? given : (stated ?? given)) ||
        fallbackLocation(1, { nodeGroups }),
    );
    const { parent, rack } = this.#rackAt(location, name) ?? {};
    const id = this.hosts.length;
    const host: HostDraft = {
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
      asDomain: new FailureDomain(-1, name, (parent?.depth ?? 0) + 1, parent),
      rack,
      upgradeDomain: undefined,
      replicas: 0,
      bytes: 0,
      leaders: 0,
      serves: false,
      wasCountedOn: false,
      onlyStandsBy: false,
      listedStorage: NOTHING,
    };
    this.hosts.push(host);
    this.parents.push(parent);
    this.#byName.set(name, host);
    this.replicaStates[id] = REPLICA_STATES[state];
    // A broker list marks a broker that did not answer in the same way, and that one stays stale.
    if (record?.inService === false && state !== "stale") this.noteState(id, "out-of-service");
    const upgradeDomain = record?.upgradeDomain ?? status?.upgradeDomain;
    if (upgradeDomain !== undefined) this.noteUpgradeDomain(id, upgradeDomain);
    return host;
  }

  #rackAt(location: string, name: string) {
    const { outline } = this;
    return remembered(this.#racks, location, () => {
      if (isUnknownRack(location, { nodeGroups: outline.hasNodeGroups })) return null;
      const host = outline.add({ name, location });
      this.depth = outline.depth;
      return { parent: this.#domainOf(host.parent), rack: this.#domainOf(outline.rackOf(host)) };
    });
  }

  #domainOf({ path, depth, parent }: Domain): FailureDomain {
    const above = depth > 1 ? this.#domainOf(parent!) : undefined;
    return remembered(
      this.#domains,
      path,
      () => new FailureDomain(this.#domains.size, path, depth, above),
    );
  }
}
