// A searchable list in the corner of the page, which leaves the text and the tree in sight.

import { quoted } from "../annotation_page/direction.js";
import { byId, element, within } from "../annotation_page/dom.js";
import { folded } from "../annotation_page/words.js";

/**
 * @typedef {object} Choice
 * @property {string} name
 * @property {string | null} [detail]
 * @property {string} [aside]
 * @property {(withShift: boolean) => void} take
 */

const MOST_SHOWN = 200;
/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

export class Picker {
  /** @type {Choice[]} */
  #choices = [];
  /** @type {Choice[]} */
  #shown = [];
  #at = 0;
  #input = /** @type {HTMLInputElement} */ (byId("search"));
  #onClose;

  /** @param {() => void} onClose */
  constructor(onClose) {
    this.#onClose = onClose;
    this.#input.oninput = () => this.#fill();
  }

  get isOpen() {
    return !byId("picker").hidden;
  }

  /**
   * @param {string} question
   * @param {Choice[]} choices
   */
  open(question, choices, advice = "") {
    this.#choices = choices;
    byId("asked").textContent = question;
    byId("advice").textContent = advice;
    byId("picker").hidden = false;
    this.#input.value = "";
    this.#fill();
    this.#avoid(document.querySelector(".glow.selected")?.getBoundingClientRect());
    this.#input.focus();
  }

  /**
   * Go to the top if the selected node lies low, under the list.
   * @param {DOMRect | undefined} node
   */
  #avoid(node) {
    const list = byId("picker");
    list.classList.remove("above");
    const { top, left } = list.getBoundingClientRect();
    list.classList.toggle("above", Boolean(node && node.right > left && node.top + 90 > top));
  }

  close() {
    byId("picker").hidden = true;
    this.#input.blur();
    this.#onClose();
  }

  /**
   * Gives whether it used the key.
   * @param {KeyboardEvent} event
   * @param {boolean} isLate Whether it was pressed before the list was there to take it.
   */
  press({ key, shiftKey }, isLate) {
    if (key === "Escape") this.close();
    else if (key === "Enter") this.#take(this.#shown[this.#at], shiftKey);
    else if (key in STEPS) this.#select(this.#at + STEPS[key]);
    else if (isLate && (key.length === 1 || key === "Backspace")) {
      this.#input.value =
        key === "Backspace" ? this.#input.value.slice(0, -1) : this.#input.value + key;
      this.#fill();
    } else {
      this.#input.focus();
      return false;
    }
    return true;
  }

  /** Names that have a word which starts with what was typed come before other matches. */
  #fill() {
    const wanted = folded(this.#input.value).trim();
    /** @param {Choice} choice */
    const rank = ({ name, detail }) => {
      const own = folded(name);
      const starts = ` ${own.replace(/[-_]/g, " ")}`.includes(` ${wanted.replace(/[-_]/g, " ")}`);
      const ends = own.split(/[-_ ]/).at(-1)?.startsWith(wanted);
      return [
        own === wanted,
        ends,
        starts,
        own.includes(wanted),
        folded(detail ?? "").includes(wanted),
      ].indexOf(true);
    };
    this.#shown = this.#choices
      .map((choice) => ({ choice, place: rank(choice) }))
      .filter(({ place }) => place >= 0)
      .sort((one, other) => one.place - other.place)
      .slice(0, MOST_SHOWN)
      .map(({ choice }) => choice);
    const options = this.#shown.map((choice, at) => {
      const detail = Object.assign(quoted(choice.detail ?? ""), { className: "detail" });
      const option = element("li", "", element("bdi", "name", choice.name), detail);
      option.append(element("span", "quiet", choice.aside ?? ""));
      option.onclick = ({ shiftKey }) => this.#take(choice, shiftKey);
      return Object.assign(option, {
        id: `choice-${at}`,
        role: "option",
        title: choice.detail ?? "",
      });
    });
    byId("choices").replaceChildren(
      ...(options.length ? options : [element("li", "quiet", "Nothing fits that.")]),
    );
    this.#select(0);
  }

  /** @param {number} index */
  #select(index) {
    const options = byId("choices").children;
    options[this.#at]?.setAttribute("aria-selected", "false");
    this.#at = within(index, 0, this.#shown.length - 1);
    options[this.#at]?.setAttribute("aria-selected", "true");
    options[this.#at]?.scrollIntoView({ block: "nearest" });
    this.#input.setAttribute("aria-activedescendant", options[this.#at]?.id ?? "");
  }

  /** @type {(choice: Choice | undefined, withShift: boolean) => void} */
  #take(choice, withShift) {
    if (!choice) return;
    this.close();
    choice.take(withShift);
  }
}
