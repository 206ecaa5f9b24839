import { useSignal } from "@preact/signals";
import type { Finding } from "@topo/inventory";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "topo-internal";
import { JobStatus, Notice } from "../parts/status";
import { opened, tableCheck, tableText } from "../state/table";
import type { Editor } from "./editor";
import { ReadSettings } from "./read-settings";

const NONE: readonly Finding[] = [];

const isError = ({ severity }: Finding) => severity === "error";

export function TablePane() {
  const tall = useSignal(false);
  const holder = useRef<HTMLDivElement>(null);
  const editor = useEditor(holder);
  const { findings = NONE, format } = tableCheck.state.value.result ?? {};
  const visited = useRef(0);
  const sizedFor = useRef<unknown>(undefined);

  useEffect(() => editor?.open(opened.value.text), [editor, opened.value]);
  useEffect(() => editor?.showFindings(findings), [editor, findings]);

  // Only on opening: a pane that moved with each typed mistake would be hard to type in.
  useEffect(() => {
    if (sizedFor.current === opened.value || tableCheck.busy.peek()) return;
    sizedFor.current = opened.value;
    tall.value = findings.some(isError);
    visited.current = 0;
  }, [findings]);

  function nextFinding() {
    const lines = findings.map(({ line = 1 }) => line).sort((a, b) => a - b);
    visited.current = lines.find((line) => line > visited.current) ?? lines[0]!;
    editor?.goToLine(visited.current);
  }

  const toggle = () => {
    tall.value = !tall.value;
  };

  return (
    <section class={`table-pane ${tall.value ? "tall" : ""}`} aria-label="Table">
      <div class="table-bar">
        <h2>{opened.value.title}</h2>

        <div role="status">{tableCheck.state.value.result && <Tally findings={findings} />}</div>
        {findings.length === 0 && <small class="wide-only">Edit, paste or drop a table.</small>}
        {findings.length > 0 && (
          <button type="button" onClick={nextFinding}>
            Next finding
          </button>
        )}
        <ReadSettings key={opened.value} format={format} />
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
function useEditor(holder: { current: HTMLElement | null }): Editor | undefined {
  const editor = useSignal<Editor | undefined>(undefined);
  useEffect(() => {
    import("./editor").then(({ Editor }) => {
      editor.value = new Editor(holder.current!, (text) => {
        tableText.value = text;
      });
    });
  }, []);
  return editor.value;
}
