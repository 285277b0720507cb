// The controls that views put above their answer. Each reads and writes one key of `state`, then calls `changed`.

import { el, menu, tick } from "./dom.js";

const OTHER = "\nother";

export class Options {
  // changed(true) also redraws the controls.
  constructor(state, changed) {
    this.state = state;
    this.changed = changed;
  }

  // menu offers [value, text] pairs, and falls back to the first when the one chosen has gone.
  menu(key, label, options) {
    if (!options.some(([value]) => value === this.state[key])) this.state[key] = options[0]?.[0];
    const onchange = (event) => this.#set(key, event.target.value, true);
    return this.#labelled(key, label, menu({ id: `option:${key}`, onchange }, options, this.state[key]));
  }

  text(key, label, { placeholder, initial = "", short = false }) {
    this.state[key] ??= initial;
    const oninput = (event) => this.#set(key, event.target.value, false);
    const attributes = { id: `option:${key}`, type: "text", spellcheck: "false", autocomplete: "off", class: short && "short" };
    return this.#labelled(key, label, el("input", { ...attributes, value: this.state[key], placeholder, oninput }));
  }

  number({ name: key, description: title, value, low: min, high: max }) {
    this.state[key] ??= Number(value);
    const oninput = ({ target }) => target.value !== "" && target.validity.valid && this.#set(key, Number(target.value), false);
    return this.#labelled(key, key, el("input", { id: `option:${key}`, type: "number", title, min, max, value: this.state[key], oninput }));
  }

  tick(key, label) {
    const onchange = (event) => this.#set(key, event.target.checked, true);
    return tick(label, { id: `option:${key}`, checked: Boolean(this.state[key]), onchange });
  }

  // figure offers the rule's own figures, or a field for any other. Read the choice with chosenFigure.
  figure(figures, whenNone) {
    const offered = [...(whenNone ? [["", whenNone]] : []), ...figures.map((figure) => [figure, figure]), [OTHER, "Another figure…"]];
    const chooser = this.menu("figure", "Figure", offered);
    return [chooser, this.state.figure === OTHER && this.text("ownFigure", "Your figure", { initial: figures[0] })];
  }

  get chosenFigure() {
    return (this.state.figure === OTHER ? this.state.ownFigure : this.state.figure).trim();
  }

  // span is a field for the values to try of a setting, and the setting with them as --sweep takes it.
  span(setting, label) {
    const key = `span:${setting.name}`;
    const control = this.text(key, label, { placeholder: setting.span, short: true });
    return { control, read: () => `${setting.name}=${this.state[key].trim() || setting.span}` };
  }

  hint(text) {
    return el("p", { class: "hint" }, text);
  }

  #labelled(key, label, control) {
    return el("div", { class: "option" }, el("label", { for: `option:${key}` }, label), control);
  }

  #set(key, value, redraw) {
    this.state[key] = value;
    this.changed(redraw);
  }
}
