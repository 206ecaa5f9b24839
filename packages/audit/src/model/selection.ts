import { normalizeLocation, parsePath, TopoError } from "@topo/core";
import { type HostRecord, hostKey } from "@topo/inventory";
import { remembered, someOf, splitPort } from "topo-internal";
import { MAX_LISTED_HOSTS, type ScannedCluster } from "./cluster";
import { type Host, someHosts } from "./host";

/** One of the names that the user gave. */
interface Wanted {
  readonly text: string;
  readonly port: number | undefined;
  /** For a path: where the host must stand, should the path end in a host. */
  readonly location: string | undefined;
}

/** `1-4` as four ids. */
function idsIn(text: string): string[] {
  const [, first = 1, last = 0] = /^(\d{1,9})-(\d{1,9})$/.exec(text)?.map(Number) ?? [];
  const length = last - first + 1;
  if (length < 1 || length > MAX_LISTED_HOSTS) return [text];
  return Array.from({ length }, (_, at) => String(first + at));
}

/** Hosts and domains that the user names. A name that fits several machines or domains is an error. */
export class Selection {
  /** True once a name has matched as a domain, in which a host of unknown rack may stand too. */
  hasDomain = false;
  readonly #cluster: ScannedCluster;
  readonly #wanted: Wanted[] = [];
  readonly #byHost = new Map<string | HostRecord, Wanted[]>();
  /** By a whole path, or by its end without the first slash. */
  readonly #byPath = new Map<string, Wanted[]>();
  /** The whole name of one host is not the short form of another's. */
  readonly #wholeNames: ReadonlySet<string>;
  /** By host. */
  readonly #matches: (readonly Wanted[])[] = [];

  /**
   * `generous` takes all that a name fits, and works before the listings are read. It is for a
   * failure, where one host too many can only turn a yes into a no.
   */
  constructor(cluster: ScannedCluster, names: readonly string[], { generous = false } = {}) {
    this.#cluster = cluster;
    const known = generous || names.length === 0 ? [] : cluster.hosts;
    this.#wholeNames = new Set(
      known.flatMap(({ hostname }) => (hostname ? hostKey(hostname) : [])),
    );
    const texts = names.map((name) => name.trim());
    const isRow = (text: string) => cluster.options.inventory?.find(text);
    for (const text of texts.flatMap((text) => (isRow(text) ? text : idsIn(text)))) {
      const path = text[0] === "/" ? normalizeLocation(text) : undefined;
      const { name, location } =
        path === undefined ? { name: text, location: undefined } : parsePath(path);
      const wanted = { text, location, port: splitPort(name).port };
      const record = cluster.options.inventory?.find(name);
      this.#wanted.push(wanted);
      // A number is a broker's id, even where a rack has it for a name.
      const domain = path ?? (!record && /[a-z]/i.test(text) ? text : undefined);
      if (domain !== undefined) remembered(this.#byPath, domain, () => []).push(wanted);
      for (const key of [hostKey(name), record]) {
        if (key !== undefined) remembered(this.#byHost, key, () => []).push(wanted);
      }
    }
    this.#refuseAmbiguous(known.filter(({ state }) => state !== "unlisted"));
  }

  get mayHaveDomains(): boolean {
    return this.#byPath.size > 0;
  }

  has(host: Host): boolean {
    return this.#matchesOf(host).length > 0;
  }

  /** Whether the host is named by a domain that it stands in. */
  inDomain({ location }: Pick<Host, "location">): boolean {
    return this.#domainsOf(location).length > 0;
  }

  /** The names that match no host, once the listings are read. */
  unmatched(): string[] {
    const { hosts } = this.#cluster;
    const listed = hosts.filter(({ state }) => state !== "unlisted");
    // Where a listed host has no row, a row that seems unused may be that host by another address.
    const candidates = listed.every(({ record }) => record) ? hosts : listed;
    const matched = new Set(candidates.flatMap((host) => this.#matchesOf(host)));
    return this.#wanted.filter((wanted) => !matched.has(wanted)).map(({ text }) => text);
  }

  /** Every host that is named. It throws for a name that matches none, which would look harmless. */
  hosts(): Host[] {
    const { hosts } = this.#cluster;
    const [stray] = this.unmatched();
    if (stray === undefined) return hosts.filter((host) => this.has(host));
    const listed = hosts.filter(({ state }) => state !== "unlisted");
    const rack = listed.find(({ rack }) => rack)?.rack;
    const domain = rack ? ` or a domain like ${rack.path}` : " (no host has a known rack)";
    const next = listed[0]
      ? `Name a host like ${listed[0].name}${domain}. ${this.#cluster.advice.hostNames}`
      : "The listing has no replicas.";
    const message = `"${stray}" matches no host or domain of the listing. ${next}`;
    throw new TopoError("unknown-host", message);
  }

  #refuseAmbiguous(hosts: readonly Host[]): void {
    const fits = new Map<Wanted, { label: string; machine: string; address: string }[]>();
    for (const host of hosts) {
      const { host: address } = splitPort(host.name);
      const machine = hostKey(host.hostname ?? address);
      for (const wanted of this.#asHost(host)) {
        remembered(fits, wanted, () => []).push({ label: someHosts([host]), machine, address });
      }
      for (const [wanted, path] of this.#domainsOf(host.location)) {
        remembered(fits, wanted, () => []).push({ label: path, machine: path, address: path });
      }
    }
    for (const [{ text }, found] of fits) {
      // The servers of one machine go by its name or its address together.
      const differ = (key: "machine" | "address") =>
        found.some((one) => one[key] !== found[0]![key]);
      if (!differ("machine") || !differ("address")) continue;
      const labels = someOf([...new Set(found.map(({ label }) => label))].sort());
      throw new TopoError("invalid-host", `"${text}" fits ${labels}. Name each one in full.`);
    }
  }

  #matchesOf(host: Host): readonly Wanted[] {
    const asDomain = () => this.#domainsOf(host.location).map(([wanted]) => wanted);
    this.#matches[host.id] ??= asDomain().concat(this.#asHost(host));
    return this.#matches[host.id]!;
  }

  #asHost({ name, hostname, status, record, location }: Host): Wanted[] {
    const server = splitPort(name);
    const port = server.port ?? record?.port;
    const found = (record && this.#byHost.get(record)?.slice()) ?? [];
    for (const spelling of [
      server.host,
      hostname,
      status?.hostname,
      ...(record?.addresses ?? []),
    ]) {
      // `dn1.east.example` also goes by `dn1.east` and `dn1`. An address has no short forms.
      const whole = spelling ? hostKey(spelling) : "";
      let key = whole;
      for (; key; key = /^[a-z]/.test(key) ? key.slice(0, Math.max(0, key.lastIndexOf("."))) : "") {
        const wanted = this.#byHost.get(key);
        if (wanted && (key === whole || !this.#wholeNames.has(key))) found.push(...wanted);
      }
    }
    return found.filter(
      (wanted) =>
        (wanted.location ?? location) === location &&
        (port === undefined || (wanted.port ?? port) === port),
    );
  }

  /** The names that fit a domain at or above the location, each with that domain's path. */
  #domainsOf(location: string): [Wanted, string][] {
    const found: [Wanted, string][] = [];
    const names = this.mayHaveDomains ? location.split("/") : [];
    for (let end = 1; end <= names.length; end++) {
      for (let start = 0; start < end; start++) {
        for (const wanted of this.#byPath.get(names.slice(start, end).join("/")) ?? []) {
          found.push([wanted, names.slice(0, end).join("/")]);
        }
      }
    }
    this.hasDomain ||= found.length > 0;
    return found;
  }
}

/** The hosts that names, addresses, broker ids and paths stand for, once the listings are read. */
export function selectHosts(cluster: ScannedCluster, names: readonly string[]): Host[] {
  return new Selection(cluster, names).hosts();
}
