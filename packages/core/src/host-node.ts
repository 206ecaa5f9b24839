import type { DomainNode } from "./domain-node";
import { TopoError } from "./error";
import { type Host, type HostInit, STORAGE_TYPES, type StorageType } from "./types";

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
  #parent: DomainNode<Data>;
  #slots: number[];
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
    this.#slots = new Array(parent.depth + 1);
    this.#order = order;
  }

  get parent(): DomainNode<Data> {
    return this.#parent;
  }

  /** Its index in the `members` of each ancestor, by the ancestor's depth. */
  get slots(): number[] {
    return this.#slots;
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
    this.#order = order;
  }

  isBelow(domain: DomainNode<Data>): boolean {
    return this.#parent.lineage[domain.depth] === domain;
  }
}

export function checkStorageType(type: StorageType): void {
  if (STORAGE_TYPES.includes(type)) return;
  throw new TopoError(
    "invalid-storage-type",
    `Unknown storage type ${type}; use one of ${STORAGE_TYPES.join(", ")}.`,
  );
}

/** Checks everything about a new host but its location. */
export function checkHost({ name, weight, storageTypes, inService }: HostInit): void {
  if (typeof name !== "string" || name === "" || name.includes("/")) {
    throw new TopoError(
      "invalid-name",
      `A host's name must be text with no "/", and not empty; got ${JSON.stringify(name)}.`,
    );
  }
  if (weight !== undefined && !(Number.isFinite(weight) && weight >= 0)) {
    throw new TopoError("invalid-host", `The weight of ${name} must be 0 or more; got ${weight}.`);
  }
  if (inService !== undefined && typeof inService !== "boolean") {
    throw new TopoError("invalid-host", `inService of ${name} must be true or false.`);
  }
  if (storageTypes === undefined) return;
  if (!Array.isArray(storageTypes)) {
    throw new TopoError("invalid-host", `The storage types of ${name} must be an array.`);
  }
  storageTypes.forEach(checkStorageType);
}
