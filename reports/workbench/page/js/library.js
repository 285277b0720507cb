// The list of files: the designer's own, then the catalogue. On a tablet it is a drawer.

import { byId, el, refill } from "./dom.js";

export class Library {
  #listing = { files: [], catalogue: [], complete: true };
  #drafts = [];
  #current = "";
  #unfolded = new Set();
  #onOpen;

  constructor(onOpen) {
    this.#onOpen = onOpen;
    byId("find").addEventListener("input", () => this.#draw());
    byId("show-library").addEventListener("click", () => this.#slide(true));
    byId("library").addEventListener("keydown", (event) => event.key === "Escape" && this.#slide(false));
    for (const leaving of ["pointerdown", "focusin"]) {
      document.querySelector("main").addEventListener(leaving, () => this.#slide(false));
    }
  }

  setListing(listing) {
    this.#listing = listing;
    byId("folder-name").title = listing.folder;
    this.#draw();
  }

  // setCurrent marks the open file, and those with unsaved drafts.
  setCurrent(name, drafts) {
    if (name === this.#current && String(drafts) === String(this.#drafts)) return;
    if (name !== this.#current && this.#listing.catalogue.includes(name)) this.#unfolded.add(name.split("/")[0]);
    this.#current = name;
    this.#drafts = drafts;
    this.#draw();
  }

  #slide(open) {
    const library = byId("library");
    if (open === library.classList.contains("open")) return;
    const hadFocus = library.contains(document.activeElement);
    library.classList.toggle("open", open);
    byId("show-library").setAttribute("aria-expanded", open);
    if (open) byId("find").focus();
    else if (hadFocus) byId("show-library").focus();
  }

  #draw() {
    const plain = (text) => text.toLowerCase().replaceAll("_", " ");
    const sought = plain(byId("find").value.trim());
    const matches = (name) => plain(name).includes(sought);
    const note = (text) => el("li", { class: "empty" }, text);

    const own = [...new Set([...this.#listing.files, ...this.#drafts])].sort().filter(matches);
    refill(
      byId("own-files"),
      own.map((name) => this.#entry(name, name)),
      own.length === 0 && note(sought ? "No match." : "No rule files yet."),
      !this.#listing.complete && note("This folder is too large to list in full."),
    );

    const books = Map.groupBy(this.#listing.catalogue.filter(matches), (name) => name.split("/")[0]);
    refill(byId("catalogue"), [...books].map(([book, names]) => this.#book(book, names, sought !== "")));
  }

  #book(book, names, searching) {
    const onclick = () => this.#unfolded.delete(book) || this.#unfolded.add(book);
    const readable = (name) => name.replaceAll("_", " ");
    return el(
      "details",
      { open: searching || this.#unfolded.has(book) },
      el("summary", { id: `book-${book}`, onclick }, readable(book)),
      el("ul", {}, names.map((name) => this.#entry(name, readable(name.slice(name.indexOf("/") + 1))))),
    );
  }

  #entry(name, text) {
    const onclick = () => {
      this.#slide(false);
      this.#onOpen(name);
    };
    const mark = this.#drafts.includes(name) && el("span", { class: "draft-mark" }, " unsaved");
    const current = name === this.#current && "true";
    return el("li", {}, el("button", { type: "button", id: `file:${name}`, "aria-current": current, onclick }, text, mark));
  }
}
