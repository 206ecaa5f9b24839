import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Finding } from "@topo/inventory";

export const setFindings = StateEffect.define<readonly Finding[]>();

class Note extends WidgetType {
  constructor(readonly finding: Finding) {
    super();
  }

  toDOM(): HTMLElement {
    const { severity, code, message, fix } = this.finding;
    const note = Object.assign(document.createElement("div"), { className: `note ${severity}` });
    const label = document.createElement("strong");
    label.textContent = `${severity === "error" ? "✕ Error" : "▲ Warning"} ${code}`;
    note.append(label, ` ${message} ${fix}`);
    return note;
  }
}

/** A finding stands below its line, and one about the whole table above the first. */
function place(finding: Finding, doc: Text) {
  const { line } = finding;
  const note = Decoration.widget({ widget: new Note(finding), block: true, side: line ? 1 : -1 });
  return note.range(line ? doc.line(Math.min(line, doc.lines)).to : 0);
}

const notes = StateField.define({
  create: () => Decoration.none,
  update(current, { effects, changes, newDoc }) {
    const findings = effects.find((effect) => effect.is(setFindings))?.value as Finding[];
    if (!findings) return current.map(changes);
    const placed = findings.map((finding) => place(finding, newDoc));
    return Decoration.set(placed, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const look = EditorView.theme({
  ".note": {
    padding: "2px 10px",
    borderLeft: "3px solid var(--tone)",
    font: "12.5px/1.5 var(--sans)",
    whiteSpace: "normal",
  },
  ".note strong": { color: "var(--tone)", marginRight: "4px" },
  ".note.error": { "--tone": "var(--danger)", background: "var(--danger-tint)" },
  ".note.warning": { "--tone": "var(--warning)", background: "var(--warning-tint)" },
});

export const findingNotes = [notes, look];
