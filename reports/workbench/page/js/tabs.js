// The row of views. Arrow keys move along it, and it is a single stop for Tab.

import { byId, el } from "./dom.js";
import { views } from "./views.js";

export class Tabs {
  current;
  #onChange;

  constructor(name, onChange) {
    this.#onChange = onChange;
    const tab = (view) =>
      el("button", { type: "button", role: "tab", id: `tab-${view.name}`, "aria-controls": "view", onclick: () => this.#choose(view) }, view.title);
    byId("views").append(...views.map(tab));
    byId("views").addEventListener("keydown", (event) => {
      const at = views.indexOf(this.current);
      const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % views.length, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      this.#choose(views.at(to));
    });
    this.#show(views.find((view) => view.name === name) ?? views[0]);
  }

  #choose(view) {
    this.#show(view);
    byId(`tab-${view.name}`).focus();
    this.#onChange();
  }

  #show(chosen) {
    this.current = chosen;
    for (const view of views) {
      const tab = byId(`tab-${view.name}`);
      tab.setAttribute("aria-selected", view === chosen);
      tab.tabIndex = view === chosen ? 0 : -1;
    }
    byId("view").setAttribute("aria-labelledby", `tab-${chosen.name}`);
  }
}
