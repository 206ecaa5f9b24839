import { type Domain, type Host, locationSegments } from "@topo/core";
import { deepestOn, draw, holds, NOTHING } from "topo-internal";
import { clientPath, domainAt, isInsideAny, upgradeDomainOf } from "../domains";
import { distinctHosts, HostSet } from "../host-set";
import {
  ANY_TYPE,
  type StoragePolicy,
  storagePolicyNamed,
  type TypeSet,
  wantedTypes,
} from "../storage";
import type { Constraint, Draft, PlacementRequest } from "../types";
import type { PolicyContext } from "./context";
import { drawPassing, type Pool } from "./pool";
import { countSpanned, type Rules } from "./rules";

/** Random draws to try on the tree itself. They need no index, and nearly always find a host. */
const BLIND_DRAWS = 12;
/** A scope this small is cheaper to test whole than to index the tree for. */
const SMALL_SCOPE = 16;
/** Hadoop's defaults: hosts less than five points apart count as equally full. */
const USAGE_TOLERANCE = 0.05;
const EMPTIER_PREFERENCE = 0.6;

/**
 * One block's placement. A host may repeat a rack only while enough replicas are still to come to
 * reach the required number, so adding an admitted host never makes the rule impossible to meet.
 */
export class BlockDraft<Data> implements Draft<Data> {
  readonly hosts: Host<Data>[] = [];
  existing: readonly Host<Data>[] = NOTHING;
  readonly writer: Host<Data> | undefined;
  writerDomain: Domain<Data> | undefined;
  readonly rules: Rules;
  storage: StoragePolicy | undefined;
  excluded: HostSet<Data> | undefined = undefined;
  missing: number;
  /** The storage types that the next replica may have. */
  types: TypeSet = ANY_TYPE;
  /** The request itself rules hosts out. */
  private isNarrowed = false;
  private hasFallenBack = false;
  private domainCount = 0;
  private upgradeDomainCount = 0;
  /** The host last admitted and the replicas in its domain, so that adding it needs no second look. */
  private admitted: Host<Data> | undefined = undefined;
  private neighbours = 0;

  constructor(
    readonly context: PolicyContext<Data>,
    private readonly request: PlacementRequest<Data>,
  ) {
    const { writer } = request;
    this.rules = context.rules(request.replicas);
    this.missing = request.replicas;
    this.storage = context.storage;
    this.writer = writer === undefined ? undefined : context.topology.get(writer);
    this.writerDomain = this.writer?.parent;
    const { existing, exclude, filter, storagePolicy } = request;
    const asksMore = (existing ?? exclude ?? filter ?? storagePolicy) !== undefined;
    if (asksMore || (writer !== undefined && !this.writer)) this.readRest(request);
    this.updateTypes();
  }

  // Here and below, what few blocks need stands apart, so that the engine can inline the rest.
  private readRest({ existing, exclude, writer, storagePolicy }: PlacementRequest<Data>): void {
    const { topology } = this.context;
    if (existing) this.existing = distinctHosts(topology, existing);
    this.missing = Math.max(0, this.missing - this.existing.length);
    if (writer !== undefined) {
      this.writerDomain ??= deepestOn(
        topology.root,
        locationSegments(clientPath(topology, writer)),
      );
    }
    if (exclude) this.excluded = new HostSet(topology, exclude);
    if (storagePolicy !== undefined) this.storage = storagePolicyNamed(storagePolicy);
    this.isNarrowed = (exclude ?? this.request.filter) !== undefined;
    for (const host of this.existing) this.record(host, this.countBeside(host));
  }

  get key(): string | undefined {
    const { key } = this.request;
    return key === undefined ? undefined : `${key}`;
  }

  get pool(): Pool<Data> {
    return this.context.pool(this.types);
  }

  get candidates(): readonly Host<Data>[] {
    return this.pool.hosts;
  }

  /** True when the cluster has too few upgrade domains, so that no host need be looked at. */
  get isOutOfUpgradeDomains(): boolean {
    const needsNew = this.upgradeDomainCount < this.rules.upgradeDomains;
    return needsNew && this.pool.lacksUpgradeDomain(this.hosts);
  }

  /** Why a host is of no use to this request, wherever the other replicas stand. */
  unfitness(host: Host<Data>): Constraint | undefined {
    const unfitness = this.context.unfitness(host, this.types);
    return unfitness === undefined && this.isNarrowed ? this.exclusion(host) : unfitness;
  }

  private exclusion(host: Host<Data>): Constraint | undefined {
    if (this.excluded?.has(host)) return "excluded";
    const { filter } = this.request;
    return filter && !filter(host) ? "filter" : undefined;
  }

  /** The rule that a host would break beside the replicas so far. */
  conflict(host: Host<Data>): Constraint | undefined {
    return this.conflictBeside(host, this.countBeside(host));
  }

  private conflictBeside(host: Host<Data>, neighbours: number): Constraint | undefined {
    const conflict = neighbours > 0 ? this.rackConflict(host, neighbours) : undefined;
    return conflict === undefined && this.rules.hasMore
      ? this.otherConflict(host, neighbours)
      : conflict;
  }

  private rackConflict(host: Host<Data>, neighbours: number): Constraint | undefined {
    if (holds(this.hosts, host)) return "hosts";
    if (this.rules.nodeGroups && this.countIn(host.parent) > 0) return "node-groups";
    return this.crowding(neighbours);
  }

  private otherConflict(host: Host<Data>, neighbours: number): Constraint | undefined {
    const { rules } = this;
    if (neighbours === 0 && this.isUnknown(host) && rules.distinct > 1 && this.needsNewDomain) {
      return rules.level;
    }
    const missed = rules.otherLevels.length > 0 ? this.otherLevelMissed(host) : undefined;
    if (missed !== undefined) return missed;
    const needsNew = this.upgradeDomainCount < rules.upgradeDomains;
    return needsNew && this.sharesUpgradeDomain(host) ? "upgrade-domains" : undefined;
  }

  admits(host: Host<Data>): boolean {
    if (host === this.admitted) return true;
    const neighbours = this.countBeside(host);
    if (this.conflictBeside(host, neighbours) !== undefined) return false;
    if (this.unfitness(host) !== undefined) return false;
    this.admitted = host;
    this.neighbours = neighbours;
    return true;
  }

  hasRoomIn(domain: Domain<Data>): boolean {
    const neighbours = this.countIn(domain);
    return neighbours === 0 || this.crowding(neighbours) === undefined;
  }

  countIn(domain: Domain<Data>): number {
    const { hosts } = this;
    const { depth } = domain;
    let count = 0;
    for (let at = 0; at < hosts.length; at++) if (domainAt(hosts[at]!, depth) === domain) count++;
    return count;
  }

  add(host: Host<Data> | undefined): boolean {
    if (host === undefined || this.missing === 0 || !this.admits(host)) return false;
    this.record(host, this.neighbours);
    this.missing--;
    this.updateTypes();
    return true;
  }

  /** One draw or, when hosts' usage is known, Hadoop's AvailableSpace contest between two. */
  pick(
    scope = this.context.root,
    avoid: readonly Domain<Data>[] = NOTHING,
  ): Host<Data> | undefined {
    const first = this.drawHost(scope, avoid);
    if (this.context.options.usage === undefined || first === undefined) return first;
    return this.contest(first, this.drawHost(scope, avoid) ?? first);
  }

  private contest(first: Host<Data>, second: Host<Data>): Host<Data> {
    const { usage, emptierPreference = EMPTIER_PREFERENCE } = this.context.options;
    const gap = usage!(first) - usage!(second);
    if (!(Math.abs(gap) >= USAGE_TOLERANCE)) return first;
    const [emptier, fuller] = gap < 0 ? [first, second] : [second, first];
    return this.context.random() < emptierPreference ? emptier : fuller;
  }

  /** Each admitted host is as likely as any other, whichever way it is found. */
  private drawHost(scope: Domain<Data>, avoid: readonly Domain<Data>[]) {
    const { members } = scope;
    for (let draws = Math.min(BLIND_DRAWS, 2 * members.length); draws > 0; draws--) {
      const host = draw(members, this.context.random);
      if (!isInsideAny(host, avoid) && this.admits(host)) return host;
    }
    return this.drawExactly(scope, avoid);
  }

  private drawExactly(scope: Domain<Data>, avoid: readonly Domain<Data>[]) {
    const { context, hosts, rules } = this;
    const { members } = scope;
    const isOpen = (host: Host<Data>) => !isInsideAny(host, avoid) && this.admits(host);
    if (members.length <= SMALL_SCOPE) return drawPassing(members, isOpen, context.random);
    if (this.isOutOfUpgradeDomains) return undefined;
    const used = new Set(hosts.map((host) => domainAt(host, rules.depth)));
    const closed = [
      ...avoid,
      ...[...used].filter((domain) => !this.hasRoomIn(domain)),
      ...(rules.nodeGroups ? hosts.map((host) => host.parent) : []),
      ...(this.excluded?.domains ?? []),
    ];
    return this.pool.draw(scope, closed, isOpen, context.random);
  }

  /** Lets the remaining replicas use the storage policy's fallback types. */
  fallBack({ creating, repairing }: StoragePolicy): void {
    this.types = this.existing.length === 0 ? creating : repairing;
    this.hasFallenBack = true;
  }

  /** Swaps the hosts added so far for others that are known to meet the rules together. */
  replaceChosen(chosen: readonly Host<Data>[]): void {
    this.hosts.length = 0;
    this.domainCount = 0;
    this.upgradeDomainCount = 0;
    for (const host of [...this.existing, ...chosen]) this.record(host, this.countBeside(host));
    this.missing = this.rules.replication - this.hosts.length;
  }

  private countBeside(host: Host<Data>): number {
    return this.countIn(domainAt(host, this.rules.depth));
  }

  private record(host: Host<Data>, neighbours: number): void {
    const { hasMore, upgradeDomains } = this.rules;
    if (neighbours === 0 && !(hasMore && this.isUnknown(host))) this.domainCount++;
    if (upgradeDomains > 0 && !this.sharesUpgradeDomain(host)) this.upgradeDomainCount++;
    this.hosts.push(host);
    this.admitted = undefined;
  }

  private updateTypes(): void {
    if (this.storage === undefined || this.hasFallenBack) return;
    this.types = wantedTypes(this.storage, this.hosts, this.missing);
  }

  /** The rule against one more replica in a domain that has some. */
  private crowding(neighbours: number): Constraint | undefined {
    const { cap, distinct, level } = this.rules;
    if (distinct > 1 && this.needsNewDomain) return level;
    return neighbours >= cap ? "rack-cap" : undefined;
  }

  private get needsNewDomain(): boolean {
    return this.rules.distinct - this.domainCount >= Math.max(1, this.missing);
  }

  /** A key's hosts must never change, so to a keyed policy a placeholder is a rack like any other. */
  isUnknown(host: Host<Data>): boolean {
    return this.rules.serving.isUnknown(host) && !this.context.strategy.keyed;
  }

  /** Another level at which every remaining replica needs a new domain, and this host adds none. */
  private otherLevelMissed(host: Host<Data>): Constraint | undefined {
    const { otherLevels, serving } = this.rules;
    return otherLevels.find((level) => {
      const spanned = countSpanned(this.hosts, level, serving);
      const isDue = level.distinct > 1 && level.distinct - spanned >= Math.max(1, this.missing);
      return isDue && countSpanned([...this.hosts, host], level, serving) === spanned;
    })?.constraint;
  }

  private sharesUpgradeDomain(host: Host<Data>): boolean {
    return this.hosts.some((other) => upgradeDomainOf(other) === upgradeDomainOf(host));
  }
}
