import { addressBits, javaAddress, networkAddress } from "./address";
import type { NetworkRecord } from "./types";

interface NetworkParts extends Pick<NetworkRecord, "address" | "prefixLength"> {
  /** The address before its host bits were cleared. */
  readonly written: string;
}

/** The parts of `192.0.2.0/24`; undefined when it is no network. */
export function parseNetwork(text: string): NetworkParts | undefined {
  const [, base = "", bits] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  const address = javaAddress(base);
  if (address === undefined) return undefined;
  // An IPv4-mapped network loses its first 96 bits with its prefix.
  const prefixLength = Number(bits) - (addressBits(base) - addressBits(address));
  if (prefixLength < 0 || prefixLength > addressBits(address)) return undefined;
  return { address: networkAddress(address, prefixLength), prefixLength, written: address };
}

export function cidrOf({ address, prefixLength }: NetworkRecord): string {
  return `${address}/${prefixLength}`;
}

/** CIDR rows. A look-up costs one probe for each prefix length in use, however many rows there are. */
export class NetworkIndex {
  readonly #byCidr = new Map<string, NetworkRecord>();
  readonly #lengths: number[] = [];

  /** Adds a row, unless its network has one: then that earlier row is returned. */
  add(network: NetworkRecord): NetworkRecord | undefined {
    const earlier = this.#byCidr.get(cidrOf(network));
    if (earlier) return earlier;
    this.#byCidr.set(cidrOf(network), network);
    if (!this.#lengths.includes(network.prefixLength)) {
      this.#lengths.push(network.prefixLength);
      this.#lengths.sort((a, b) => b - a);
    }
    return undefined;
  }

  longestFirst(): NetworkRecord[] {
    return [...this.#byCidr.values()].sort((a, b) => b.prefixLength - a.prefixLength);
  }

  match(key: string): NetworkRecord | undefined {
    if (javaAddress(key) === undefined) return undefined;
    for (const length of this.#lengths) {
      const network = this.#byCidr.get(`${networkAddress(key, length)}/${length}`);
      if (network) return network;
    }
    return undefined;
  }
}
