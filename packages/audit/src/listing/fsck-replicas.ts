import {
  type Block,
  DEPENDABLE,
  HEALTHY,
  type HostDirectory,
  type HostState,
  MAX_REPLICAS,
  PLACED,
  STORAGE_TYPES,
} from "./block";
import { type Phrase, phrase, textIn } from "./bytes";
import {
  CLOSE_BRACKET,
  CLOSE_PAREN,
  COLON,
  COMMA,
  type Cursor,
  isDigit,
  OPEN_PAREN,
  SLASH,
  SPACE,
} from "./cursor";
import { MAX_PARTS } from "./fsck-file-line";
import { TokenTable } from "./token-table";

const PART = phrase("blk_");
const STORAGE = phrase("DatanodeInfoWithStorage[");
const UPGRADE_DOMAIN = phrase("ud=");
const STORAGE_NAMES = STORAGE_TYPES.map((type) => phrase(`,${type}`));
const RAM_DISK = STORAGE_TYPES.indexOf("RAM_DISK");
const REPLICA = /^(?:(\/[^[\]]*?)\/)?((?:[\w.-]+|\[?[\da-f:.]+(?:%[\w.-]+)?\]?):\d{1,5})$/i;
const MAX_REPLICA_BYTES = 1024;

/** The replica is one of those that `Live_repl=` counts. */
const COUNTED_LIVE = 16;

/** What `-replicaDetails` appends, and what NamenodeFsck and BlockManager make of each state. */
const TAGS: readonly { tag: Phrase; state: number; hostState?: HostState }[] = [
  { tag: phrase("LIVE)"), state: HEALTHY | COUNTED_LIVE },
  { tag: phrase("STALE_BLOCK_CONTENT)"), state: HEALTHY | COUNTED_LIVE },
  { tag: phrase("EXCESS)"), state: PLACED },
  { tag: phrase("CORRUPT)"), state: 0 },
  { tag: phrase("STALE_NODE)"), state: HEALTHY | COUNTED_LIVE, hostState: "stale" },
  { tag: phrase("DECOMMISSIONING)"), state: HEALTHY, hostState: "leaving" },
  { tag: phrase("ENTERING MAINTENANCE)"), state: HEALTHY, hostState: "leaving" },
  { tag: phrase("DECOMMISSIONED)"), state: HEALTHY, hostState: "decommissioned" },
  { tag: phrase("IN MAINTENANCE)"), state: HEALTHY, hostState: "maintenance" },
];

/** Reads the list in brackets that ends a block line. */
export class ReplicaList {
  /** The id and the address of each host that `isSeenAlive`. */
  readonly #alive = new Set<number | string>();
  #hasStates = false;
  readonly #cursor: Cursor;
  readonly #hosts: HostDirectory;
  readonly #tokens = new TokenTable();
  readonly #withUpgradeDomain = new Set<number>();

  constructor(cursor: Cursor, hosts: HostDirectory) {
    this.#cursor = cursor;
    this.#hosts = hosts;
  }

  /** The host has a complete block, or the state `LIVE`. A dead host has neither. */
  isSeenAlive(host: number | string): boolean {
    return this.#alive.has(host);
  }

  /** Takes a cursor after the opening bracket. False when the list is malformed. */
  read(block: Block, blockId: number, live: number): boolean {
    const cursor = this.#cursor;
    this.#hasStates = false;
    if (!this.#readKnownRacks(block) && cursor.peek() !== CLOSE_BRACKET) {
      do {
        if (block.count === MAX_REPLICAS || !this.#readReplica(block, blockId)) return false;
      } while (cursor.takeByte(COMMA) && cursor.takeByte(SPACE));
    }
    // Without states, a corrupt replica looks like any other; only the count gives it away.
    const seemLive = this.#hasStates ? block.countIn(COUNTED_LIVE) : block.count;
    block.unverified = Math.max(0, seemLive - live);
    return cursor.takeByte(CLOSE_BRACKET);
  }

  /**
   * The hot loop: what `#readReplica` does for a `-racks` list of distinct hosts that were seen
   * before, with no parts or states. On any other list it changes nothing and says false.
   */
  #readKnownRacks(block: Block): boolean {
    const { bytes, view } = this.#cursor;
    const { hosts, states } = block;
    const { replicaStates } = this.#hosts;
    const tokens = this.#tokens;
    let { at } = this.#cursor;
    if (block.striped || bytes[at] !== SLASH) return false;
    for (let count = 0; count < MAX_REPLICAS; at += ", ".length) {
      const host = tokens.get(view, at);
      if (host < 0) return false;
      for (let other = 0; other < count; other++) if (hosts[other] === host) return false;
      hosts[count] = host;
      block.storage[count] = 0;
      states[count++] = replicaStates[host]!;
      at = tokens.end;
      if (bytes[at] === CLOSE_BRACKET) {
        this.#cursor.at = at;
        block.count = count;
        return true;
      }
      if (bytes[at] !== COMMA || bytes[at + 1] !== SPACE) return false;
    }
    return false;
  }

  #readReplica(block: Block, blockId: number): boolean {
    const index = block.count++;
    if (block.striped && !this.#readPart(block, index, blockId)) return false;
    const host = this.#readHost(block, index);
    if (host < 0) return false;
    // A host that came twice would count as two copies.
    for (let other = block.striped ? index : 0; other < index; other++) {
      if (block.hosts[other] === host) return false;
    }
    const state = this.#cursor.peek() === OPEN_PAREN ? this.#readState(host) : HEALTHY;
    if (block.open && state === (HEALTHY | COUNTED_LIVE)) this.#alive.add(host);
    block.hosts[index] = host;
    // A replica in memory is gone when its host restarts.
    const atMost = block.storage[index] === RAM_DISK ? ~DEPENDABLE : ~0;
    block.states[index] = state & atMost & (this.#hosts.replicaStates[host]! | COUNTED_LIVE);
    return state >= 0;
  }

  #readPart(block: Block, index: number, groupId: number): boolean {
    const cursor = this.#cursor;
    // A group that is not yet complete lists its hosts without ids, one for each part.
    const hasId = cursor.take(PART);
    if (index === 0 && !hasId) block.open = true;
    const part = hasId ? (cursor.lowBits() - groupId) | 0 : index;
    block.parts[index] = part;
    return part >= 0 && part < MAX_PARTS && (hasId ? cursor.takeByte(COLON) : block.open);
  }

  #readHost(block: Block, index: number): number {
    const cursor = this.#cursor;
    const hasStorage = cursor.peek() !== SLASH && cursor.take(STORAGE);
    const start = cursor.at;
    let host = this.#tokens.get(cursor.view, start);
    if (host >= 0) cursor.at = this.#tokens.end;
    else host = this.#skipToEndOfPort() ? this.#parseHost(start, cursor.at, block.open) : -1;
    block.storage[index] = 0;
    if (!hasStorage) return host;
    if (!cursor.seek(CLOSE_BRACKET)) return -1;
    block.storage[index] = Math.max(
      0,
      STORAGE_NAMES.findIndex((name) => cursor.isAfter(name)),
    );
    cursor.at++;
    return host;
  }

  // Racks and IPv6 addresses may hold colons too.
  #skipToEndOfPort(): boolean {
    const cursor = this.#cursor;
    const { bytes } = cursor;
    while (cursor.seek(COLON)) {
      const digits = cursor.at + 1;
      let at = digits;
      while (isDigit(bytes[at]!)) at++;
      cursor.at = at;
      if (at === digits) continue;
      const next = bytes[at];
      if (next === COMMA || next === OPEN_PAREN) return true;
      if (next === CLOSE_BRACKET && bytes[at + 1] !== COLON) return true;
    }
    return false;
  }

  #parseHost(start: number, end: number, isOpen: boolean): number {
    const { view } = this.#cursor;
    const match = end - start <= MAX_REPLICA_BYTES && REPLICA.exec(textIn(view, start, end));
    if (!match) return -1;
    const host = this.#hosts.dataNode(match[2]!, match[1]);
    if (isOpen) return host;
    this.#alive.add(host).add(match[2]!);
    // A replica with a comma, a bracket or a bad byte in it is no token, and is parsed each time.
    if (end === this.#tokens.end && !match[0].includes("\uFFFD"))
      this.#tokens.setLast(view, start, host);
    return host;
  }

  #readState(host: number): number {
    const cursor = this.#cursor;
    cursor.at++;
    if (cursor.take(UPGRADE_DOMAIN)) {
      const start = cursor.at;
      if (!cursor.seek(CLOSE_PAREN)) return -1;
      if (!this.#withUpgradeDomain.has(host)) {
        this.#withUpgradeDomain.add(host);
        const name = textIn(cursor.view, start, cursor.at);
        if (name !== "undefined") this.#hosts.noteUpgradeDomain?.(host, name);
      }
      cursor.at++;
      if (!cursor.takeByte(OPEN_PAREN)) return HEALTHY;
    }
    this.#hasStates = true;
    for (const { tag, state, hostState } of TAGS) {
      if (!cursor.take(tag)) continue;
      if (hostState) this.#hosts.noteState(host, hostState);
      return state;
    }
    return -1;
  }
}
