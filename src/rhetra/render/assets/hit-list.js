// The hits of `rhetra search`, above the viewer. Each opens its node.

/* exported showHitList */

/**
 * `text` and `node` are places among the page's texts, and among that text's nodes.
 * @typedef {{text: number, node: number, place: string, label: string, left: string,
 *   right: string}} ListedHit
 */

/**
 * @param {HTMLElement} list
 * @param {ListedHit[]} hits
 * @param {(hit: ListedHit) => void} open
 */
function showHitList(list, hits, open) {
  /** @type {HTMLButtonElement | undefined} */
  let current;

  /** @param {number} index */
  const choose = (index) => {
    // Only the chosen row is a stop for Tab, or thousands would lie before the tree.
    if (current) Object.assign(current, { ariaCurrent: null, tabIndex: -1 });
    current = Object.assign(rows[index], { ariaCurrent: "true", tabIndex: 0 });
    open(hits[index]);
  };

  const rows = hits.map((hit, index) => {
    const row = Object.assign(document.createElement("button"), { tabIndex: -1 });
    for (const part of /** @type {const} */ (["place", "label", "left", "right"])) {
      const words = Object.assign(document.createElement("bdi"), { textContent: hit[part] });
      const cell = Object.assign(document.createElement("span"), { className: part });
      cell.append(words);
      row.append(cell);
    }
    row.addEventListener("click", () => choose(index));
    row.addEventListener("keydown", (event) => {
      const steps = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: hits.length - 1 };
      const to = Object.entries({ ...steps, Enter: index }).find(([key]) => key === event.key)?.[1];
      if (to === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      if (!rows[to]) return;
      choose(to);
      rows[to].focus();
    });
    list.append(row);
    return row;
  });
  list.hidden = false;
  choose(0);
}
