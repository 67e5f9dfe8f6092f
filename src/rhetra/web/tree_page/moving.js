// Where each key takes the selection.

import { inReadingOrder, isDone } from "./draft.js";

/** @import { Draft } from "./draft.js" */
/** @import { TreeNode } from "./viewer.js" */

const PAGE = 15; // EDUs

/**
 * Undefined for a key that is no move. Left and right come as "back" and "on".
 * @param {Draft} draft
 * @param {TreeNode} node
 * @param {string} key
 * @returns {TreeNode | undefined}
 */
export function moved({ tree, inner }, node, key) {
  const { leaves, nodes } = tree;
  /** From an EDU to the next EDU, and from a larger node to the largest beside it. */
  const beside = node.children.length ? nodes : leaves;
  switch (key) {
    case "back":
      return beside.find(({ stop }) => stop === node.first) ?? node;
    case "on":
      return beside.find(({ first }) => first === node.stop) ?? node;
    case "arrowup":
      return node.parent ?? node;
    case "arrowdown":
      return node.children[0] ?? node;
    case "j":
      return inner.find((other) => inReadingOrder(other, node) > 0) ?? node;
    case "k":
      return inner.findLast((other) => inReadingOrder(other, node) < 0) ?? node;
    case "pageup":
      return leaves[Math.max(0, node.first - PAGE)];
    case "pagedown":
      return leaves[Math.min(leaves.length - 1, node.first + PAGE)];
    case "home":
      return leaves[0];
    case "end":
      return leaves.at(-1);
  }
  return /^[1-9]$/.test(key) ? (node.children[Number(key) - 1] ?? node) : undefined;
}

/**
 * The next node that is not done, coming round to the start. Of parts that are not attached to
 * each other, it is the next one, ready to be attached to the one before.
 * @param {Draft} draft
 * @param {TreeNode | null} from
 * @param {(node: TreeNode) => boolean} [isWanted]
 */
export function nextLeft({ inner }, from, isWanted = () => true) {
  const left = inner
    .filter((node) => !isDone(node) && isWanted(node))
    .flatMap((node) => (node.branch ? [node] : node.children.slice(1)))
    .sort(inReadingOrder);
  return left.find((node) => from && inReadingOrder(node, from) > 0) ?? left.at(0);
}

/** @param {TreeNode} node */
export const isDoubtful = (node) => node.doubtful || !node.branch?.relation;
