import { batch, effect, signal, untracked } from "@preact/signals";
import type { Example } from "../examples";
import { Job } from "../work/job";
import { auditing, listingFile, listingHasNodeGroups, racksFromTable } from "./listing";
import { failedPaths, step } from "./picks";
import { openTable } from "./table";

const chosen = signal<{ file: File } | undefined>(undefined);

export const opening = new Job("openFile", () => chosen.value);

/** Opens a table or a listing, whichever the file is. */
export function openFile(file: File): void {
  chosen.value = { file };
}

export function openExample(example: Example): void {
  batch(() => {
    chosen.value = undefined;
    showListing(undefined);
    openTable(example.title, example.text(), example);
  });
}

export function showListing(file: File | undefined): void {
  batch(() => {
    listingFile.value = file;
    racksFromTable.value = false;
    listingHasNodeGroups.value = false;
    failedPaths.value = [];
    if (file) step.value = "fail";
  });
}

function showTable(title: string, text: string): void {
  const listingWantsIt = racksFromTable.value || auditing.state.value.error?.code === "no-racks";
  if (listingWantsIt) racksFromTable.value = true;
  else showListing(undefined);
  openTable(title, text);
}

effect(() => {
  const { input, result } = opening.state.value;
  if (!input || !result) return;
  const { tableText } = result;
  untracked(() =>
    tableText === undefined ? showListing(input.file) : showTable(input.file.name, tableText),
  );
});
