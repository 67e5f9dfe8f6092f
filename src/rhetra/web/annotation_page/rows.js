// The list of sentences.

import { relationNote } from "./beside.js";
import { directionOfPiece, directionsOf, quoted } from "./direction.js";
import { byId, element, within } from "./dom.js";
import { NO_LINK } from "./work.js";

const KEYS_AHEAD = 9;
const SIGNS = { kept: "✓", deleted: "×", replaced: "=", added: "+" };

export class Rows {
  #drawn = [];
  #pointed = [];
  #picking = 0;

  constructor(work) {
    const directions = directionsOf(work.sentences.map(({ text }) => text));
    this.items = work.sentences.map((sentence, index) => {
      const button = element("button", "link-here", "→");
      Object.assign(button, { tabIndex: -1, title: "Link to this sentence" });
      const text = element("p", "text");
      text.dir = directions[index];
      const number = element("span", "number", `${index + 1}`);
      const rest = [element("p", "implied"), element("span", "decision"), relationNote(null)];
      const item = element("li", "sentence", number, button, text, ...rest);
      item.classList.toggle("opens-paragraph", sentence.opensParagraph);
      item.dataset.index = index;
      return item;
    });
    const list = new DocumentFragment();
    this.items.forEach((item) => list.append(item));
    byId("sentences").replaceChildren(list);
    this.update(work);
  }

  textOf(index) {
    return this.items[index].querySelector(".text");
  }

  update(work, indices = work.sentences.keys()) {
    for (const index of indices) {
      this.#drawText(work, index, null);
      const decision = this.items[index].querySelector(".decision");
      decision.className = `decision ${work.verdictOn(index)}`;
      decision.textContent = decisionText(work, index);
      this.items[index].lastChild.replaceWith(relationNote(work.relations[index]));
    }
  }

  /** Show the cursor, its target, the keys of the next ones, and picked words. */
  point(work, cursor, target, picked) {
    for (const item of this.#pointed) {
      item.classList.remove("target", "near");
      item.removeAttribute("aria-current");
      item.querySelector(".link-here").textContent = "→";
    }
    const near = this.items.slice(cursor + 1, cursor + 1 + KEYS_AHEAD);
    near.forEach((item, step) => {
      item.classList.add("near");
      item.querySelector(".link-here").textContent = `+${step + 1}`;
    });
    this.items[cursor].setAttribute("aria-current", "true");
    this.items[target]?.classList.add("target");
    this.#pointed = [this.items[cursor], ...near, this.items[target]].filter(Boolean);
    if (this.#picking !== cursor) this.#drawText(work, this.#picking, null);
    this.#drawText(work, (this.#picking = cursor), picked);
  }

  /** Links point down, so the cursor stays in the upper part of the window. */
  reveal(index, lowest = 0.3) {
    const view = document.querySelector("main");
    const { offsetTop, offsetHeight } = this.items[index];
    const room = within(view.clientHeight - offsetHeight, 0, view.clientHeight * lowest);
    view.scrollTop = within(view.scrollTop, offsetTop - room, offsetTop - Math.min(room, 70));
  }

  #drawText(work, index, picked) {
    const { text, topics } = work.sentences[index];
    // Drawing it again for nothing would drop what the mouse has selected.
    const state = JSON.stringify([topics, picked]);
    if (this.#drawn[index] === state) return;
    this.#drawn[index] = state;
    const marks = topics.filter((topic) => topic.implied === null);
    if (picked) marks.push({ kind: "picked", ...picked });
    this.textOf(index).replaceChildren(...(marks.length ? marked(text, marks) : [text]));
    const implied = topics
      .filter((topic) => topic.implied !== null)
      .map(({ kind, implied }) => {
        return Object.assign(quoted(implied), { className: `${kind} opens closes` });
      });
    const line = this.items[index].querySelector(".implied");
    line.replaceChildren(...(implied.length ? ["implied", ...implied] : []));
  }
}

function decisionText(work, index) {
  const verdict = work.verdictOn(index);
  const target = work.targetOf(index);
  if (verdict === "undecided") return target === NO_LINK ? "?" : `→ ${target + 1} ?`;
  return `${target === NO_LINK ? "no link" : `→ ${target + 1}`} ${SIGNS[verdict]}`;
}

/** Marks may overlap, so the text is cut at every edge. */
function marked(text, marks) {
  const characters = [...text];
  const edges = [...new Set([0, characters.length, ...marks.flatMap((m) => [m.start, m.end])])];
  edges.sort((one, other) => one - other);
  return edges.slice(1).map((end, at) => {
    const start = edges[at];
    const piece = element("span", "", characters.slice(start, end).join(""));
    piece.dataset.runs = directionOfPiece(piece.textContent) ?? "";
    for (const mark of marks.filter((m) => m.start <= start && end <= m.end)) {
      piece.classList.add(mark.kind);
      if (mark.kind === "object" && mark.start === start) piece.classList.add("opens");
      if (mark.kind === "object" && mark.end === end) piece.classList.add("closes");
    }
    return piece;
  });
}
