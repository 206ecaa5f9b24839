import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Finding } from "@topo/inventory";
import { findingNotes, setFindings } from "./finding-notes";

const TYPING_PAUSE_MS = 150;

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

/** The table's text. Only the lines in view are in the page, so its length hardly matters. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions;
  #pause: number | undefined;

  constructor(element: HTMLElement, onEdit: (text: string) => void) {
    // In a shadow root CodeMirror needs no inline <style>, which the page's policy forbids.
    this.#view = new EditorView({ parent: element.attachShadow({ mode: "open" }) });
    this.#extensions = [
      look,
      lineNumbers(),
      highlightActiveLine(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder("Paste a table here, such as: dn1 /east/rack1"),
      findingNotes,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Table text", tabindex: "0" }),
      // Dropped files are the page's to open; the editor would insert them.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        clearTimeout(this.#pause);
        this.#pause = setTimeout(() => onEdit(state.doc.toString()), TYPING_PAUSE_MS);
      }),
    ];
  }

  open(text: string): void {
    clearTimeout(this.#pause);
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
