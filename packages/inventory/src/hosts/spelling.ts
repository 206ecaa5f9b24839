import { splitPort } from "topo-internal";
import { javaAddress, PLAIN_ADDRESS, resemblesAddress } from "./address";

export const NAME_PATTERN = String.raw`[A-Za-z_][\w.-]*[\dA-Za-z]`;
export const MAX_NAME_LENGTH = 253;
const PLAIN_NAME = new RegExp(`^${NAME_PATTERN}$`);

/** A name whose key is its lower case. Most are, and they skip all further parsing. */
export function isPlainName(text: string): boolean {
  return text.length <= MAX_NAME_LENGTH && PLAIN_NAME.test(text);
}

export interface Spelling {
  /** The name or address as written, without brackets, a port or a final dot. */
  readonly bare: string;
  /** What it matches under. */
  readonly key: string;
  readonly isAddress: boolean;
  readonly port: number | undefined;
}

/** Takes `DN1.example.:9866` or `[2001:db8::1]:9866` apart. */
export function parseSpelling(text: string): Spelling {
  const isAddress = PLAIN_ADDRESS.test(text);
  if (isAddress || isPlainName(text))
    return { bare: text, key: text.toLowerCase(), isAddress, port: undefined };
  const { host, port } = splitPort(text);
  const bare = host.length > 1 && host.endsWith(".") ? host.slice(0, -1) : host;
  const address = javaAddress(bare);
  return {
    bare,
    key: address ?? bare.toLowerCase(),
    isAddress: address !== undefined,
    port,
  };
}

/** The address and the name in Java's `name/address:port`, the surer first. Either may be absent. */
export function splitJavaSpelling(text: string): string[] {
  const [, name, address, port = ""] = /^([^/]*)\/([^/]+?)(:\d{1,5})?$/.exec(text) ?? [];
  if (address === undefined) return [text];
  const names = name ? [name + port] : [];
  if (address === "<unresolved>") return names;
  return parseSpelling(address + port).isAddress ? [address + port, ...names] : [text];
}

/** The key that a spelling matches under: a name in lower case, or an address as Java spells it. */
export function hostKey(spelling: string): string {
  if (isPlainName(spelling) || PLAIN_ADDRESS.test(spelling)) return spelling.toLowerCase();
  return parseSpelling(splitJavaSpelling(spelling)[0] ?? spelling).key;
}

/** `dn1` for the key `dn1.example`; undefined for a short name or an address. */
export function shortName(key: string): string | undefined {
  const dot = key.indexOf(".");
  return dot <= 0 || resemblesAddress(key) ? undefined : key.slice(0, dot);
}

/** A name without its domain, or a whole address. */
export const stemOf = (name: string) => shortName(hostKey(name)) ?? hostKey(name);

/** True when two names differ at most in that one is the short form of the other. */
export function isSameName(a: string, b: string): boolean {
  const [first, second] = [hostKey(a), hostKey(b)];
  return first === second || shortName(first) === second || first === shortName(second);
}
