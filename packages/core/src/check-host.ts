import { TopoError } from "./error";
import { type HostInit, STORAGE_TYPES, type StorageType } from "./types";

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
