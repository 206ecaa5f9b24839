import type { Host, HostRef, NetworkTopology } from "@topo/core";
import { groupBy, remembered } from "topo-internal";
import { domainAt, upgradeDomainOf } from "../../domains";
import { ServingRacks } from "../../engine/serving-racks";
import { HostSet } from "../../host-set";
import { check, SIZE } from "../../options";
import { typesOf } from "../../storage";
import type { PlannerOptions } from "./types";

export const NONE = -1;

/** One way to divide the hosts: into data centres, racks, node groups or upgrade domains. */
export interface Level {
  /** The depth in the tree. Upgrade domains have none, as they cut across it. */
  readonly depth: number | undefined;
  /** The number of each host's domain, or `NONE` when it is unknown. */
  readonly domainOf: Int32Array;
  readonly domains: number;
}

/**
 * The hosts of a plan, numbered in tree order, so that each domain is a range of numbers. Hosts of
 * unknown rack come last. When no rack is known at all, the plan is about hosts alone.
 */
export class Fleet {
  readonly hosts: readonly Host<unknown>[];
  readonly serving: ServingRacks<unknown>;
  /** Widest first. */
  readonly levels: readonly Level[];
  /** How many of `levels` are racks or wider. */
  readonly rackLevels: number;
  readonly drained: Uint8Array;
  readonly demoted: Uint8Array;
  /** 0 for a host that can take no replica. */
  readonly weight: Float64Array;
  readonly room: Float64Array;
  /** The storage that new replicas may use: none on a host that `to` leaves out. */
  readonly types: Int32Array;
  /** For each host, the ends of its rack. */
  readonly firstInRack: Int32Array;
  readonly lastInRack: Int32Array;
  readonly hasChosenHosts: boolean;
  /** Whether a host was ever passed over for lack of room. */
  hasLackedRoom = false;
  readonly #staying: Uint8Array;
  readonly #knownCount: number;
  readonly #numbers = new Map<string, number>();

  constructor(
    readonly topology: NetworkTopology<unknown>,
    {
      drain = [],
      to,
      demote = [],
      room,
      weight = (host) => host.weight,
      upgradeDomains,
    }: PlannerOptions,
  ) {
    const leaving = HostSet.ofPresent(topology, drain);
    const serving = new ServingRacks(topology, (host) => leaving.has(host));
    const all = topology.hosts();
    const known = all.filter((host) => !serving.isUnknown(host));
    const hosts = known.concat(all.filter((host) => serving.isUnknown(host)));
    this.hosts = hosts;
    this.serving = serving;
    this.#knownCount = known.length || hosts.length;
    for (const [number, { name }] of hosts.entries()) this.#numbers.set(name, number);

    const depths = known.length === 0 ? 0 : topology.depth;
    const levels = Array.from({ length: depths }, (_, above) =>
      levelOf(hosts, above + 1, known.length, (host) => domainAt(host, above + 1)),
    );
    if (upgradeDomains) levels.push(levelOf(hosts, undefined, hosts.length, upgradeDomainOf));
    this.levels = levels;
    this.rackLevels = Math.min(depths, topology.rackDepth);

    this.drained = Uint8Array.from(hosts, (host) => Number(leaving.has(host)));
    this.#staying = this.drained.map((leaves, host) => Number(!leaves && hosts[host]!.inService));
    this.weight = Float64Array.from(hosts, (host, number) => {
      if (!this.stays(number)) return 0;
      const share = weight(host);
      check(`The weight of ${host.name}`, share, SIZE);
      return share;
    });
    this.room = Float64Array.from(hosts, (host) => room?.(host) ?? Infinity);
    const open = to === undefined ? undefined : HostSet.ofPresent(topology, to);
    this.types = Int32Array.from(hosts, (host) => (open?.has(host) === false ? 0 : typesOf(host)));
    this.hasChosenHosts = open !== undefined;
    const demoted = HostSet.ofPresent(topology, demote);
    this.demoted = Uint8Array.from(hosts, (host) => Number(demoted.has(host)));

    const rackOf = levels[this.rackLevels - 1]?.domainOf;
    this.firstInRack = new Int32Array(hosts.length);
    this.lastInRack = new Int32Array(hosts.length);
    for (const rack of groupBy(hosts.keys(), (host) => rackOf?.[host]).values()) {
      this.firstInRack.fill(rack[0]!, rack[0], rack.at(-1)! + 1);
      this.lastInRack.fill(rack.at(-1)!, rack[0], rack.at(-1)! + 1);
    }
  }

  readonly numberOf = (ref: HostRef): number => {
    const number = typeof ref === "string" ? this.#numbers.get(ref) : undefined;
    return number ?? this.#numbers.get(this.topology.require(ref).name)!;
  };

  readonly nameOf = (host: number): string => this.hosts[host]!.name;

  isUnknown(host: number): boolean {
    return host >= this.#knownCount;
  }

  /** In service, and not being drained. */
  stays(host: number): boolean {
    return this.#staying[host] === 1;
  }

  /** The hosts that stay, in each known rack, or in each domain of another level. */
  racks(level = this.rackLevels - 1): number[][] {
    const known = [...this.hosts.keys()].filter(
      (host) => this.stays(host) && !this.isUnknown(host),
    );
    return [...groupBy(known, (host) => this.levels[level]?.domainOf[host]).values()];
  }

  /** The most of these hosts that share a domain of a level. */
  fullest(hosts: readonly number[], level: number): number {
    const { domainOf } = this.levels[level]!;
    const sharing = (host: number) => hosts.filter((other) => domainOf[other] === domainOf[host]);
    return Math.max(0, ...hosts.map((host) => sharing(host).length));
  }
}

function levelOf(
  hosts: readonly Host<unknown>[],
  depth: number | undefined,
  knownCount: number,
  domain: (host: Host<unknown>) => unknown,
): Level {
  const numbers = new Map<unknown, number>();
  const domainOf = Int32Array.from(hosts, (host, at) =>
    at < knownCount ? remembered(numbers, domain(host), () => numbers.size) : NONE,
  );
  return { depth, domainOf, domains: numbers.size };
}
