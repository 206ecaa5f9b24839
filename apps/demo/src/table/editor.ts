import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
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

/** What the editor tells the page, with the whole text after the change. */
export interface EditListener {
  onEdit(text: string): void;
  /** Nothing of the earlier text is left, as after a paste over all of it. */
  onReplace(text: string): void;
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

  constructor(element: HTMLElement, listener: EditListener) {
    // In a shadow root CodeMirror needs no inline <style>, which the page's policy forbids.
    this.#view = new EditorView({ parent: element.attachShadow({ mode: "open" }) });
    this.#extensions = [
      look,
      lineNumbers(),
      highlightActiveLine(),
      // A byte-order mark shows as a dot, which can be deleted.
      highlightSpecialChars(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder("Paste a table here, such as: dn1 /east/rack1"),
      findingNotes,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Table text", tabindex: "0" }),
      // Dropped files are the page's to open; the editor would insert them.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.#text = update.state.doc.toString();
        if (leavesNothing(update)) listener.onReplace(this.#text);
        else listener.onEdit(this.#text);
      }),
    ];
  }

  /** Text that came from the editor itself is left alone, with its cursor and undo history. */
  show(text: string): void {
    if (text === this.#text) return;
    this.#text = text;
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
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
