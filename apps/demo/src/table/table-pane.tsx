import { effect, useSignal } from "@preact/signals";
import type { Finding } from "@topo/inventory";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "topo-internal";
import { download } from "../parts/download";
import { JobStatus, Notice } from "../parts/status";
import { listing, racksFromTable } from "../state/listing";
import { editorPlace, editTable } from "../state/opening";
import { tableLabel } from "../state/shelf";
import { checked, type Table, table, tableCheck } from "../state/table";
import { encode, foreignSign } from "../work/encoding";
import type { Editor } from "./editor";
import { ReadSettings } from "./read-settings";

const NONE: readonly Finding[] = [];

const isError = ({ severity }: Finding) => severity === "error";

const EXTENSIONS: Record<string, string> = {
  csv: "csv",
  netbox: "csv",
  json: "json",
  jmx: "json",
  kubernetes: "json",
  cloudera: "xml",
};

function save({ title, isFile, saved }: Table, format = "table"): void {
  const stem = title.toLowerCase().replace(/\W+/g, "-");
  download(isFile ? title : `${stem}.${EXTENSIONS[format] ?? "txt"}`, encode(saved));
}

export function TablePane() {
  const tall = useSignal(false);
  const holder = useRef<HTMLDivElement>(null);
  const editor = useEditor(holder);
  const { findings = NONE, format } = checked.value ?? {};
  const visited = useRef(0);
  const sizedFor = useRef<unknown>(undefined);

  const label = tableLabel(table.value);
  const { isEdited, isFile, example, isLegacy } = table.value;
  const canSave = !isLegacy || !foreignSign({ text: table.value.text.value, isLegacy });

  // At once, so that no keystroke can go to the new table with the old one's text.
  useEffect(() => effect(() => editor.value?.show(table.value.text.value, table.value)), []);
  useEffect(() => editor.value?.showFindings(findings), [editor.value, findings]);

  // Only on opening: a pane that moved with each typed mistake would be hard to type in.
  useEffect(() => {
    if (sizedFor.current === table.value || !checked.value) return;
    sizedFor.current = table.value;
    if (!isEdited.value) tall.value = findings.some(isError);
    visited.current = 0;
  }, [findings]);

  function nextFinding() {
    const lines = findings.map(({ line = 1 }) => line).sort((a, b) => a - b);
    visited.current = lines.find((line) => line > visited.current) ?? lines[0]!;
    editor.value?.goToLine(visited.current);
  }

  const toggle = () => {
    tall.value = !tall.value;
  };

  return (
    <section class={`table-pane ${tall.value ? "tall" : ""}`} aria-label="Table">
      <div class="table-bar">
        <h2 title={label}>{label}</h2>
        <div role="status">{checked.value && <Tally findings={findings} />}</div>
        {findings.length === 0 && !listing.value && (
          <small class="table-hint">Edit, paste or drop a table.</small>
        )}
        {findings.length > 0 && (
          <button type="button" onClick={nextFinding}>
            Next finding
          </button>
        )}
        <ReadSettings key={table.value} format={format} />
        {(isEdited.value || !(isFile || example)) && (
          <button type="button" disabled={!canSave} onClick={() => save(table.value, format)}>
            Save
          </button>
        )}
        <button type="button" class="wide-only" onClick={toggle}>
          {tall.value ? "Shrink" : "Enlarge"}
        </button>
      </div>
      {listing.value && !racksFromTable.value && <Unused />}
      <JobStatus job={tableCheck} label="Checking the table" />
      <div class="editor" ref={holder} />
    </section>
  );
}

function Unused() {
  const use = () => {
    racksFromTable.value = true;
  };
  return (
    <p class="table-unused">
      The map and the answers do not use this table.
      <button type="button" onClick={use}>
        Take racks from the table
      </button>
    </p>
  );
}

function Tally({ findings }: { findings: readonly Finding[] }) {
  const errors = findings.filter(isError).length;
  const warnings = counted(findings.length - errors, "warning");
  if (errors > 0) return <Notice tone="bad">{`${counted(errors, "error")}, ${warnings}`}</Notice>;
  if (findings.length > 0) return <Notice tone="warning">{warnings}</Notice>;
  return <Notice tone="good">No findings</Notice>;
}

/** The editor is most of the page's code, so the first picture does not wait for it. */
function useEditor(holder: { current: HTMLElement | null }) {
  const editor = useSignal<Editor | undefined>(undefined);
  useEffect(() => {
    import("./editor").then(({ Editor }) => {
      editor.value = new Editor(holder.current!, editTable, editorPlace);
    });
  }, []);
  return editor;
}
