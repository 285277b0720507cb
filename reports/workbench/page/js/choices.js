// What to run: the rule, the ticked variants and the moved settings.

import { byId, el, refill, tick } from "./dom.js";
import { accepts, settingRow } from "./setting.js";

const WHOLE_RULEBOOK = 8;

// mainRule is the one to show first. In a short file, that is the one that reaches most of its
// settings, which tends to come last. A whole rulebook is read from the top.
function mainRule(rules) {
  if (rules.length > WHOLE_RULEBOOK) return rules[0];
  return rules.toSorted((a, b) => a.settings.length - b.settings.length).at(-1);
}

export class Choices {
  // The chosen rule's outline, from the server; undefined if the file has nothing to run.
  rule;
  #rules = [];
  // rule (a name), variants, and set: for each moved setting, its value and the file's own at the time.
  #chosen;
  #key;
  #rows = new Map();
  #memory;
  #onChange;

  constructor(memory, onChange) {
    this.#memory = memory;
    this.#onChange = onChange;
    byId("rule").addEventListener("change", (event) => {
      this.#chosen.rule = event.target.value;
      this.#draw();
      this.#changed();
    });
    byId("reset").addEventListener("click", () => {
      this.#chosen.set = [];
      this.#draw();
      this.#changed();
      byId("rule").focus();
    });
  }

  // question is this panel's part of what the server is asked.
  get question() {
    const { variants, set } = this.#chosen;
    return { rule: this.rule?.name, variants, set: set.map(({ name, value }) => ({ name, value })) };
  }

  open(file) {
    this.#key = `choices\n${file}`;
    this.#chosen = this.#memory.get(this.#key) ?? { variants: ["base"], set: [] };
    this.#rules = [];
    this.#draw();
  }

  // setRules takes the file's rules after an edit, and keeps the choices that still make sense.
  setRules(rules) {
    if (JSON.stringify(rules) === JSON.stringify(this.#rules)) return;
    this.#rules = rules;
    this.#draw();
  }

  // follow shows the values in force, which a variant or another setting may have changed.
  follow(inForce) {
    for (const { name, value } of inForce) {
      if (!this.#moved(name)) this.#rows.get(name)?.show(value, false);
    }
  }

  #moved(name) {
    return this.#chosen.set.find((moved) => moved.name === name);
  }

  #draw() {
    const rule = (this.rule = this.#rules.find(({ name }) => name === this.#chosen.rule) ?? mainRule(this.#rules));
    refill(byId("rule"), this.#rules.map(({ name }) => el("option", { value: name, selected: name === rule.name }, name)));
    byId("rule").disabled = !rule;
    byId("rule-description").textContent = rule?.description ?? "";
    if (rule) this.#dropStale();
    this.#drawVariants(rule?.variants ?? []);
    this.#drawSettings(rule?.settings ?? []);
  }

  // A moved setting is let go when its value is edited in the file: the edit is the newer wish.
  #dropStale() {
    const chosen = this.#chosen;
    chosen.set = chosen.set.filter(({ name, value, written }) => {
      const setting = this.rule.settings.find((setting) => setting.name === name);
      return setting?.value === written && accepts(setting, value);
    });
    chosen.variants = this.rule.variants.map(({ name }) => name).filter((name) => chosen.variants.includes(name));
    if (chosen.variants.length === 0) chosen.variants = ["base"];
  }

  #drawVariants(variants) {
    const group = byId("variants");
    const onchange = () => {
      // With nothing ticked there would be nothing to show.
      if (!group.querySelector(":checked")) group.querySelector("input").checked = true;
      this.#chosen.variants = [...group.querySelectorAll(":checked")].map((box) => box.value);
      this.#changed();
    };
    const ticks = variants.map(({ name, description }) =>
      tick(name, { id: `variant:${name}`, value: name, title: description, checked: this.#chosen.variants.includes(name), onchange }),
    );
    refill(group, el("legend", {}, "Variants"), ticks);
    group.hidden = variants.length < 2;
  }

  #drawSettings(settings) {
    this.#rows = new Map(settings.map((setting) => [setting.name, settingRow(setting, (value) => this.#move(setting, value))]));
    for (const { name, value } of settings) {
      const moved = this.#moved(name);
      this.#rows.get(name).show(moved?.value ?? value, Boolean(moved));
    }
    refill(byId("settings"), [...this.#rows.values()].map((row) => row.element));
    byId("reset").disabled = !this.rule || this.#chosen.set.length === 0;
  }

  #move({ name, value: written }, value) {
    const chosen = this.#chosen;
    const others = chosen.set.filter((moved) => moved.name !== name);
    // Back at the file's own value it is no longer moved, unless something else may be changing it too.
    const home = value === written && others.length === 0 && String(chosen.variants) === "base";
    chosen.set = home ? others : [...others, { name, value, written }];
    this.#rows.get(name).show(value, !home);
    byId("reset").disabled = chosen.set.length === 0;
    this.#changed();
  }

  #changed() {
    this.#memory.set(this.#key, this.#chosen);
    this.#onChange();
  }
}
