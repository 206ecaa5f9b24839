import type { Domain, Host, StorageType } from "@topo/core";
import { clientPath, deepestDomain, domainAt, isInsideAny, upgradeDomainOf } from "../domains";
import { draw } from "../random";
import type { Constraint, Draft, PlacementRequest } from "../types";
import type { Cluster } from "./cluster";
import { distinctHosts, HostSet } from "./host-set";
import { drawPassing } from "./pool";
import type { Rules } from "./rules";
import { StoragePlan } from "./storage";

/** Draws from the tree itself, which need no index and nearly always do. */
const BLIND_DRAWS = 6;
/** A scope this small is cheaper to test whole than to index the tree for. */
const SMALL_SCOPE = 16;
/** Hadoop's defaults: hosts less than five points apart count as equally full. */
const USAGE_TOLERANCE = 0.05;
const EMPTIER_PREFERENCE = 0.6;

const NOWHERE: readonly never[] = [];

/**
 * One block's placement. A host may repeat a rack or an upgrade domain only while enough replicas
 * are still to come to reach the required number, so an admitted host never spoils the verdict.
 */
export class BlockDraft<Data> implements Draft<Data> {
  readonly hosts: Host<Data>[];
  readonly existingCount: number;
  readonly writer: Host<Data> | undefined;
  readonly writerDomain: Domain<Data> | undefined;
  readonly key: string | undefined;
  readonly rules: Rules;
  readonly storage: StoragePlan | undefined;
  missing: number;
  readonly #cluster: Cluster<Data>;
  readonly #excluded: HostSet<Data> | undefined;
  readonly #filter: PlacementRequest<Data>["filter"];
  #types: readonly StorageType[] | undefined;
  #domainCount = 0;
  #upgradeDomainCount = 0;

  constructor(cluster: Cluster<Data>, request: PlacementRequest<Data>) {
    const { topology } = cluster;
    const { existing, exclude, writer, key } = request;
    this.#cluster = cluster;
    this.rules = cluster.rules(request.replicas);
    this.hosts = [];
    if (existing) for (const host of distinctHosts(topology, existing)) this.#record(host);
    this.existingCount = this.hosts.length;
    this.missing = Math.max(0, request.replicas - this.existingCount);
    this.writer = writer === undefined ? undefined : topology.get(writer);
    this.writerDomain =
      writer === undefined
        ? undefined
        : (this.writer?.parent ?? deepestDomain(topology, clientPath(topology, writer)));
    this.key = key === undefined ? undefined : `${key}`;
    this.#excluded = exclude ? new HostSet(topology, exclude) : undefined;
    this.#filter = request.filter;
    const storagePolicy = request.storagePolicy ?? cluster.strategy.storagePolicy;
    this.storage = storagePolicy && new StoragePlan(storagePolicy, this.hosts);
    this.#types = this.storage?.accepted(this.missing);
  }

  get candidates(): readonly Host<Data>[] {
    return this.#cluster.pool(this.#types).hosts;
  }

  /** Why a host is of no use to this request, wherever the other replicas stand. */
  unfitness(host: Host<Data>): Constraint | undefined {
    const unfitness = this.#cluster.unfitness(host, this.#types);
    if (unfitness !== undefined) return unfitness;
    if (this.#excluded?.has(host)) return "excluded";
    return this.#filter && !this.#filter(host) ? "filter" : undefined;
  }

  /** The rule that a host would break beside the replicas so far. */
  conflict(host: Host<Data>): Constraint | undefined {
    const { rules, hosts } = this;
    for (let at = 0; at < hosts.length; at++) {
      if (hosts[at] === host) return "hosts";
      if (rules.nodeGroups && hosts[at]!.parent === host.parent) return "node-groups";
    }
    const spreadConflict = this.#spreadConflict(domainAt(host, rules.depth));
    if (spreadConflict !== undefined) return spreadConflict;
    const needsNew = rules.upgradeDomains - this.#upgradeDomainCount >= this.missing;
    return needsNew && this.#sharesUpgradeDomain(host) ? "upgrade-domains" : undefined;
  }

  admits(host: Host<Data>): boolean {
    return this.conflict(host) === undefined && this.unfitness(host) === undefined;
  }

  hasRoomIn(domain: Domain<Data>): boolean {
    return this.#spreadConflict(domain) === undefined;
  }

  add(host: Host<Data> | undefined): boolean {
    if (host === undefined || this.missing === 0 || !this.admits(host)) return false;
    this.#record(host);
    this.missing--;
    this.storage?.note(host);
    this.#types = this.storage?.accepted(this.missing);
    return true;
  }

  pick(scope = this.#cluster.topology.root, avoid: readonly Domain<Data>[] = NOWHERE) {
    const first = this.#draw(scope, avoid);
    const { usage, emptierPreference = EMPTIER_PREFERENCE } = this.#cluster.options;
    if (usage === undefined || first === undefined) return first;
    const second = this.#draw(scope, avoid) ?? first;
    const gap = usage(first) - usage(second);
    if (!(Math.abs(gap) >= USAGE_TOLERANCE)) return first;
    return this.#cluster.random() < emptierPreference === gap < 0 ? first : second;
  }

  /** Lets the remaining replicas use the storage policy's fallback types. */
  fallBack(): void {
    this.storage?.fallBack();
    this.#types = this.storage?.accepted(this.missing);
  }

  /** Swaps the hosts added so far for others that are known to meet the rules together. */
  replaceChosen(chosen: readonly Host<Data>[]): void {
    const existing = this.hosts.splice(0).slice(0, this.existingCount);
    this.#domainCount = 0;
    this.#upgradeDomainCount = 0;
    for (const host of [...existing, ...chosen]) this.#record(host);
    this.missing = this.rules.replication - this.hosts.length;
  }

  #record(host: Host<Data>): void {
    if (this.#countIn(domainAt(host, this.rules.depth)) === 0) this.#domainCount++;
    if (this.rules.upgradeDomains > 0 && !this.#sharesUpgradeDomain(host)) {
      this.#upgradeDomainCount++;
    }
    this.hosts.push(host);
  }

  #countIn(domain: Domain<Data>): number {
    const { hosts } = this;
    let count = 0;
    for (let at = 0; at < hosts.length; at++) {
      if (domainAt(hosts[at]!, domain.depth) === domain) count++;
    }
    return count;
  }

  #spreadConflict(domain: Domain<Data>): Constraint | undefined {
    const { cap, distinct, level } = this.rules;
    const count = this.#countIn(domain);
    if (count > 0 && distinct - this.#domainCount >= this.missing) return level;
    return count >= cap ? "rack-cap" : undefined;
  }

  #sharesUpgradeDomain(host: Host<Data>): boolean {
    return this.hosts.some((other) => upgradeDomainOf(other) === upgradeDomainOf(host));
  }

  #draw(scope: Domain<Data>, avoid: readonly Domain<Data>[]): Host<Data> | undefined {
    const { members } = scope;
    if (members.length === 0) return undefined;
    for (let draws = 0; draws < BLIND_DRAWS; draws++) {
      const host = draw(members, this.#cluster.random);
      if (!isInsideAny(host, avoid) && this.admits(host)) return host;
    }
    return this.#drawExactly(scope, avoid);
  }

  #drawExactly(scope: Domain<Data>, avoid: readonly Domain<Data>[]): Host<Data> | undefined {
    const { random } = this.#cluster;
    if (scope.members.length <= SMALL_SCOPE) {
      const isOpen = (host: Host<Data>) => !isInsideAny(host, avoid) && this.admits(host);
      return drawPassing(scope.members, isOpen, random);
    }
    const used = new Set(this.hosts.map((host) => domainAt(host, this.rules.depth)));
    const closed = [
      ...avoid,
      ...[...used].filter((domain) => !this.hasRoomIn(domain)),
      ...(this.rules.nodeGroups ? this.hosts.map((host) => host.parent) : NOWHERE),
      ...(this.#excluded?.domains ?? NOWHERE),
    ];
    return this.#cluster.pool(this.#types).draw(scope, closed, (host) => this.admits(host), random);
  }
}
