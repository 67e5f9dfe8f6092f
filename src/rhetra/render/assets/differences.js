// Stepping through what gold and the prediction disagree on.

/* exported Differences */

/**
 * A node or a link. Only a node has a `verdict` and a `tree`, and only a link has `differs`.
 * @typedef {{start: number, end: number, verdict?: string, tree?: object, differs?: boolean}} Compared
 */

/** It keeps its own place, so that clicking, folding and clearing neither repeat nor skip any. */
class Differences {
  /** @type {number | null} */
  #place = null;

  /**
   * @param {Compared[]} items the nodes, or the links, of both sides
   * @param {object} [goldTree]
   */
  constructor(items, goldTree) {
    // Both trees have a node whose label differs; once is enough.
    const differing = items.filter(
      ({ differs, verdict, tree }) =>
        differs || verdict === "span" || (verdict === "label" && tree === goldTree),
    );
    this.items = differing.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  get summary() {
    const count = this.items.length;
    if (this.#place !== null) return `${this.#place + 1} of ${count}`;
    return count === 1 ? "1 difference" : `${count} differences`;
  }

  /**
   * The next difference or the previous one, going round at the ends.
   * @param {1 | -1} way
   */
  step(way) {
    const count = this.items.length;
    if (!count) return undefined;
    if (this.#place === null) this.#place = way === 1 ? 0 : count - 1;
    else this.#place = (this.#place + way + count) % count;
    return this.items[this.#place];
  }
}
