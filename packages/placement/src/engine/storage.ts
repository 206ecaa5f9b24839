import { type Host, type StorageType, TopoError } from "@topo/core";

type Types = readonly StorageType[];

function policy(first: StorageType, rest: StorageType, creating: Types, repairing = creating) {
  const withFallbacks = (fallbacks: Types): Types => [...new Set([first, rest, ...fallbacks])];
  return {
    first: [first] as Types,
    rest: [rest] as Types,
    either: withFallbacks([]),
    creating: withFallbacks(creating),
    repairing: withFallbacks(repairing),
  };
}

// The type of the first replica, that of the others, and the fallbacks. With its fallbacks each
// policy accepts the same types for every replica, so types never compete for a host.
const POLICIES = {
  HOT: policy("DISK", "DISK", [], ["ARCHIVE"]),
  WARM: policy("DISK", "ARCHIVE", ["DISK", "ARCHIVE"]),
  COLD: policy("ARCHIVE", "ARCHIVE", []),
  ONE_SSD: policy("SSD", "DISK", ["SSD", "DISK"]),
  ALL_SSD: policy("SSD", "SSD", ["DISK"]),
  // Hadoop passes over RAM_DISK as transient.
  LAZY_PERSIST: policy("DISK", "DISK", []),
  PROVIDED: policy("PROVIDED", "DISK", ["PROVIDED", "DISK"]),
  ALL_NVDIMM: policy("NVDIMM", "NVDIMM", ["DISK"]),
};

export type StoragePolicyName = keyof typeof POLICIES;

const policies = new Map(Object.entries(POLICIES));

export const STORAGE_POLICY_NAMES = [...policies.keys()] as readonly StoragePolicyName[];

export function firstTypeOf(host: Host<unknown>, types: Types): StorageType | undefined {
  const held = host.storageTypes;
  for (let wanted = 0; wanted < types.length; wanted++) {
    for (let at = 0; at < held.length; at++) if (held[at] === types[wanted]) return held[at];
  }
  return undefined;
}

/** The storage types that one block still needs. */
export class StoragePlan {
  readonly #policy: ReturnType<typeof policy>;
  readonly #isNew: boolean;
  readonly #hadFirst: boolean;
  #needsFirst = true;
  #hasFallenBack = false;

  constructor(name: StoragePolicyName, existing: readonly Host<unknown>[]) {
    const found = name === "HOT" ? POLICIES.HOT : policies.get(name);
    if (!found) {
      throw new TopoError(
        "unknown-storage-policy",
        `Unknown storage policy ${name}; use one of ${STORAGE_POLICY_NAMES.join(", ")}.`,
      );
    }
    this.#policy = found;
    this.#isNew = existing.length === 0;
    for (const host of existing) this.note(host);
    this.#hadFirst = !this.#needsFirst;
  }

  /** The types that the next replica may have. */
  accepted(missing: number): Types {
    const { first, rest, either, creating, repairing } = this.#policy;
    if (this.#hasFallenBack) return this.#isNew ? creating : repairing;
    if (!this.#needsFirst) return rest;
    return missing === 1 ? first : either;
  }

  note(host: Host<unknown>): void {
    if (this.#needsFirst && firstTypeOf(host, this.#policy.first)) this.#needsFirst = false;
  }

  /** The type that each new replica stores on. */
  assign(hosts: readonly Host<unknown>[]): StorageType[] {
    const { first, rest, repairing } = this.#policy;
    // A host that has nothing else is the one to give the first type to.
    const holders =
      this.#hadFirst || first[0] === rest[0]
        ? []
        : hosts.filter((host) => firstTypeOf(host, first));
    const special = holders.find((host) => !firstTypeOf(host, rest)) ?? holders[0];
    return hosts.map((host) =>
      host === special ? first[0]! : (firstTypeOf(host, rest) ?? firstTypeOf(host, repairing)!),
    );
  }

  fallBack(): void {
    this.#hasFallenBack = true;
  }
}
