import { isUnknownRack } from "@topo/core";
import { someOf } from "topo-internal";
import { Findings } from "../hosts/findings";
import { cidrOf, NetworkIndex, parseNetwork } from "../hosts/networks";
import { checkOptions } from "../hosts/options";
import {
  copyDetails,
  type Draft,
  type HostRow,
  NONE,
  namesOf,
  type RowDetails,
} from "../hosts/record";
import { READ_OPTIONS, type ReadOptions } from "../hosts/types";
import { HOST_RANGE } from "../syntax/hostlist";
import { LIMITS, overLimit } from "../syntax/limits";
import { excerpt } from "../syntax/text";
import { HostDrafter } from "./host-draft";
import { expandRow } from "./host-range";
import { Roster } from "./roster";
import { locationFault, tidyLocation } from "./row-text";
import { WaitingRows } from "./waiting-rows";

/** A format: it finds the rows in a text whose lines end in `\n`, and hands them over. */
export type Reader = (text: string, rows: Rows) => void | Promise<void>;

const SPECIAL_KEY = new RegExp(`/|^default$|${HOST_RANGE.source}`, "i");
const NO_RACK_YET = "an unknown rack";

/** Takes a reader's rows. All checks of a row are here, so every format has the same ones. */
export class Rows {
  readonly findings: Findings;
  readonly roster: Roster;
  readonly networks = new NetworkIndex();
  /** Each location as written, with its normal form, which all its hosts then share. */
  readonly locations = new Map<string, string>();
  statedDefault: { location: string; line: number } | undefined;
  nodeGroups: boolean;
  readonly #drafter: HostDrafter;
  #count = 0;
  #racklessFix: string | undefined;
  #lastWritten: string | undefined;
  #lastLocation = "";

  constructor(readonly options: ReadOptions) {
    checkOptions(options, READ_OPTIONS);
    this.findings = new Findings(options.file);
    this.roster = new Roster(this.findings);
    this.#drafter = new HostDrafter(this.findings);
    this.nodeGroups = options.nodeGroups ?? false;
  }

  /**
   * A row as people type it. Its key is a name, an address, a range such as `dn[01-04]`, a network
   * or the word `default`.
   */
  entry(key: string, written: string, line: number, addresses = NONE, more?: RowDetails): void {
    if (SPECIAL_KEY.test(key) && this.#special(key, written, line, addresses, more)) return;
    this.#add(key, this.#admit(written, key, line), line, addresses, more);
  }

  /** For a plain table: a test that takes the row between two offsets, if its record can wait. */
  deferring(text: string) {
    const { roster, options } = this;
    if (options.eager) return undefined;
    roster.waiting = new WaitingRows(text);
    return (start: number, end: number, line: number): boolean => {
      if (!roster.waiting?.takes(start, end, line)) return false;
      this.#countRow(line);
      return true;
    };
  }

  /** A host as another system lists it: its name is taken as it stands. */
  host(row: HostRow): void {
    const { name, line = 0 } = row;
    this.#add(name, this.#admit(row.location, name, line), line, row.addresses, row);
  }

  /** A running server whose rack its system does not know. It ends up at the fallback location. */
  rackless(row: Omit<HostRow, "location">, fix: string): void {
    this.#countRow(row.line ?? 0);
    this.#racklessFix = fix;
    this.#add(row.name, NO_RACK_YET, row.line ?? 0, row.addresses, row);
  }

  /** The fallback has the depth of the other rows, so it is known only when all are read. */
  placeRackless(fallback: string): void {
    if (this.#racklessFix === undefined) return;
    const hosts = this.roster.hosts.filter(({ location }) => location === NO_RACK_YET);
    for (const host of hosts) host.location = fallback;
    if (hosts.length === 0 || !isUnknownRack(fallback, { nodeGroups: this.nodeGroups })) return;
    const message = `The rack of ${someOf(namesOf(hosts))} is unknown.`;
    const lines = hosts.map(({ line }) => line);
    this.findings.addForLines("unmapped-host", lines, message, this.#racklessFix);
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

  #add(
    name: string,
    location: string | undefined,
    line: number,
    addresses = NONE,
    more?: RowDetails,
  ) {
    if (location === undefined) return;
    const host: Draft = { name, location, addresses: NONE, aliases: NONE, line };
    if (more) copyDetails(host, more);
    if (!this.#drafter.draft(host, addresses, more?.aliases ?? NONE)) return;
    this.roster.add(host, this.#drafter.keys);
  }

  /** False when the key turns out to be one host's name after all. */
  #special(
    key: string,
    written: string,
    line: number,
    addresses: readonly string[],
    more?: RowDetails,
  ): boolean {
    if (HOST_RANGE.test(key)) {
      const hosts = expandRow(key, addresses, more?.aliases ?? NONE, line, this.findings);
      for (const host of hosts) this.host({ ...more, ...host, location: written, line });
      return true;
    }
    if (addresses.length > 0) return false;
    if (key.includes("/")) return this.#network(key, written, line);
    this.setDefault(written, line);
    return true;
  }

  #network(key: string, written: string, line: number): boolean {
    const parts = parseNetwork(key);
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
