// One setting as a slider, switch, menu or field. Values are text, as typed after --set.

import { el, menu } from "./dom.js";

// accepts tells whether a setting can take a value.
export function accepts(setting, value) {
  if (setting.control === "menu") return setting.choices.includes(value);
  if (setting.control === "switch") return value === "true" || value === "false";
  if (setting.control === "field") return true;
  return /^-?\d+$/.test(value) && (!setting.bounded || (Number(value) >= setting.low && Number(value) <= setting.high));
}

function slider(setting, attributes, onChange) {
  const { low: min, high: max } = setting;
  const range = el("input", { ...attributes, type: "range", min, max });
  const box = el("input", { type: "number", "aria-label": `${setting.name}, typed`, ...(setting.bounded && { min, max }) });
  const show = (value) => {
    // Without a `within` the slider's ends are only a guess, and give way to a typed value.
    range.min = Math.min(min, value);
    range.max = Math.max(max, value);
    range.value = value;
    if (document.activeElement !== box) box.value = value;
  };
  range.addEventListener("input", () => {
    box.value = range.value;
    onChange(range.value);
  });
  box.addEventListener("input", () => accepts(setting, box.value) && onChange(box.value));
  box.addEventListener("blur", () => accepts(setting, box.value) || (box.value = range.value));
  return { inputs: [range, box], show };
}

function toggle(setting, attributes, onChange) {
  const input = el("input", { ...attributes, type: "checkbox", role: "switch", onchange: () => onChange(String(input.checked)) });
  return { inputs: [input], show: (value) => (input.checked = value === "true") };
}

function choice(setting, attributes, onChange) {
  const input = menu({ ...attributes, onchange: () => onChange(input.value) }, setting.choices.map((value) => [value, value]));
  const show = (value) => {
    if (![...input.options].some((option) => option.value === value)) input.append(el("option", { value }, value));
    input.value = value;
  };
  return { inputs: [input], show };
}

function field(setting, attributes, onChange) {
  const input = el("input", { ...attributes, type: "text", spellcheck: "false", onchange: () => onChange(input.value) });
  return { inputs: [input], show: (value) => document.activeElement !== input && (input.value = value) };
}

const controls = { slider, switch: toggle, menu: choice, field };

// settingRow returns the row's element, and show(value, moved) to update it.
export function settingRow(setting, onChange) {
  const id = `setting:${setting.name}`;
  const about = setting.description && el("small", { id: `about:${setting.name}` }, setting.description);
  const control = controls[setting.control](setting, { id, "aria-describedby": about ? about.id : false }, onChange);
  const assumed = setting.assumed && el("span", { class: "assumed", title: "The rulebook does not give this value" }, "assumed");
  const element = el(
    "div",
    { class: "setting" },
    el("div", {}, el("label", { for: id }, setting.name, assumed && " ", assumed), about),
    el("div", { class: "control" }, control.inputs),
  );
  const show = (value, moved) => {
    control.show(value);
    element.classList.toggle("moved", moved);
  };
  return { element, show };
}
