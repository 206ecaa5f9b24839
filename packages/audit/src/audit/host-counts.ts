import { remembered } from "topo-internal";
import { MAX_LISTED_HOSTS } from "../cluster/fleet";
import type { Member } from "../cluster/member";
import { type Block, COPY, PLACED, READABLE, STORAGE_TYPES } from "../listing/block";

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
    const { count, hosts, states, storage, leader } = block;
    const words = this.#words;
    const bytes = block.replicaBytes();
    for (let index = 0; index < count; index++) {
      const state = states[index]!;
      const host = hosts[index]!;
      words[4 * host + 3]! |= state | (FIRST_STORAGE_BIT << storage[index]!);
      if ((state & (COPY | PLACED)) === 0) continue;
      words[4 * host + 2]!++;
      this.#bytes[2 * host]! += bytes;
    }
    if (leader >= 0) this.#leaders[leader]!++;
  }

  /** Writes the counts so far into the members. */
  copyTo(members: readonly Member[]): void {
    const storages = new Map<number, Member["listedStorage"]>();
    for (const member of members) {
      const { id } = member;
      const seen = this.#words[4 * id + 3]!;
      member.bytes = this.#bytes[2 * id]!;
      member.replicas = this.#words[4 * id + 2]!;
      member.leaders = this.#leaders[id]!;
      member.serves = (seen & READABLE) !== 0;
      member.listedStorage = remembered(storages, seen, storageIn);
    }
  }
}
