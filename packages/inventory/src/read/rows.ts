import { isUnknownRack } from "@topo/core";
import { someOf } from "topo-internal";
import { javaAddress, resemblesAddress } from "../hosts/address";
import { Findings } from "../hosts/findings";
import { LIMITS, overLimit } from "../hosts/limits";
import { cidrOf, NetworkIndex, parseNetwork } from "../hosts/networks";
import { copyDetails, type Draft, type HostRow, NONE } from "../hosts/record";
import { hostKey, PLAIN_NAME, parseSpelling, splitJavaSpelling } from "../hosts/spelling";
import type { ReadOptions } from "../hosts/types";
import { excerpt } from "../syntax/text";
import { type Key, Roster } from "./roster";
import { locationFault, nameFault, tidyLocation } from "./row-text";

/** A format: it finds the rows in a text whose lines end in `\n`, and hands them over. */
export type Reader = (text: string, rows: Rows) => void;

/** `dn1,dn2`, `*.example`, `dn[1-4]`, `dn{1..4}` and `192.0.2.1-9`. */
const SEVERAL_HOSTS = /[,*]|\[\d+[-:]\d|\{\d+\.\.\d|^(?:\d+\.){3}\d+-[\d.]+$/;

const NO_RACK_YET = "an unknown rack";

const appended = (list: readonly string[], item: string) =>
  list === NONE ? [item] : [...list, item];

/** Takes a reader's rows. All checks of a row are here, so every format has the same ones. */
export class Rows {
  readonly findings: Findings;
  readonly roster: Roster;
  readonly networks = new NetworkIndex();
  /** Each location as written, with its normal form, which all its hosts then share. */
  readonly locations = new Map<string, string>();
  statedDefault: { location: string; line: number } | undefined;
  nodeGroups: boolean;
  #count = 0;
  #racklessFix: string | undefined;
  #lastWritten: string | undefined;
  #lastLocation = "";

  constructor(readonly options: ReadOptions) {
    this.findings = new Findings(options.file);
    this.roster = new Roster(this.findings);
    this.nodeGroups = options.nodeGroups ?? false;
  }

  /** A row of one key: a name, an address, a network or the word `default`. */
  entry(key: string, written: string, line: number): void {
    const address = javaAddress(key);
    const nameKey = address === undefined && PLAIN_NAME.test(key) ? key.toLowerCase() : undefined;
    if (nameKey === "default") this.setDefault(written, line);
    else if (address ?? nameKey) this.#plain(key, nameKey, address, written, line);
    else if (!this.#network(key, written, line)) this.host({ name: key, location: written, line });
  }

  /** A row of an address and a name. */
  addressed(address: string, name: string, written: string, line: number): void {
    const key = PLAIN_NAME.test(name) ? javaAddress(address) : undefined;
    if (key) this.#plain(name, name.toLowerCase(), key, written, line);
    else this.host({ name, location: written, addresses: [address], line });
  }

  host(row: HostRow): void {
    const location = this.#admit(row.location, row.name, row.line ?? 0);
    if (location !== undefined) this.#hostAt(location, row);
  }

  /** A running server whose rack its system does not know. It ends up at the fallback location. */
  rackless(row: Omit<HostRow, "location">, fix: string): void {
    this.#countRow(row.line ?? 0);
    this.#racklessFix = fix;
    this.#hostAt(NO_RACK_YET, { ...row, location: NO_RACK_YET });
  }

  /** The fallback has the depth of the other rows, so it is known only when all are read. */
  placeRackless(fallback: string): void {
    if (this.#racklessFix === undefined) return;
    const hosts = this.roster.hosts.filter(({ location }) => location === NO_RACK_YET);
    for (const host of hosts) host.location = fallback;
    if (hosts.length === 0 || !isUnknownRack(fallback, this)) return;
    const message = `The rack of ${someOf(hosts.map(({ name }) => name))} is unknown.`;
    const lines = hosts.map(({ line }) => line);
    this.findings.addForLines("unmapped-host", lines, message, this.#racklessFix);
  }

  #hostAt(location: string, row: HostRow): undefined {
    const { line = 0, addresses = NONE, aliases = NONE } = row;
    if (addresses.length + aliases.length > LIMITS.spellings) {
      const place = { file: this.options.file, line };
      throw overLimit(LIMITS.spellings, `names and addresses for ${excerpt(row.name)}`, place);
    }
    const own = row.name.includes("/") ? splitJavaSpelling(row.name) : [row.name];
    const name = own.at(-1) ?? row.name;
    const fault = nameFault(name) ?? aliases.map(nameFault).find(Boolean);
    if (fault) return this.findings.malformed(line, ...fault);
    const host: Draft = { name, location, addresses: NONE, aliases: NONE, line };
    copyDetails(host, row);
    for (const text of own) this.#addSpelling(host, text, false);
    for (const text of addresses) this.#addSpelling(host, text, true);
    for (const text of aliases) this.#addSpelling(host, text, false);
    this.roster.add(host);
  }

  /** A host that another system lists without a rack. Unlike a broken row, it spoils no other. */
  unracked(name: string, line: number, fix: string): void {
    const message = `${name.slice(0, LIMITS.text)} has no rack, so it is left out.`;
    this.#countRow(line);
    this.findings.add("unmapped-host", line, message, fix);
  }

  setDefault(written: string, line: number): void {
    const location = this.#admit(written, "default", line);
    if (location === undefined) return;
    this.#repeat("The default", { location, line }, this.statedDefault);
    this.statedDefault ??= { location, line };
  }

  #plain(name: string, nameKey: Key, address: Key, written: string, line: number): void {
    const location = this.#admit(written, name, line);
    if (location === undefined) return;
    const addresses = address === undefined ? NONE : [address];
    this.roster.addPlain({ name, location, addresses, aliases: NONE, line }, nameKey, address);
  }

  #network(key: string, written: string, line: number): boolean {
    const parts = key.includes("/") ? parseNetwork(key) : undefined;
    const location = parts && this.#admit(written, key, line);
    if (parts && location !== undefined) {
      const network = { address: parts.address, prefixLength: parts.prefixLength, location, line };
      if (parts.written !== parts.address) {
        const message = `${excerpt(key)} is taken as the whole network ${cidrOf(network)}.`;
        const fix = `Write that, or ${parts.written} for the one host.`;
        this.findings.add("invalid-address", line, message, fix);
      }
      this.#repeat(cidrOf(network), network, this.networks.add(network));
    }
    return parts !== undefined;
  }

  #repeat<Row extends { location: string; line: number }>(what: string, row: Row, earlier?: Row) {
    if (!earlier) return;
    const code = earlier.location === row.location ? "duplicate-row" : "conflicting-host";
    const message = `${what} is at ${row.location} here, and at ${earlier.location} on line ${earlier.line}.`;
    this.findings.add(code, row.line, message, "Delete one of the rows.");
  }

  #addSpelling(host: Draft, text: string, isMeantAsAddress: boolean): void {
    // Inventories give an interface's address with its mask.
    const written = isMeantAsAddress && text.includes("/") ? text.replace(/\/\d{1,3}$/, "") : text;
    const { key, bare, isAddress, port } = parseSpelling(written);
    if (port !== undefined) host.port ??= port;
    if (isAddress) {
      if (!host.addresses.includes(key)) host.addresses = appended(host.addresses, key);
    } else if (isMeantAsAddress || resemblesAddress(bare)) {
      const effect =
        text === host.name ? "no address matches it" : `${host.name} has only its name`;
      const message = `${excerpt(text)} is not a valid address, so ${effect}.`;
      const fix = "Write it in full, with no leading zeros; write a range like 192.0.2.0/24.";
      this.findings.add("invalid-address", host.line, message, fix);
    } else if (text === host.name && SEVERAL_HOSTS.test(text)) {
      const message = `${excerpt(text)} looks like several hosts, but is taken as one name.`;
      const fix = "Give each host a row, or write a range of addresses like 192.0.2.0/24.";
      this.findings.add("host-pattern", host.line, message, fix);
    } else if (text !== host.name && ![host.name, ...host.aliases].map(hostKey).includes(key)) {
      host.aliases = appended(host.aliases, text);
    }
  }

  /** Counts a row and gives its normal location, or reports why it has none. */
  #admit(written: string, owner: string, line: number): string | undefined {
    this.#countRow(line);
    // Rows mostly come rack by rack, and comparing is cheaper than hashing.
    if (written === this.#lastWritten) return this.#lastLocation;
    let location = this.locations.get(written);
    if (location === undefined) {
      location = tidyLocation(written, this.options.prefix);
      const fault = locationFault(location, owner);
      if (fault) return this.findings.malformed(line, ...fault);
      this.locations.set(written, location);
    }
    this.#lastWritten = written;
    this.#lastLocation = location;
    return location;
  }

  #countRow(line: number): void {
    if (++this.#count <= LIMITS.rows) return;
    throw overLimit(LIMITS.rows, "rows", { file: this.options.file, line });
  }
}
