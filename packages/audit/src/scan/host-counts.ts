import {
  type Block,
  COPY,
  DEPENDABLE,
  PLACED,
  READABLE,
  STANDBY,
  STORAGE_TYPES,
} from "../model/block";
import { MAX_LISTED_HOSTS } from "../model/cluster";
import type { HostDraft } from "../model/host";

const FIRST_STORAGE_BIT = 256;

function storageIn(seen: number) {
  return STORAGE_TYPES.flatMap((type, index) =>
    type && seen & (FIRST_STORAGE_BIT << index) ? type : [],
  );
}

/** What each host holds. Its counts share 16 bytes, so that a replica touches one line of the cache. */
export class HostCounts {
  /** A host's bytes are at `2 * host`. */
  readonly #bytes = new Float64Array(MAX_LISTED_HOSTS * 2);
  /**
   * Its replicas are at `4 * host + 2`. After them comes every state that a replica of it has, and
   * above those bits one for each of `STORAGE_TYPES`.
   */
  readonly #words = new Int32Array(this.#bytes.buffer);
  readonly #leaders = new Int32Array(MAX_LISTED_HOSTS);

  add(block: Block): void {
    const { count, hostIds, states, storage, leader } = block;
    const words = this.#words;
    const bytes = block.replicaBytes();
    for (let index = 0; index < count; index++) {
      const state = states[index]!;
      const host = hostIds[index]!;
      words[4 * host + 3]! |= state | (FIRST_STORAGE_BIT << storage[index]!);
      if ((state & (COPY | PLACED | STANDBY)) === 0) continue;
      words[4 * host + 2]!++;
      this.#bytes[2 * host]! += bytes;
    }
    if (leader >= 0) this.#leaders[leader]!++;
  }

  /** Writes the counts so far into the hosts. */
  copyTo(hosts: readonly HostDraft[]): void {
    for (const host of hosts) {
      const { id } = host;
      const seen = this.#words[4 * id + 3]!;
      host.bytes = this.#bytes[2 * id]!;
      host.replicas = this.#words[4 * id + 2]!;
      host.leaders = this.#leaders[id]!;
      host.serves = (seen & READABLE) !== 0;
      host.wasCountedOn = (seen & DEPENDABLE) !== 0;
      host.onlyStandsBy = (seen & (PLACED | STANDBY)) === STANDBY;
      host.listedStorage = storageIn(seen);
    }
  }
}
