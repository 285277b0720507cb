// Joins the parts: an edit is checked, the check gives the controls, and the controls make a question.

import { AnswerPanel } from "./answer.js";
import * as api from "./api.js";
import { Choices } from "./choices.js";
import { Desk } from "./desk.js";
import { tell } from "./dialog.js";
import { afterPause, byId, refill } from "./dom.js";
import { Library } from "./library.js";
import { Memory } from "./memory.js";
import { Options } from "./options.js";
import { Runner } from "./runner.js";
import { Tabs } from "./tabs.js";

const EXAMPLE = "example.odds";
const TYPING_PAUSE_MS = 50;
// The trials that a trace looks through for one that fits.
const TRACE_SEARCH = 1_000_000;

export class Workbench {
  #panel = new AnswerPanel();
  #library = new Library((name) => this.#open(name));
  #memory;
  #desk;
  #choices;
  #tabs;
  #runner;
  #checking;
  // The source as last checked, and the server's outline of it. Undefined while a check is due.
  #checked;
  #view;
  #stamp;
  #battle;

  constructor(listing) {
    this.#memory = new Memory(listing.folder);
    this.#stamp = listing.stamp;
    this.#battle = listing.battle;
    this.#library.setListing(listing);
    this.#choices = new Choices(this.#memory, () => this.#choicesChanged());
    this.#tabs = new Tabs(this.#memory.get("view"), () => this.#viewChanged());
    this.#runner = new Runner({
      onStart: () => this.#panel.working(),
      onAnswer: (answer, question, isLast) => this.#answered(answer, question, isLast),
      onFailure: (error, stillGood) => this.#failed(error, stillGood),
    });
    const checkSoon = afterPause(TYPING_PAUSE_MS, () => this.#check());
    this.#desk = new Desk(this.#memory, {
      onOpen: () => this.#opened(),
      onEdit: () => {
        this.#sourceChanged();
        checkSoon();
      },
      onSave: () => {
        this.#showFileState();
        this.#relist();
      },
      onGone: () => this.#openAnother(),
    });
    this.#listen();
  }

  // start opens what was open last time, or else a working example.
  async start() {
    const last = this.#memory.get("open");
    await (last ? this.#desk.open(last).catch(() => this.#openExample()) : this.#openExample());
  }

  #listen() {
    byId("trials").addEventListener("change", () => this.#ask());
    byId("exact").addEventListener("change", () => this.#ask());
    byId("rule").addEventListener("change", (event) => this.#desk.editor.reveal(event.target.value));
    byId("skip-editor").addEventListener("click", () => this.#desk.editor.focus());
    byId("skip-odds").addEventListener("click", () => byId(`tab-${this.#tabs.current.name}`).focus());
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      this.#desk.save();
    });
    // The designer may be back from a spreadsheet or another editor.
    addEventListener("focus", () => this.#checked && this.#lookAtDisk());
  }

  async #openExample() {
    await this.#desk.open(EXAMPLE, await (await fetch(EXAMPLE)).text());
  }

  async #openAnother() {
    const [first] = (await this.#relist())?.files ?? [];
    await (first ? this.#open(first) : this.#openExample());
  }

  async #open(name) {
    await this.#desk.open(name).catch((error) => tell(`${name} cannot be opened`, error.message));
  }

  async #relist() {
    const listing = await api.listFiles().catch(() => undefined);
    if (listing) this.#library.setListing(listing);
    return listing;
  }

  async #lookAtDisk() {
    const before = this.#stamp;
    this.#stamp = (await this.#relist())?.stamp;
    if (this.#stamp === before) return;
    await this.#desk.refresh();
    this.#check();
  }

  #opened() {
    this.#sourceChanged();
    this.#choices.open(this.#desk.name);
    this.#panel.clear();
    this.#check();
  }

  #sourceChanged() {
    this.#checked = undefined;
    this.#checking?.abort();
    this.#runner.stop();
    this.#panel.working();
    this.#showFileState();
  }

  #showFileState() {
    this.#library.setCurrent(this.#desk.name, this.#desk.drafts);
    this.#panel.setUnsaved(this.#desk.unsaved);
  }

  async #check() {
    this.#checking?.abort();
    const { signal } = (this.#checking = new AbortController());
    const source = this.#desk.source;
    try {
      const outline = await api.check(source, signal);
      signal.throwIfAborted();
      this.#checked = { source, outline };
      this.#desk.editor.mark(outline.problems);
      // The controls stay as they were through a slip in typing.
      if (outline.sound) this.#choices.setRules(outline.rules);
      this.#drawView();
      this.#ask();
    } catch (error) {
      if (!signal.aborted) this.#panel.failed(error.message);
    }
  }

  #choicesChanged() {
    this.#drawView();
    this.#ask();
  }

  #viewChanged() {
    this.#memory.set("view", this.#tabs.current.name);
    this.#panel.clear();
    this.#choicesChanged();
  }

  #drawView() {
    if (!this.#checked) return;
    const view = this.#tabs.current;
    const { rule } = this.#choices;
    const key = view.needsNoRule ? `options\n${view.name}` : `options\n${view.name}\n${this.#desk.name}\n${rule?.name}`;
    const options = new Options(this.#memory.get(key) ?? {}, (redraw) => {
      this.#memory.set(key, options.state);
      if (redraw) this.#drawView();
      this.#ask();
    });
    const file = { name: this.#desk.name, joinsLeague: this.#checked.outline.joinsLeague };
    this.#view =
      rule || view.needsNoRule
        ? view.build(options, { rule, variants: this.#choices.question.variants, file, battle: this.#battle })
        : { missing: "There is nothing to run yet. A rule can be run when all its arguments have defaults." };
    refill(byId("view-options"), this.#view.controls ?? []);
  }

  #ask() {
    const view = this.#tabs.current;
    const exact = byId("exact").checked && !view.oneTrial;
    byId("exact-label").hidden = byId("chart-label").hidden = Boolean(view.oneTrial);
    byId("trials-label").hidden = Boolean(view.oneTrial) || exact;
    byId("choices").inert = Boolean(view.needsNoRule);
    if (!this.#checked) return;

    const { source, outline } = this.#checked;
    if (!outline.sound || this.#view.missing) {
      this.#runner.stop();
      return outline.sound ? this.#panel.clear(this.#view.missing) : this.#panel.paused();
    }
    const trials = view.oneTrial ? TRACE_SEARCH : Number(byId("trials").value);
    const question = { ...source, ...this.#choices.question, ...this.#view.read(), view: view.name, exact, trials };
    this.#runner.ask(question, view.firstTrials ?? trials);
  }

  #answered(answer, question, isLast) {
    this.#panel.show(answer, question, isLast);
    this.#choices.follow(answer.inForce ?? []);
    this.#desk.editor.mark(this.#checked.outline.problems);
  }

  #failed(error, hasRoughAnswer) {
    const problems = error.problems ?? [];
    this.#desk.editor.mark([...problems, ...this.#checked.outline.problems]);
    const advice = error.message.includes("--exact") ? ". Here, switch off Exact odds." : "";
    // A rough answer outlives a limit of ours, but not a fault in the rules.
    this.#panel.failed(error.message + advice, hasRoughAnswer && problems.length === 0);
  }
}
