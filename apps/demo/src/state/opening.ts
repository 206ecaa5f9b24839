// What becomes of the open table and listing when the user opens or pastes something else.
import { batch, effect, signal, untracked } from "@preact/signals";
import { optionsOfSystem } from "@topo/audit";
import type { Example } from "../examples";
import type { Content } from "../work/encoding";
import type { Kinship, OpenedFile } from "../work/file-jobs";
import { isStatusFormat } from "../work/formats";
import { Job } from "../work/job";
import { carryChoicesOver, forgetChoices, knownCluster } from "./carry-over";
import {
  brokerList,
  type Listing,
  listing,
  logDirsFile,
  racksFromTable,
  ratesFile,
  statusFile,
} from "./listing";
import { forgetPicks, type StepName, step } from "./picks";
import { ownTables, putInEditor } from "./shelf";
import { handOver, noteAwaiting, noteOpened, noteServed, sideFiles } from "./side-files";
import { checked, Table, table } from "./table";

const chosen = signal<readonly File[] | undefined>(undefined);

export const opening = new Job(
  "openFiles",
  () => chosen.value && { files: chosen.value, known: knownCluster.peek() },
);

/** Where the user was when an example took them to Plan. */
let stepBeforeExample: StepName = "distance";

/** Opens each file as what it is: a table, a listing, or a report that goes with a listing. */
export function openFiles(files: readonly File[]): void {
  chosen.value = files;
}

export function openExample(example: Example, exampleTable = Table.of(example)): void {
  batch(() => {
    chosen.value = undefined;
    closeListing();
    putInEditor(exampleTable);
    if (!example.kafka) return;
    const { topics, logDirs } = example.kafka;
    const files = [new File([topics], "topics.txt")];
    stepBeforeExample = step.value;
    openListing({ files, options: optionsOfSystem("kafka"), example }, "unknown");
    logDirsFile.value = new File([logDirs], "log-dirs.txt");
    racksFromTable.value = true;
    step.value = "plan";
  });
}

/** With a listing open, a table of the user's is a preview of new racks for it. */
export function openTable(next: Table): void {
  batch(() => {
    if (!listing.value) forgetPicks();
    switchTo(next);
  });
}

/** What the editor's history keeps with each change, so that undo returns to it. */
export interface EditorPlace {
  readonly table: Table;
  readonly racksFromTable: boolean;
}

export const editorPlace = (): EditorPlace => ({
  table: table.peek(),
  racksFromTable: racksFromTable.peek(),
});

export interface Edit {
  readonly text: string;
  /** It leaves nothing of the earlier text, as a paste over all of it. */
  readonly replacesAll: boolean;
  /** For an undo or a redo. */
  readonly returnsTo?: EditorPlace;
}

/** The table whose text was last replaced. Pasting that text back returns to it. */
let replaced: Table | undefined;

/** Text that replaces all of the editor's is another table, and undoing that is the first again. */
export function editTable({ text, replacesAll, returnsTo }: Edit): void {
  const current = table.value;
  const next = returnsTo?.table ?? tableFor(text, replacesAll);
  batch(() => {
    if (next.text.value !== text) next.edit(text);
    if (next === current) return;
    replaced = current;
    switchTo(next);
    if (returnsTo) racksFromTable.value = returnsTo.racksFromTable;
  });
}

function tableFor(text: string, replacesAll: boolean): Table {
  const current = table.value;
  const wasCut = current.text.value === "" && replaced?.text.value === text;
  if (!replacesAll) return wasCut ? replaced! : current;
  const known = ownTables.value.findLast((own) => own !== current && own.text.value === text);
  return known ?? new Table({ title: "Pasted table", text, isEdited: true });
}

function switchTo(next: Table): void {
  if (next.example?.kafka) {
    openExample(next.example, next);
    return;
  }
  if (listing.value?.example) closeListing();
  putInEditor(next);
  noteOpened(next);
  racksFromTable.value = true;
}

/** Whether the table in the editor can be meant for a listing that is opened after it. */
function tableSuits(): boolean {
  if (table.value.example) return false;
  if (!checked.value) return true;
  return checked.value.treeText !== undefined && !isStatusFormat(checked.value.format);
}

function openListing(next: Listing, kinship: Kinship): void {
  // A table that the user has taken out of use stays so.
  const usesTable = racksFromTable.value && tableSuits();
  noteServed();
  // Each system takes options of its own.
  if (!listing.value) forgetChoices();
  else carryChoicesOver(listing.value.options.join() === next.options.join() ? kinship : "other");
  listing.value = next;
  racksFromTable.value = usesTable;
  handOver(next, kinship);
  if (step.value !== "plan") step.value = "fail";
}

export function closeListing(): void {
  batch(() => {
    if (listing.value?.example && step.value === "plan") step.value = stepBeforeExample;
    noteServed();
    forgetChoices();
    listing.value = undefined;
    statusFile.value = undefined;
    logDirsFile.value = undefined;
    ratesFile.value = undefined;
    if (brokerList.value !== table.value) brokerList.value = undefined;
  });
}

/** Closes one of the listings that were opened together. */
export function closeListingFile(file: File): void {
  const files = listing.value!.files.filter((other) => other !== file);
  if (files.length === 0) closeListing();
  else listing.value = { ...listing.value!, files };
}

function show({ opened, kinship }: { opened: readonly OpenedFile[]; kinship: Kinship }): void {
  if (listing.value?.example) closeListing();
  const listings = opened.filter((one) => one.kind === "listing");
  if (listings[0]) {
    openListing({ files: listings.map(({ file }) => file), options: listings[0].options }, kinship);
  }
  const before = sideFiles.value;
  for (const { kind, file } of opened) {
    if (kind === "status") statusFile.value = file;
    if (kind === "log-dirs") logDirsFile.value = file;
    if (kind === "rates") ratesFile.value = file;
  }
  // With no listing to go with, a report is drawn as a table. The last one stays in the editor.
  const kinds = listing.value ? ["brokers", "table"] : ["status", "brokers", "table"];
  for (const one of kinds.flatMap((wanted) => opened.filter(({ kind }) => kind === wanted))) {
    if ("content" in one) openTable(tableOf(one.file.name, one.content));
    if (one.kind === "brokers") brokerList.value = table.value;
  }
  if (listings.length === 0 && kinship === "other") noteAwaiting(before);
}

function tableOf(title: string, content: Content): Table {
  const same = ownTables.value.find(
    (own) =>
      own.title === title && own.fileText === content.text && own.isLegacy === content.isLegacy,
  );
  return same ?? new Table({ ...content, title, isFile: true });
}

effect(() => {
  const { result } = opening.state.value;
  if (result) untracked(() => batch(() => show(result)));
});

// An error about a file that could not be opened ends when the user moves on.
effect(() => {
  table.value.text.value;
  listing.value;
  if (opening.state.peek().error && !opening.busy.peek()) chosen.value = undefined;
});

effect(() => {
  const isBrokerList = checked.value?.format === "kafka" && !table.value.example;
  if (isBrokerList && racksFromTable.value) brokerList.value = table.value;
});
