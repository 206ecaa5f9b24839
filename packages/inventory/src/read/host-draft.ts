// From the spellings of a row, as people and other systems write them, to a host and its keys.
import { javaAddress, resemblesAddress } from "../hosts/address";
import type { Findings } from "../hosts/findings";
import { type Draft, NONE } from "../hosts/record";
import { isPlainName, parseSpelling, splitJavaSpelling } from "../hosts/spelling";
import { LIMITS, overLimit } from "../syntax/limits";
import { excerpt } from "../syntax/text";
import { nameFault } from "./row-text";

/** `dn1,dn2`, `*.example`, `dn[1:4]`, `dn{1..4}` and `192.0.2.1-9`. */
const SEVERAL_HOSTS = /[,*]|\[\d+[-:]\d|\{\d+\.\.\d|^(?:\d+\.){3}\d+-[\d.]+$/;

// These leave no spare room in the array, which saves memory over a million hosts.
const appended = (list: readonly string[], item: string) =>
  list === NONE ? [item] : list.length === 1 ? [list[0]!, item] : list.concat(item);

/** Gives hosts their names and addresses, and reports those that cannot be right. */
export class HostDrafter {
  /** What the host drafted last matches under. */
  keys = NONE;

  constructor(readonly findings: Findings) {}

  /** Fills in a host that has only its name as written. False when a name is at fault. */
  draft(host: Draft, addresses: readonly string[], aliases: readonly string[]): boolean {
    if (addresses.length + aliases.length > LIMITS.spellings) {
      const place = { file: this.findings.file, line: host.line };
      throw overLimit(LIMITS.spellings, `names and addresses for ${excerpt(host.name)}`, place);
    }
    this.keys = NONE;
    if (host.name.includes("/")) {
      const parts = splitJavaSpelling(host.name);
      host.name = parts.pop() ?? host.name;
      if (parts[0] !== undefined) this.#addAddress(host, parts[0]);
    }
    if (!this.#addName(host, host.name)) return false;
    for (let at = 0; at < addresses.length; at++) this.#addAddress(host, addresses[at]!);
    for (let at = 0; at < aliases.length; at++)
      if (!this.#addName(host, aliases[at]!)) return false;
    return true;
  }

  #addName(host: Draft, text: string): boolean {
    if (isPlainName(text)) return this.#keepName(host, text, text.toLowerCase());
    const address = javaAddress(text);
    if (address !== undefined) return this.#keepAddress(host, address);
    const fault = nameFault(text);
    if (fault) return this.findings.malformed(host.line, ...fault) ?? false;
    const { key, bare, isAddress, port } = parseSpelling(text);
    if (port !== undefined) host.port ??= port;
    if (isAddress) return this.#keepAddress(host, key);
    if (resemblesAddress(bare)) {
      this.#reportAddress(host, text);
      if (text !== host.name) return true;
    } else if (text === host.name && SEVERAL_HOSTS.test(text)) {
      const message = `${excerpt(text)} looks like several hosts, but is taken as one name.`;
      const fix = "Give each host a row, or write a range like dn[01-04] or 192.0.2.0/24.";
      this.findings.add("host-pattern", host.line, message, fix);
    }
    return this.#keepName(host, text, key);
  }

  #addAddress(host: Draft, text: string): void {
    const address = javaAddress(text);
    if (address !== undefined) return void this.#keepAddress(host, address);
    // Inventories give an interface's address with its mask.
    const { key, isAddress, port } = parseSpelling(text.replace(/\/\d{1,3}$/, ""));
    if (port !== undefined) host.port ??= port;
    if (isAddress) this.#keepAddress(host, key);
    else this.#reportAddress(host, text);
  }

  #keepName(host: Draft, text: string, key: string): true {
    if (this.keys.includes(key)) return true;
    this.keys = appended(this.keys, key);
    if (text !== host.name) host.aliases = appended(host.aliases, text);
    return true;
  }

  #keepAddress(host: Draft, address: string): true {
    if (this.keys.includes(address)) return true;
    const isAllAddresses = this.keys === host.addresses;
    host.addresses = appended(host.addresses, address);
    this.keys = isAllAddresses ? host.addresses : appended(this.keys, address);
    return true;
  }

  #reportAddress({ name, line }: Draft, text: string): void {
    const effect = text === name ? "no address matches it" : `${name} has only its name`;
    const message = `${excerpt(text)} is not a valid address, so ${effect}.`;
    const fix = "Write it in full, with no leading zeros; write a range like 192.0.2.0/24.";
    this.findings.add("invalid-address", line, message, fix);
  }
}
