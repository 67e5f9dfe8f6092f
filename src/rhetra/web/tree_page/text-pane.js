// The text, a sentence to a row, with its EDUs, and each sentence's topic link beside it.

import { directionsOf } from "../annotation_page/direction.js";
import { byId, element } from "../annotation_page/dom.js";
import { holds, isDone } from "./draft.js";
import { bringInto } from "./viewer.js";

/** @import { Draft } from "./draft.js" */
/** @import { Extent, Prompt, Snapshot } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

/** @typedef {{extent: Extent, element: HTMLElement}} Piece */

export class TextPane {
  /** @type {Piece[]} */
  #edus = [];
  /** @type {Piece[]} */
  #words = [];
  /** @type {[HTMLElement, string][]} */
  #marks = [];
  #built = "";

  /**
   * @param {Draft} draft
   * @param {Snapshot} snapshot
   */
  update(draft, { number, bounds, sentences, links }) {
    const units = JSON.stringify([number, bounds, sentences, links]);
    if (units !== this.#built) this.#build(draft, links);
    this.#built = units;
    for (const node of draft.inner) {
      for (const child of node.children.slice(1)) {
        this.#edus[child.first].element.classList.toggle("left", !isDone(node));
      }
    }
  }

  /**
   * Colour the selected node's children by their roles, and show what a prompt has picked.
   * @param {Draft} draft
   * @param {TreeNode} selected
   * @param {Prompt | null} prompt
   * @param {boolean} mayMove
   */
  point(draft, selected, prompt, mayMove) {
    for (const [holder, name] of this.#marks.splice(0)) holder.classList.remove(name);
    const isWhole = !selected.branch || prompt?.target;
    (isWhole ? [selected] : selected.children).forEach(({ extent }, place) => {
      const isSatellite = !isWhole && selected.nuclearity?.[place] === "S";
      const isOther = !isWhole && selected.nuclearity === "NN" && place % 2;
      this.#mark(this.#edus, [extent], isSatellite ? "satellite" : isOther ? "member" : "nucleus");
    });
    const signalled = draft.signalsOf(selected).flatMap(({ tokens }) => tokens);
    this.#mark(this.#words, signalled, "signal");
    this.#mark(this.#edus, prompt?.target ? [prompt.target] : [], "target");
    this.#mark(this.#words, prompt?.picked ?? [], "picked");
    const [cursor] = this.#mark(
      this.#words,
      prompt?.cursor ? [prompt.cursor] : [],
      prompt?.isCaret ? "caret" : "cursor",
    );
    // A long node is read where its children meet.
    const meeting = this.#edus[(selected.children[1] ?? selected).first].element;
    if (mayMove) {
      const { x, y, width, height } = (cursor ?? meeting).getBoundingClientRect();
      bringInto(byId("text"), new DOMRect(x, y - 70, width, height + 140));
    }
  }

  /**
   * The word that an element is, if it is one.
   * @param {EventTarget | null} target
   */
  wordAt(target) {
    return this.#words.find((word) => word.element === target)?.extent;
  }

  /** @param {Element} target */
  eduAt(target) {
    return this.#edus.find((edu) => edu.element.contains(target))?.extent;
  }

  /**
   * @param {Piece[]} pieces
   * @param {Extent[]} extents
   * @param {string} name
   */
  #mark(pieces, extents, name) {
    const found = pieces
      .filter(({ extent }) => extents.some(([start, end]) => start < extent[1] && extent[0] < end))
      .map((piece) => piece.element);
    for (const holder of found) {
      holder.classList.add(name);
      this.#marks.push([holder, name]);
    }
    return found;
  }

  /**
   * @param {Draft} draft
   * @param {Snapshot["links"]} links
   */
  #build(draft, links) {
    const { sentences, bounds } = draft.data;
    /** @type {Extent[]} */
    const extents = sentences.map((start, at) => [
      start,
      sentences[at + 1] ?? draft.characters.length,
    ]);
    const directions = directionsOf(extents.map((extent) => draft.text(extent)));
    const texts = directions.map((dir) => Object.assign(element("p", "words"), { dir }));
    this.#words = [];
    let sentence = 0;
    this.#edus = draft.tree.leaves.map(({ extent }, index) => {
      while (
        sentence + 1 < extents.length &&
        !holds(extents[sentence], [bounds[index], bounds[index] + 1])
      )
        sentence++;
      const edu = element("span", "edu", ...this.#pieces(draft, extent));
      edu.dataset.number = `${index + 1}`;
      texts[sentence].append(edu);
      return { extent, element: edu };
    });
    const rows = texts.map((text, index) => {
      const { target, isDecided } = links[index] ?? { target: -1, isDecided: false };
      const link = element(
        "span",
        "link",
        target < 0 ? "" : `→ S${target + 1}${isDecided ? "" : " ?"}`,
      );
      link.title = `${isDecided ? "Your" : "A proposed"} topic link`;
      return element("li", "", element("span", "number", `S${index + 1}`), text, link);
    });
    byId("text").replaceChildren(...rows);
  }

  /**
   * @param {Draft} draft
   * @param {Extent} edu
   */
  #pieces(draft, edu) {
    const words = draft.words(edu);
    return words.flatMap(({ extent }, at) => {
      const word = element("span", "word", draft.text(extent));
      this.#words.push({ extent, element: word });
      const gap = draft.characters.slice(extent[1], words[at + 1]?.extent[0] ?? edu[1]).join("");
      return gap ? [word, gap] : [word];
    });
  }
}
