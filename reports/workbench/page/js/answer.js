// Shows an answer as the server drew it, with its command and downloads.

import * as api from "./api.js";
import { tell } from "./dialog.js";
import { byId, el, refill } from "./dom.js";

const formatNames = { text: "Text", md: "Markdown" };

export class AnswerPanel {
  #question;
  #formats;

  constructor() {
    byId("copy-command").addEventListener("click", () => this.#copyCommand());
  }

  working() {
    byId("answer").setAttribute("aria-busy", true);
    byId("answer").classList.add("waiting");
    byId("status").textContent = "Rolling…";
  }

  show(answer, question, isLast) {
    this.#question = question;
    const panel = byId("answer");
    const chart = answer.chart && this.#chart(answer.chart);
    const tables = el("div", { class: "tables" });
    // Package reports wrote this, and escaped all that the designer typed.
    tables.innerHTML = answer.html;
    panel.replaceChildren(...[chart, ...(answer.notes ?? []).map((note) => el("p", { class: "note warning" }, note)), tables].filter(Boolean));
    panel.classList.remove("stale", "waiting");
    panel.setAttribute("aria-busy", !isLast);
    byId("notice").hidden = true;

    byId("status").textContent = answer.effort + (isLast ? "" : ", sharpening…");
    if (isLast) byId("announcement").textContent = `Odds updated: ${answer.effort}`;
    byId("command").textContent = answer.command;
    this.#offer(answer.downloads);
    byId("takeaway").hidden = false;
  }

  // The same element is kept, so that the old picture stays until the new one is ready.
  #chart(svg) {
    const chart = byId("chart") ?? el("img", { id: "chart", alt: "A chart of the figures in the tables that follow" });
    chart.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return chart;
  }

  // stopped keeps the last answer: as it is, if it was a rougher one to the same question, or else greyed.
  stopped(message, { stillGood = false, isFault = true } = {}) {
    const notice = byId("notice");
    if (notice.textContent !== message) notice.textContent = message;
    notice.classList.toggle("fault", isFault);
    notice.hidden = false;
    byId("answer").setAttribute("aria-busy", false);
    byId("answer").classList.remove("waiting");
    byId("answer").classList.toggle("stale", !stillGood);
    byId("status").textContent = stillGood ? byId("status").textContent.replace(", sharpening…", "") : "";
    byId("takeaway").hidden = !stillGood;
  }

  clear() {
    byId("answer").replaceChildren();
    byId("notice").hidden = byId("takeaway").hidden = true;
  }

  setUnsaved(unsaved) {
    byId("command-note").textContent = unsaved ? "Save first: the command reads the file on disk." : "";
  }

  #offer(downloads) {
    if (JSON.stringify(downloads) === this.#formats) return;
    this.#formats = JSON.stringify(downloads);
    const button = ({ format, file }) => {
      const onclick = () => this.#download(format, file);
      const name = formatNames[format] ?? format.toUpperCase();
      return el("button", { type: "button", class: "quiet", id: `download-${format}`, "aria-label": `Download ${name}`, onclick }, name);
    };
    refill(byId("downloads"), el("span", { "aria-hidden": "true" }, "Download"), downloads.map(button));
  }

  async #download(format, file) {
    byId("downloads").setAttribute("aria-busy", true);
    try {
      const href = URL.createObjectURL(await api.download(this.#question, format));
      el("a", { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      tell("Nothing was downloaded", error.message);
    }
    byId("downloads").setAttribute("aria-busy", false);
  }

  async #copyCommand() {
    const button = byId("copy-command");
    getSelection().selectAllChildren(byId("command"));
    const copied = await navigator.clipboard.writeText(byId("command").textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy command"), 1500);
  }
}
