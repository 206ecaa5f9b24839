import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Finding } from "@topo/inventory";
import { withControls } from "../text";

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
    note.append(label, withControls(` ${message} ${fix}`));
    return note;
  }
}

/** A note, and a position in the line that it is about. One about the whole table has none. */
interface Anchored {
  readonly note: Note;
  readonly at: number | undefined;
}

function anchor(finding: Finding, doc: Text): Anchored {
  const { line } = finding;
  return { note: new Note(finding), at: line ? doc.line(Math.min(line, doc.lines)).to : undefined };
}

/**
 * A note stands below its line, but is attached to the start of the next one. CodeMirror does not
 * see a line break that follows a block widget, and would delete it at the next keystroke.
 */
function place({ note, at }: Anchored, doc: Text) {
  const next = at === undefined ? 0 : doc.lineAt(at).to + 1;
  const side = next > doc.length ? 1 : -1;
  return Decoration.widget({ widget: note, block: true, side }).range(Math.min(next, doc.length));
}

const anchored = StateField.define<readonly Anchored[]>({
  create: () => [],
  update(current, { effects, changes, docChanged, newDoc }) {
    const findings = effects.find((effect) => effect.is(setFindings))?.value as Finding[];
    if (findings) return findings.map((finding) => anchor(finding, newDoc));
    if (!docChanged) return current;
    return current.map(({ note, at }) => ({ note, at: at && changes.mapPos(at) }));
  },
});

const notes = EditorView.decorations.compute([anchored], (state) => {
  const placed = state.field(anchored).map((note) => place(note, state.doc));
  return Decoration.set(placed, true);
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

export const findingNotes = [anchored, notes, look];
