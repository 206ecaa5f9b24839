import { computed, effect, signal } from "@preact/signals";
import type { AuditRequest } from "../work/file-jobs";
import { Job } from "../work/job";
import { opened, readOptions, tableText } from "./table";

export const listingFile = signal<File | undefined>(undefined);
export const racksFromTable = signal(false);
export const listingHasNodeGroups = signal(false);

export const auditRequest = computed((): AuditRequest | undefined => {
  const file = listingFile.value;
  if (!file) return undefined;
  if (!racksFromTable.value) return { file, nodeGroups: listingHasNodeGroups.value };
  const { title } = opened.value;
  return { file, table: { title, text: tableText.value, options: readOptions.value } };
});

export const auditing = new Job("audit", () => auditRequest.value);

/** Never that of an earlier file. */
export const audited = computed(() => {
  const { input, result } = auditing.state.value;
  return input?.file === listingFile.value ? result : undefined;
});

// A listing that names no racks can only be meant for the table that the user has opened.
effect(() => {
  const needsRacks = auditing.state.value.error?.code === "no-racks";
  if (needsRacks && !opened.peek().example) racksFromTable.value = true;
});
