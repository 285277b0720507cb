
"use strict";
const search = document.getElementById("search");
const found = document.getElementById("found");
const contents = document.getElementById("contents");
const links = new Map([...contents.querySelectorAll("a")].map(a => [a.hash.slice(1), a]));
const entries = [...document.querySelectorAll(".entry")];
const groups = [...document.querySelectorAll(".group")];
const narrow = matchMedia("screen and (max-width: 56rem)");

document.body.classList.add("scripted");
search.hidden = false;

const fitContents = () => { contents.open = !narrow.matches; };
fitContents();
narrow.addEventListener("change", fitContents);
contents.addEventListener("click", event => { if (event.target.closest("a")) fitContents(); });

// "Blessé" is found by "blesse", and die_of_death by "die of death".
const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").toLowerCase();

// A word is matched from its start, so that "ded" does not find "wounded"; not all scripts part their words.
const holds = (text, word) => text.includes(/^[a-z0-9]/.test(word) ? " " + word : word);

// An entry is found by its own words, its tables' names and the headings above it, but not by its figures.
function wordsOf(entry) {
  const parts = [...entry.querySelectorAll(".about > :not(dl), dt, dd, .caption, th, .prose")];
  for (let group = entry; (group = group.parentElement.closest(".group"));) {
    parts.push(group.firstElementChild.firstElementChild);
  }
  return plain(" " + parts.map(part => part.textContent).join(" "));
}

let index;

function show(section, shown) {
  section.hidden = !shown;
  links.get(section.id).closest("li").hidden = !shown;
}

function filter() {
  index ??= entries.map(wordsOf);
  const wanted = plain(search.value).split(/\s+/).filter(Boolean);
  const searching = wanted.length > 0;
  entries.forEach((entry, i) => show(entry, wanted.every(word => holds(index[i], word))));
  for (const group of groups) {
    show(group, group.querySelector(".entry:not([hidden])") !== null);
    links.get(group.id).closest("details").open = searching;
    for (const own of group.querySelectorAll(":scope > .panel, :scope > .fold")) own.hidden = searching;
  }
  const count = entries.filter(entry => !entry.hidden).length;
  document.body.classList.toggle("searching", searching);
  found.textContent = !searching ? "" : `${count || "No"} ${count === 1 ? "match" : "matches"} for “${search.value.trim()}”`;
  scrollTo(0, 0);
}

function clear() {
  search.value = "";
  filter();
}

search.addEventListener("input", filter);
if (search.value) filter();

addEventListener("keydown", event => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape" && search.value) {
    clear();
  }
});

// A link may lead to something that the search has hidden.
addEventListener("click", event => {
  const id = event.target.closest('a[href^="#"]')?.hash.slice(1);
  if (id && search.value && (id === "top" || document.getElementById(id).closest("[hidden]"))) clear();
});

// The contents follow the reader.
let current;
const watcher = new IntersectionObserver(changes => {
  const arrived = changes.findLast(change => change.isIntersecting);
  if (!arrived) return;
  current?.removeAttribute("aria-current");
  current = links.get(arrived.target.id);
  current.setAttribute("aria-current", "location");
  if (!search.value) {
    for (const list of contents.querySelectorAll("li > details")) list.open = list.contains(current);
  }
}, { rootMargin: "-10% 0px -89% 0px" });
entries.forEach(entry => watcher.observe(entry));

// Not every browser fetches lazy pictures in order to print them.
addEventListener("beforeprint", () => {
  for (const image of document.querySelectorAll("img")) {
    if (!image.closest(".fold:not([open])")) image.loading = "eager";
  }
});
