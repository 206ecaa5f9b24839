import type { Findings } from "../hosts/findings";
import { HostIndex } from "../hosts/host-index";
import { absorb, copyDetails, type Draft, endpointOf, hasName, hostKeys } from "../hosts/record";
import { hostKey, isSameName } from "../hosts/spelling";
import { LIMITS, overLimit } from "../syntax/limits";
import type { WaitingRows } from "./waiting-rows";

/** The hosts of a file so far. Rows that share a name or an address become one host here. */
export class Roster {
  /** Set by formats that list running servers: there, one machine's may stand in several racks. */
  listsServers = false;
  /** Set when the file marks the hosts that have no address, so that no rows are paired on a guess. */
  statesPairs = false;
  /** They end with the first rows that share a key, and when all hosts are asked for. */
  waiting: WaitingRows | undefined;
  readonly index = new HostIndex((key) => this.waiting?.wake(key, this.#addWoken));
  #hosts: Draft[] = [];
  readonly #absorbed = new Set<Draft>();

  constructor(readonly findings: Findings) {}

  get hosts(): Draft[] {
    this.#wakeAll();
    if (this.#absorbed.size > 0) {
      this.#hosts = this.#hosts.filter((host) => !this.#absorbed.has(host));
      this.#absorbed.clear();
    }
    return this.#hosts;
  }

  /** Hosts of every kind that the file has: a row waits only if one like it was read in full. */
  get samples(): readonly Draft[] {
    return this.waiting ? this.#hosts : this.hosts;
  }

  add(host: Draft, keys: readonly string[]): undefined {
    for (let at = 0; at < keys.length; at++) {
      if (this.index.get(keys[at]!) !== undefined) return this.#addKnown(host);
    }
    this.index.add(host, keys);
    this.#hosts.push(host);
    this.waiting?.noteHost(host, keys);
  }

  readonly #addWoken = (host: Draft): void => {
    const { name, addresses } = host;
    const keys = name === addresses[0] ? addresses : [...addresses, name.toLowerCase()];
    this.index.add(host, keys);
    this.#hosts.push(host);
  };

  #wakeAll(): void {
    if (!this.waiting) return;
    this.waiting.wake(undefined, this.#addWoken);
    this.waiting = undefined;
    this.#hosts.sort((a, b) => a.line - b.line);
  }

  /** Adds a row that shares a name or an address with an earlier one. */
  #addKnown(host: Draft): undefined {
    this.#wakeAll();
    const keys = hostKeys(host);
    const same = host.port === undefined ? undefined : this.index.serverAt(keys[0]!, host.port);
    const earlier = same ? [same] : [...new Set(keys.flatMap((k) => this.index.get(k) ?? []))];
    const elsewhere = earlier.find(({ location }) => location !== host.location);
    const isNeighbour =
      host.port !== undefined && !same && earlier.every(({ port }) => port !== undefined);
    if (isNeighbour && (this.listsServers || !elsewhere)) this.#addNeighbour(host, earlier);
    else if (elsewhere) this.conflict(host, elsewhere);
    else if (earlier.length > 0) this.#addAgain(host, earlier);
    else {
      const message = `${host.name} fits several servers, which are in different racks.`;
      this.findings.add("conflicting-host", host.line, message, "Give it a port.");
    }
  }

  /** Makes two listed hosts one. */
  merge(host: Draft, other: Draft): void {
    this.#absorb(host, other);
    this.#absorbed.add(other);
  }

  /** Merges a host that has only a name with one that has only an address. */
  pair(named: Draft, addressed: Draft): void {
    named.addresses = addressed.addresses;
    named.line = Math.min(named.line, addressed.line);
    copyDetails(named, addressed);
    this.index.claim(named, named.port === undefined ? named.addresses : undefined);
    this.#absorbed.add(addressed);
  }

  isAbsorbed(host: Draft): boolean {
    return this.#absorbed.has(host);
  }

  conflict(host: Draft, earlier: Draft): void {
    const known = hostKeys(earlier);
    const subject = known.includes(hostKey(host.name))
      ? host.name
      : (hostKeys(host).find((key) => known.includes(key)) ?? host.name);
    const as = hostKey(subject) === hostKey(earlier.name) ? "" : ` (as ${earlier.name})`;
    this.findings.add(
      "conflicting-host",
      host.line,
      `${subject} is at ${host.location} here, but at ${earlier.location} on line ${earlier.line}${as}.`,
      "Correct or delete the row that is wrong.",
    );
  }

  // A name is in the tree once, so servers that share one go by their address and port.
  #addNeighbour(server: Draft, earlier: readonly Draft[]): void {
    const key = hostKey(server.name);
    const namesake = earlier.find(({ name }) => name === server.name);
    const renamed =
      this.index.get(key) !== undefined ? [server, ...(namesake ? [namesake] : [])] : [];
    for (const host of renamed) {
      if (host.port === undefined || (!namesake && host.name.endsWith(`:${host.port}`))) continue;
      if (host.addresses.length > 0 && hasName(host)) host.aliases = [host.name, ...host.aliases];
      host.name = endpointOf(host);
    }
    this.index.share(server, server.port ?? 0);
    this.#hosts.push(server);
  }

  #addAgain(row: Draft, earlier: Draft[]): void {
    const [host, ...others] = earlier.sort((a, b) => a.line - b.line) as [Draft, ...Draft[]];
    const known = hostKeys(host);
    const warn = (message: string, fix: string) =>
      this.findings.add("duplicate-row", row.line, message, fix);
    if (hostKeys(row).every((key) => known.includes(key))) {
      warn(`${row.name} is already listed on line ${host.line}.`, "Delete one of the rows.");
    } else if (hasName(row) && hasName(host) && !known.some((key) => isSameName(key, row.name))) {
      warn(
        `${row.name} shares an address or alias with ${host.name} on line ${host.line}, so they count as one host.`,
        "If they are two, correct the row.",
      );
    }
    for (const other of others) this.merge(host, other);
    // A server that is listed again must not take over a name from its neighbour.
    const isFree = (key: string) => [undefined, host].includes(this.index.get(key) as Draft);
    if (hostKeys(row).every(isFree)) this.#absorb(host, row);
  }

  #absorb(host: Draft, other: Draft): void {
    absorb(host, other);
    if (host.addresses.length + host.aliases.length > LIMITS.spellings) {
      const place = { file: this.findings.file, line: other.line };
      throw overLimit(LIMITS.spellings, `names and addresses for ${host.name}`, place);
    }
    this.index.claim(host);
  }
}
