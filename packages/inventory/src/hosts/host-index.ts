import { withPort } from "topo-internal";
import { type Draft, endpointOf, hostKeys } from "./record";
import { parseSpelling, type Spelling, shortName, splitJavaSpelling } from "./spelling";

/** Finds hosts by any spelling. In its maps, `null` stands for "more than one fits". */
export class HostIndex {
  readonly #byKey = new Map<string, Draft | null>();
  readonly #byPort = new Map<string, Draft | null>();
  #byShortName: Map<string, Draft | null> | undefined;
  readonly #wake: (key?: string) => void;

  /**
   * `wake` adds any host that has a key and is not here yet. For the key `dn1.` it adds those whose
   * full name starts so, and for no key, all.
   */
  constructor(wake: (key?: string) => void) {
    this.#wake = wake;
  }

  get(key: string): Draft | null | undefined {
    const host = this.#byKey.get(key);
    if (host !== undefined) return host;
    this.#wake(key);
    return this.#byKey.get(key);
  }

  /** Adds a host under keys that no other has. */
  add(host: Draft, keys: readonly string[]): void {
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at]!;
      this.#byKey.set(key, host);
      if (host.port !== undefined) this.#byPort.set(withPort(key, host.port), host);
      if (this.#byShortName) addShortName(this.#byShortName, host, key);
    }
  }

  /** Points all of a host's keys at it, though others may have had them. */
  claim(host: Draft, keys: readonly string[] = hostKeys(host)): void {
    this.#byShortName = undefined;
    this.add(host, keys);
  }

  /**
   * Adds a server whose machine runs others. A name or address that they share matches only if they
   * are in the same rack.
   */
  share(server: Draft, port: number): void {
    for (const key of hostKeys(server)) {
      const other = this.#byKey.get(key);
      if (other === undefined) this.#byKey.set(key, server);
      else if (other?.location !== server.location) this.#byKey.set(key, null);
      const endpoint = withPort(key, port);
      const holder = this.#byPort.get(endpoint);
      // A server always keeps the endpoint that identifies it; a name and port may fit several.
      if (holder === undefined || endpoint === endpointOf(server))
        this.#byPort.set(endpoint, server);
      else if (holder && endpoint !== endpointOf(holder)) this.#byPort.set(endpoint, null);
    }
  }

  serverAt(key: string, port: number): Draft | undefined {
    return this.#byPort.get(withPort(key, port)) ?? undefined;
  }

  /** The hosts that have a full name, by its first label. */
  shortNames(): ReadonlyMap<string, Draft | null> {
    this.#wake();
    return this.#shortNamesSoFar();
  }

  /** Built at first use, which many runs lack. */
  #shortNamesSoFar(): ReadonlyMap<string, Draft | null> {
    if (this.#byShortName) return this.#byShortName;
    const hosts = new Map<string, Draft | null>();
    this.#byKey.forEach((host, key) => void addShortName(hosts, host, key));
    this.#byShortName = hosts;
    return hosts;
  }

  find(text: string): Draft | undefined {
    return this.get(text) ?? this.#findSpelled(text);
  }

  #findSpelled(text: string): Draft | undefined {
    if (!text.includes("/")) return this.#match(parseSpelling(text.trim()));
    const matches = splitJavaSpelling(text.trim()).map((part) => this.#match(parseSpelling(part)));
    return matches[0] ?? matches[1];
  }

  #match({ key, port, isAddress }: Spelling): Draft | undefined {
    const exact = (port !== undefined && this.serverAt(key, port)) || this.get(key);
    if (exact !== undefined || isAddress) return exact ?? undefined;
    const short = shortName(key);
    if (short === undefined) {
      this.#wake(`${key}.`);
      return this.#shortNamesSoFar().get(key) ?? undefined;
    }
    const host = this.get(short);
    // A host that is also listed as dn1.east is not dn1.west.
    return host && !hostKeys(host).some((own) => shortName(own) === short) ? host : undefined;
  }
}

function addShortName(hosts: Map<string, Draft | null>, host: Draft | null, key: string): void {
  const short = shortName(key);
  if (short === undefined) return;
  const other = hosts.get(short);
  hosts.set(short, other === undefined || other === host ? host : null);
}
