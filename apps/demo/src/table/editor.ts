import { defaultKeymap, history, historyKeymap, invertedEffects } from "@codemirror/commands";
import { EditorState, StateEffect } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import type { Finding } from "@topo/inventory";
import type { Edit, EditorPlace } from "../state/opening";
import { findingNotes, setFindings } from "./finding-notes";

const look = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 16px" },
  ".cm-activeLine": { background: "transparent" },
  "&.cm-focused .cm-activeLine": { background: "var(--site)" },
  ".cm-placeholder": { color: "var(--muted)" },
});

/** Comes with an undo or a redo. Two tables may have one text, so the text cannot tell which it is. */
const returnTo = StateEffect.define<EditorPlace>();

/** Changes made in quick succession are undone as one, and the earliest comes last. */
function placeOf({ transactions }: ViewUpdate): EditorPlace | undefined {
  return transactions.flatMap(({ effects }) => effects).findLast((one) => one.is(returnTo))?.value;
}

function leavesNothing({ changes, startState: { doc } }: ViewUpdate): boolean {
  let kept = 0;
  changes.iterGaps((_from, _to, length) => {
    kept += length;
  });
  // A selection made with the mouse tends to miss the last line break.
  return doc.length > 1 && kept <= (doc.line(doc.lines).length === 0 ? 1 : 0);
}

/** The table's text. Only the lines in view are in the page, so its length hardly matters. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions;
  #text: string | undefined;
  #owner: unknown;
  #isReporting = false;

  constructor(element: HTMLElement, onChange: (edit: Edit) => void, place: () => EditorPlace) {
    // In a shadow root CodeMirror needs no inline <style>, which the page's policy forbids.
    this.#view = new EditorView({ parent: element.attachShadow({ mode: "open" }) });
    this.#extensions = [
      look,
      lineNumbers(),
      highlightActiveLine(),
      // A byte-order mark shows as a dot, which can be deleted.
      highlightSpecialChars(),
      history(),
      invertedEffects.of(({ docChanged }) => (docChanged ? [returnTo.of(place())] : [])),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder("Paste a table here, such as: dn1 /east/rack1"),
      findingNotes,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Table text", tabindex: "0" }),
      // Dropped files are the page's to open; the editor would insert them.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const text = update.state.doc.toString();
        const returnsTo = placeOf(update);
        if (text === this.#text && !returnsTo) return;
        this.#text = text;
        this.#isReporting = true;
        onChange({ text, replacesAll: leavesNothing(update), returnsTo });
        this.#isReporting = false;
      }),
    ];
  }

  /** Text that came from the editor itself is left alone, with its cursor and undo history. */
  show(text: string, owner: unknown): void {
    const [shown, isSameTable] = [this.#text, owner === this.#owner];
    [this.#text, this.#owner] = [text, owner];
    if (text === shown && (isSameTable || this.#isReporting)) return;
    const view = this.#view;
    if (isSameTable && shown !== undefined && text.startsWith(shown)) {
      const changes = { from: shown.length, insert: text.slice(shown.length) };
      view.dispatch({ changes, effects: EditorView.scrollIntoView(text.length) });
      return;
    }
    view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    view.dispatch({ effects: EditorView.scrollIntoView(0, { y: "start", yMargin: 80 }) });
  }

  showFindings(findings: readonly Finding[]): void {
    this.#view.dispatch({ effects: setFindings.of(findings) });
  }

  goToLine(line: number): void {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).from;
    const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin: 40 });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }
}
