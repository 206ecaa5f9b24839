import { effect, useSignal } from "@preact/signals";
import type { Finding } from "@topo/inventory";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "topo-internal";
import { download } from "../parts/download";
import { JobStatus, Notice } from "../parts/status";
import { replaceTable } from "../state/opening";
import { checked, table, tableCheck } from "../state/table";
import type { Editor } from "./editor";
import { ReadSettings } from "./read-settings";

const NONE: readonly Finding[] = [];

const isError = ({ severity }: Finding) => severity === "error";

export function TablePane() {
  const tall = useSignal(false);
  const holder = useRef<HTMLDivElement>(null);
  const editor = useEditor(holder);
  const { findings = NONE, format } = checked.value ?? {};
  const visited = useRef(0);
  const sizedFor = useRef<unknown>(undefined);

  const { title, label, text, isEdited } = table.value;

  // At once, so that no keystroke can go to the new table with the old one's text.
  useEffect(() => effect(() => editor.value?.show(table.value.text.peek())), []);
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
        <h2>{label}</h2>
        <div role="status">{checked.value && <Tally findings={findings} />}</div>
        {findings.length === 0 && <small class="table-hint">Edit, paste or drop a table.</small>}
        {findings.length > 0 && (
          <button type="button" onClick={nextFinding}>
            Next finding
          </button>
        )}
        <ReadSettings key={table.value} format={format} />
        {isEdited.value && (
          <button type="button" onClick={() => download(title, text.value)}>
            Save
          </button>
        )}
        <button type="button" class="wide-only" onClick={toggle}>
          {tall.value ? "Shrink" : "Enlarge"}
        </button>
      </div>
      <JobStatus job={tableCheck} label="Checking the table" />
      <div class="editor" ref={holder} />
    </section>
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
      editor.value = new Editor(holder.current!, {
        onEdit: (text) => table.value.edit(text),
        onReplace: replaceTable,
      });
    });
  }, []);
  return editor;
}
