// The open file: its draft, and saving, copying and discarding it.
//
// A draft keeps the version of the file that it was begun from. The server
// refuses a save from any other version, which is how a change on disk is noticed.

import * as api from "./api.js";
import { askName, choose, tell } from "./dialog.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";

const DRAFT = "draft\n";
const NEW_FILE = "# A new rule\n\nrule attack(dice = 3 within 1..10) {\n  return count(dice of d6 >= 4)\n}\n";

export class Desk {
  editor = new Editor(() => this.#edited());
  // As last read or saved: name, text, builtin, readOnly, and version ("" if it is not on disk).
  #file;
  #draftVersion;
  #memory;
  #events;
  #opening;
  #saving = false;

  // The events are onOpen, onEdit, onSave, and onGone for a discarded draft that was never saved.
  constructor(memory, events) {
    this.#memory = memory;
    this.#events = events;
    byId("save").addEventListener("click", () => this.save());
    byId("discard").addEventListener("click", () => this.#discard());
    byId("new-file").addEventListener("click", () => this.#create("New file", "Create", "my_rules.odds", NEW_FILE));
    byId("copy").addEventListener("click", () => this.#copy());
    addEventListener("beforeunload", (event) => memory.wouldLose(DRAFT) && event.preventDefault());
  }

  get name() {
    return this.#file.name;
  }

  get drafts() {
    return this.#memory.keys(DRAFT).sort();
  }

  get unsaved() {
    return !this.#file.readOnly && (this.#file.version === "" || this.editor.text !== this.#file.text);
  }

  // source is what the server should run: a file's name, and its text if that is not on disk.
  get source() {
    return { file: this.name, draft: this.unsaved ? this.editor.text : undefined };
  }

  // open shows a file, or its draft. If there is neither, it begins a draft from the text given, if any.
  async open(name, textIfNew) {
    this.#opening = name;
    let draft = this.#memory.get(DRAFT + name);
    let file;
    try {
      file = await api.readFile(name);
    } catch (error) {
      if (!draft && (error.status !== 404 || textIfNew === undefined)) throw error;
      file = { name, text: "", version: "" };
      draft ??= { text: textIfNew, version: "" };
    }
    if (this.#opening !== name) return;
    this.#file = file;
    this.#draftVersion = !draft || draft.text === file.text ? file.version : draft.version;
    this.#memory.set("open", name);
    const isRules = file.builtin || /\.odds$/i.test(name);
    this.editor.show({ name, text: draft?.text ?? file.text, readOnly: Boolean(file.readOnly), isRules });
    this.#keepDraft();
    this.#events.onOpen();
  }

  // refresh takes up a change made by another program, unless there is a draft to lose.
  // If the file has gone, its text becomes a draft.
  async refresh() {
    const { name, version, builtin } = this.#file;
    if (builtin || this.unsaved) return;
    const gone = { ...this.#file, version: "" };
    const file = await api.readFile(name).catch((error) => error.status === 404 && gone);
    if (file && file.version !== version && this.name === name && !this.unsaved) this.#take(file);
  }

  async save() {
    if (!this.unsaved || this.#saving) return;
    this.#saving = true;
    try {
      await this.#saveOver(this.#draftVersion);
    } catch (error) {
      await tell(`${this.name} was not saved`, error.message);
    }
    this.#saving = false;
  }

  async #saveOver(version) {
    const file = this.#file;
    const text = this.editor.text;
    try {
      const saved = await api.saveFile({ name: file.name, text, version });
      Object.assign(file, { text, version: saved.version });
    } catch (error) {
      if (error.status !== 409 || file !== this.#file) throw error;
      return this.#settleConflict();
    }
    if (file === this.#file) this.#draftVersion = file.version;
    else this.#memory.set(DRAFT + file.name, undefined);
    this.#keepDraft();
    this.#events.onSave();
  }

  async #settleConflict() {
    const theirs = await this.#readIfThere();
    const choice = theirs
      ? await choose(`${this.name} has changed on disk`, "It was saved from somewhere else after you began editing.", {
          cancel: "Keep editing",
          mine: "Overwrite it with mine",
          theirs: "Load it instead",
        })
      : await choose(`${this.name} is no longer on disk`, "It was moved or deleted after you began editing.", {
          mine: "Save it again",
          cancel: "Keep editing",
        });
    if (choice === "mine") await this.#saveOver(theirs?.version ?? "");
    if (choice === "theirs") this.#take(theirs);
  }

  #readIfThere() {
    return api.readFile(this.name).catch((error) => {
      if (error.status !== 404) throw error;
    });
  }

  #take(file) {
    this.#file = file;
    this.#draftVersion = file.version;
    this.editor.replace(file.text);
    this.#edited();
  }

  async #discard() {
    const buttons = { cancel: "Keep editing", discard: "Discard" };
    if ((await choose("Discard your changes?", `What you have not saved of ${this.name} will be lost.`, buttons)) !== "discard") return;
    const onDisk = await api.readFile(this.name).catch(() => undefined);
    if (onDisk) {
      this.#take(onDisk);
    } else {
      this.#memory.set(DRAFT + this.name, undefined);
      await this.#events.onGone();
    }
    this.editor.focus();
  }

  // The name suggested differs from the original's, which it would otherwise hide from `use`.
  #copy() {
    return this.#create("Copy to your folder", "Copy", `my_${this.name.split("/").pop()}.odds`, this.editor.text);
  }

  async #create(title, action, suggestion, text) {
    let complaint = "";
    for (let name; (name = await askName(title, complaint, action, suggestion)); suggestion = name) {
      if (!/\.odds$/i.test(name)) name += ".odds";
      const taken = `There is already a file named ${name}. Choose another name.`;
      if (this.drafts.includes(name)) {
        complaint = taken;
        continue;
      }
      try {
        await api.saveFile({ name, text, version: "" });
        await this.open(name);
        this.#events.onSave();
        return this.editor.focus();
      } catch (error) {
        complaint = error.status === 409 ? taken : error.message;
      }
    }
  }

  #edited() {
    this.#keepDraft();
    this.#events.onEdit();
  }

  #keepDraft() {
    const { builtin, readOnly } = this.#file;
    const unsaved = this.unsaved;
    this.#memory.set(DRAFT + this.name, unsaved ? { text: this.editor.text, version: this.#draftVersion } : undefined);

    const hadFocus = document.activeElement === byId("save");
    document.title = `${unsaved ? "• " : ""}${this.name} – tableodds`;
    byId("file-name").textContent = this.name;
    const state = readOnly ? "Read only" : unsaved ? "Not saved" : "Saved";
    if (byId("file-state").textContent !== state) byId("file-state").textContent = state;
    byId("save").hidden = byId("discard").hidden = !unsaved;
    byId("copy").hidden = !builtin;
    if (hadFocus && !unsaved) this.editor.focus();
  }
}
