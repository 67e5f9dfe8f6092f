// The list of a text's sections.

/* exported Contents */

/** @typedef {{start: number, end: number, title: string, depth: number}} Section */

class Contents {
  /** @type {Section[]} */
  #sections = [];
  #list;

  /**
   * @param {HTMLSelectElement} list
   * @param {(section: Section) => void} goTo
   */
  constructor(list, goTo) {
    this.#list = list;
    list.addEventListener("change", () => goTo(this.#sections[Number(list.value)]));
  }

  /** @param {Section[]} sections */
  fill(sections) {
    this.#sections = sections;
    const caption = new Option("Contents", "");
    caption.disabled = true;
    this.#list.replaceChildren(caption);
    for (const [index, { title, depth }] of sections.entries()) {
      this.#list.add(new Option("\u2003".repeat(depth) + title, String(index)));
    }
    this.#list.hidden = !sections.length;
    this.follow(null);
  }

  /**
   * Shows the innermost section that holds the selection.
   * @param {{start: number, end: number} | null} selected
   */
  follow(selected) {
    const index = this.#sections.findLastIndex(
      ({ start, end }) => selected && start <= selected.start && selected.end <= end,
    );
    this.#list.selectedIndex = index + 1;
  }
}
