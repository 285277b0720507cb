// The text editor, and the list of errors and warnings under it.

import * as cm from "../lib/codemirror.js";
import { byId, el } from "./dom.js";
import { oddsLanguage } from "./highlight.js";

const severity = (problem) => (problem.warning ? "warning" : "error");

export class Editor {
  #view = new cm.EditorView({ parent: byId("editor") });
  #name;
  #onEdit;
  #listed;

  constructor(onEdit) {
    this.#onEdit = onEdit;
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  focus() {
    this.#view.focus();
  }

  // show starts afresh, so that undo cannot reach back into another file.
  show({ name, text, readOnly, isRules }) {
    // A workbook is shown as a notice, whose lines are not the ones that its problems mean.
    this.#name = readOnly && !isRules ? undefined : name;
    const extensions = [
      cm.lintGutter(),
      cm.lineNumbers(),
      cm.history(),
      cm.drawSelection(),
      cm.highlightActiveLine(),
      cm.highlightSpecialChars(),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.EditorView.lineWrapping,
      // Tab is left alone, so that it always moves on to the next control.
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, ...cm.lintKeymap]),
      isRules ? oddsLanguage : [],
      cm.EditorState.readOnly.of(readOnly),
      cm.EditorView.contentAttributes.of({ "aria-label": `Text of ${name}` }),
      cm.EditorView.updateListener.of((update) => update.docChanged && this.#onEdit()),
    ];
    this.#view.setState(cm.EditorState.create({ doc: text, extensions }));
    this.#view.scrollDOM.scrollTop = 0;
    this.mark([]);
  }

  // replace changes the text as an edit would, so that undo brings the old text back.
  replace(text) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  // reveal scrolls to where a rule or table is declared.
  reveal(name) {
    const at = this.text.search(new RegExp(String.raw`^\s*(?:rule|table)\s+${name}(?![\p{L}\p{N}_])`, "mu"));
    if (at >= 0) this.#view.dispatch({ effects: cm.EditorView.scrollIntoView(at, { y: "start", yMargin: 60 }) });
  }

  mark(problems) {
    const diagnostics = problems
      .filter((problem) => this.#isHere(problem))
      .map((problem) => ({ ...this.#range(problem), severity: severity(problem), message: problem.message }));
    this.#view.dispatch(cm.setDiagnostics(this.#view.state, diagnostics));

    // A screen reader speaks the list whenever it is rebuilt.
    const listed = JSON.stringify(problems);
    if (listed !== this.#listed) byId("problems").replaceChildren(...problems.map((problem) => this.#entry(problem)));
    this.#listed = listed;
  }

  #isHere(problem) {
    return problem.file === this.#name && problem.line > 0;
  }

  #entry(problem) {
    const here = this.#isHere(problem);
    const place = here ? `Line ${problem.line}` : problem.file + (problem.line ? `, line ${problem.line}` : "");
    const onclick = () => {
      if (here) this.#view.dispatch({ selection: { anchor: this.#range(problem).from }, scrollIntoView: true });
      this.focus();
    };
    const label = el("b", {}, `${place}${problem.warning ? " (warning)" : ""}: `);
    return el("li", {}, el("button", { type: "button", class: severity(problem), onclick }, label, problem.message));
  }

  // #range covers the word or label at a problem's place. Its column counts characters, not UTF-16 units.
  #range({ line: number, column }) {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(number, doc.lines));
    const before = [...line.text].slice(0, Math.max(0, column - 1)).join("");
    const [word] = line.text.slice(before.length).match(/^(?:[\p{L}\p{N}_]+|"[^"]*"|.?)/u);
    const from = line.from + before.length;
    return { from, to: from + word.length };
  }
}
