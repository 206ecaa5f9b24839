import { IndexedSet } from "./indexed-set";
import type { Domain, Host, HostInit, StorageType } from "./types";

export const DEFAULT_STORAGE: readonly StorageType[] = Object.freeze(["DISK"]);

/** The tree's side of a `Host`. Its links are private, so a host prints and serialises as data. */
export class HostNode<Data> implements Host<Data> {
  declare readonly name: string;
  declare location: string;
  declare path: string;
  declare readonly data: Data | undefined;
  declare readonly weight: number;
  declare readonly storageTypes: readonly StorageType[];
  declare inService: boolean;
  declare readonly upgradeDomain: string | undefined;
  // These two come first, so that a distance reads one cache line of a host.
  #owner: object | undefined;
  #pathRow: number;
  #parent: DomainNode<Data>;
  #slotRow = 0;
  #order: number;
  #isPathKnown = false;

  constructor(init: HostInit<Data>, parent: DomainNode<Data>, order: number) {
    this.name = init.name;
    this.location = parent.path;
    this.path = parent.prefix + init.name;
    this.data = init.data;
    this.weight = init.weight ?? 1;
    this.storageTypes = init.storageTypes ? [...new Set(init.storageTypes)] : DEFAULT_STORAGE;
    this.inService = init.inService ?? true;
    this.upgradeDomain = init.upgradeDomain;
    this.#parent = parent;
    this.#pathRow = parent.pathRow;
    this.#order = order;
  }

  get parent(): DomainNode<Data> {
    return this.#parent;
  }

  /** Its parent's row in the tree's `paths`. */
  get pathRow(): number {
    return this.#pathRow;
  }

  /** Its row in the tree's `slots`. */
  get slotRow(): number {
    return this.#slotRow;
  }

  set slotRow(row: number) {
    this.#slotRow = row;
  }

  /** Rises with each arrival, so that listings keep insertion order. */
  get order(): number {
    return this.#order;
  }

  /** The tree that holds this very object now. */
  get owner(): object | undefined {
    return this.#owner;
  }

  set owner(tree: object | undefined) {
    this.#owner = tree;
  }

  /** Whether the tree's index of paths holds it. */
  get isPathKnown(): boolean {
    return this.#isPathKnown;
  }

  set isPathKnown(known: boolean) {
    this.#isPathKnown = known;
  }

  relocate(parent: DomainNode<Data>, order: number): void {
    this.location = parent.path;
    this.path = parent.prefix + this.name;
    this.#parent = parent;
    this.#pathRow = parent.pathRow;
    this.#order = order;
  }

  isBelow(domain: DomainNode<Data>): boolean {
    return this.#parent.lineage[domain.depth] === domain;
  }
}

const NO_CHILDREN: ReadonlyMap<string, never> = new Map<string, never>();

/**
 * The tree's side of a `Domain`. Each one lists all hosts below it in a flat array, so a draw from
 * any scope is one index, for the price of one array entry per host and level. The tree records
 * each host's place in those arrays, so a removal is one swap at each level.
 */
export class DomainNode<Data> implements Domain<Data> {
  /** The ancestors by depth, from the root to this node itself. */
  readonly lineage: readonly DomainNode<Data>[];
  readonly parent: DomainNode<Data> | undefined;
  readonly depth: number;
  readonly name: string;
  readonly path: string;
  readonly members: HostNode<Data>[] = [];
  inServiceCount = 0;
  /** Its row in the tree's `paths`. */
  pathRow = 0;
  /** `path` and a slash, shared by the paths of its hosts. */
  readonly prefix: string;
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

  enlist(host: HostNode<Data>, slots: Int32Array): void {
    slots[host.slotRow + this.depth] = this.members.push(host) - 1;
    if (host.inService) this.inServiceCount++;
    if (!this.#byStorage) return;
    for (const type of host.storageTypes) this.#byStorage.get(type)?.add(host);
  }

  delist(host: HostNode<Data>, slots: Int32Array): void {
    const last = this.members.pop()!;
    if (last !== host) {
      const slot = slots[host.slotRow + this.depth]!;
      this.members[slot] = last;
      slots[last.slotRow + this.depth] = slot;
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
}
