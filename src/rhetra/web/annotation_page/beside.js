// A sentence's place in the tree, which is shown beside its link.

import { element } from "./dom.js";

/** @import { TreeRelation } from "./types.js" */

/**
 * How the tree joins a sentence to the text before it. The arrow leads to the nucleus.
 * @param {TreeRelation | null | undefined} joining
 */
export function relationNote(joining) {
  if (!joining?.relation) return element("p", "tree-note");
  const { relation, nuclearity, isFixed, sentences } = joining;
  const parts = sentences.map(([first, last]) =>
    first === last ? `${first + 1}` : `${first + 1}–${last + 1}`,
  );
  const sign = { NS: " ← ", SN: " → ", NN: " + " }[nuclearity];
  const note = element("p", "tree-note", `${parts.join(sign)} ${relation}${isFixed ? "" : " ?"}`);
  note.title = isFixed ? "In your tree" : "In the proposed tree";
  return note;
}
