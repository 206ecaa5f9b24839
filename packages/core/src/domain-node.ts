import type { HostNode } from "./host-node";
import { IndexedSet } from "./indexed-set";
import type { Domain, StorageType } from "./types";

const NO_CHILDREN: ReadonlyMap<string, never> = new Map<string, never>();

/**
 * The tree's side of a `Domain`. Each one lists all hosts below it in a flat array, so a draw from
 * any scope is one index, for the price of one array entry per host and level.
 */
export class DomainNode<Data> implements Domain<Data> {
  readonly parent: DomainNode<Data> | undefined;
  readonly depth: number;
  readonly name: string;
  readonly path: string;
  readonly members: HostNode<Data>[] = [];
  inServiceCount = 0;
  /** `path` and a slash, shared by the paths of its hosts. */
  readonly prefix: string;
  /** The ancestors by depth, from the root to this node itself. */
  readonly lineage: readonly DomainNode<Data>[];
  #children: Map<string, DomainNode<Data>> | undefined;
  #byStorage: Map<StorageType, IndexedSet<HostNode<Data>>> | undefined;

  constructor(name: string, parent?: DomainNode<Data>) {
    this.name = name;
    this.path = parent ? parent.prefix + name : "";
    this.depth = parent ? parent.depth + 1 : 0;
    this.parent = parent;
    this.prefix = `${this.path}/`;
    this.lineage = parent ? parent.lineage.concat(this) : [this];
    if (!parent) return;
    parent.#children ??= new Map();
    parent.#children.set(name, this);
  }

  get children(): ReadonlyMap<string, DomainNode<Data>> {
    return this.#children ?? NO_CHILDREN;
  }

  detach(): void {
    if (this.parent) this.parent.#children?.delete(this.name);
  }

  enlist(host: HostNode<Data>): void {
    host.slots[this.depth] = this.members.push(host) - 1;
    if (host.inService) this.inServiceCount++;
    if (!this.#byStorage) return;
    for (const type of host.storageTypes) this.#byStorage.get(type)?.add(host);
  }

  delist(host: HostNode<Data>): void {
    const last = this.members.pop()!;
    if (last !== host) {
      const slot = host.slots[this.depth]!;
      this.members[slot] = last;
      last.slots[this.depth] = slot;
    }
    if (host.inService) this.inServiceCount--;
    if (!this.#byStorage) return;
    for (const type of host.storageTypes) this.#byStorage.get(type)?.delete(host);
  }

  /** The hosts below that have a storage type. A type is indexed once it has been asked for. */
  pool(type: StorageType | undefined): readonly HostNode<Data>[] {
    if (type === undefined) return this.members;
    this.#byStorage ??= new Map();
    let index = this.#byStorage.get(type);
    if (!index) {
      index = new IndexedSet();
      for (const host of this.members) if (host.storageTypes.includes(type)) index.add(host);
      this.#byStorage.set(type, index);
    }
    return index.items;
  }

  /** This node and the inner nodes below it, depth first, down to `maxDepth`. */
  walk(maxDepth = Infinity, found: DomainNode<Data>[] = []): DomainNode<Data>[] {
    found.push(this);
    if (this.depth < maxDepth)
      for (const child of this.children.values()) child.walk(maxDepth, found);
    return found;
  }

  /** The hosts below, depth first, in insertion order. */
  leaves(found: HostNode<Data>[] = []): HostNode<Data>[] {
    for (const child of this.children.values()) child.leaves(found);
    if (this.children.size > 0) return found;
    for (const host of this.members.toSorted((a, b) => a.order - b.order)) found.push(host);
    return found;
  }

  /** The steps up to the nearest ancestor shared with another node of the same depth. */
  stepsToMeet(other: DomainNode<Data>): number {
    if (this === other) return 0;
    // The top two levels, which are most trees whole, need no further branch to mispredict.
    if (this.depth <= 2) return 1 + +(this.parent !== other.parent);
    return 1 + this.parent!.stepsToMeet(other.parent!);
  }
}
