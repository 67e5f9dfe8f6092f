// The questions that are answered in the text or the diagram: which node, which place, which words.

import { within } from "../annotation_page/dom.js";
import { placeBefore } from "../annotation_page/places.js";
import { isDone } from "./draft.js";

/** @import { Draft } from "./draft.js" */
/** @import { Extent, Prompt } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

/**
 * What a node can be attached to, before it and after it, smallest first. Besides nodes, that is
 * any run of a list's members.
 * @param {Draft} draft
 * @param {TreeNode} source
 * @returns {Extent[][]}
 */
export function neighbours(draft, { extent: [start, end] }) {
  /** @type {Map<string, Extent>} */
  const found = new Map();
  for (const { extent, branch, parent, children } of draft.tree.nodes) {
    if (branch || parent || !children.length) found.set(`${extent}`, extent);
    for (const edge of branch?.nuclearity === "NN" ? branch.edges : []) {
      if (edge < start && branch?.edges.includes(start))
        found.set(`${edge},${start}`, [edge, start]);
      if (edge > end && branch?.edges.includes(end)) found.set(`${end},${edge}`, [end, edge]);
    }
  }
  const extents = [...found.values()].sort((one, other) => one[1] - one[0] - (other[1] - other[0]));
  return [extents.filter((each) => each[1] === start), extents.filter((each) => each[0] === end)];
}

/** @implements {Prompt} */
export class NeighbourPrompt {
  #level = 0;

  /**
   * @param {Draft} draft
   * @param {TreeNode} source
   * @param {(target: Extent) => void} take
   */
  constructor(draft, source, take) {
    this.draft = draft;
    this.source = source;
    this.take = take;
    this.sides = neighbours(draft, source);
    // Someone who wants the present partner needs only another relation, so the other side is first.
    const { parent } = source;
    const isSecond =
      parent?.branch && parent.children.length === 2 && parent.children[1] === source;
    this.side = 0;
    this.#turn((isSecond && this.sides[1].length) || !this.sides[0].length ? 1 : 0);
  }

  /**
   * Offer the largest finished node on a side, which is mostly the one that is meant.
   * @param {number} side
   */
  #turn(side) {
    const nodes = this.sides[side].map((extent) => this.draft.nodes.get(`${extent}`));
    this.side = side;
    this.#level = Math.max(
      0,
      nodes.findLastIndex((node) => node && isDone(node)),
    );
  }

  get target() {
    return this.sides[this.side][this.#level];
  }

  get hint() {
    const question = `Attach ${this.source.caption} to ${this.draft.caption(this.target)}?`;
    return `${question} ← → change the side, ↑ ↓ take more or less, or click a neighbour.`;
  }

  /** @param {string} key */
  press(key) {
    const side = ["back", "on"].indexOf(key);
    const step = { arrowup: 1, arrowdown: -1 }[key];
    if (side >= 0 && this.sides[side].length) this.#turn(side);
    if (step) this.#level = within(this.#level + step, 0, this.sides[this.side].length - 1);
    return side >= 0 || Boolean(step);
  }

  accept() {
    this.take(this.target);
  }

  /** @param {TreeNode} node */
  clickNode(node) {
    this.take(node.extent);
  }
}

/**
 * Any node, which is reached with the keys that move the selection.
 * @implements {Prompt}
 */
export class NodePrompt {
  /**
   * @param {string} question
   * @param {TreeNode} start
   * @param {(node: TreeNode, key: string) => TreeNode | undefined} move
   * @param {(node: TreeNode) => void} take
   */
  constructor(question, start, move, take) {
    this.question = question;
    this.node = start;
    this.move = move;
    this.clickNode = take;
  }

  get target() {
    return this.node.extent;
  }

  get hint() {
    return `${this.question} ${this.node.caption}? Move with the arrows, or click a node.`;
  }

  /** @param {string} key */
  press(key) {
    const next = this.move(this.node, key);
    this.node = next ?? this.node;
    return Boolean(next);
  }

  accept() {
    this.clickNode(this.node);
  }
}

/** @implements {Prompt} */
export class PlacePrompt {
  isCaret = true;

  /**
   * @param {Draft} draft
   * @param {TreeNode} node
   * @param {(at: number) => void} take
   */
  constructor(draft, node, take) {
    this.draft = draft;
    this.take = take;
    const words = draft
      .words(node.extent)
      .filter(({ extent }) => !draft.data.bounds.includes(extent[0]));
    this.places = words.map(({ extent }) => extent[0]);
    const stops = words
      .filter(({ isStop }) => isStop)
      .map(({ extent }) => placeBefore(draft.characters, extent[0]));
    this.stops = stops.filter((at) => this.places.includes(at));
    this.at = this.stops[0] ?? this.places[0];
  }

  /** @returns {Extent} */
  get cursor() {
    return [this.at, this.at + 1];
  }

  get hint() {
    const words = this.draft.text([this.at, this.at + 30]);
    return `Start an EDU at “\u2068${words}…\u2069”? ← → move, with Shift to punctuation too, or click a word.`;
  }

  /** @type {Prompt["press"]} */
  press(key, withShift) {
    const places = withShift ? this.places : this.stops;
    const moves = {
      back: places.findLast((at) => at < this.at),
      on: places.find((at) => at > this.at),
      home: places[0],
      end: places.at(-1),
    };
    if (!(key in moves)) return false;
    this.at = moves[/** @type {keyof moves} */ (key)] ?? this.at;
    return true;
  }

  accept() {
    this.take(this.at);
  }

  /** @param {Extent} word */
  clickWord(word) {
    this.take(placeBefore(this.draft.characters, word[0]));
  }
}

/** @implements {Prompt} */
export class WordsPrompt {
  hint = "Which words signal it? ← → move, Space or a click picks a word, and Enter goes on.";
  /** @type {Extent[]} */
  picked = [];

  /**
   * @param {Draft} draft
   * @param {number} start The offset at which the cursor begins.
   * @param {(words: Extent[]) => void} take
   */
  constructor(draft, start, take) {
    this.take = take;
    this.words = draft.tree.leaves
      .flatMap((leaf) => draft.words(leaf.extent))
      .map((word) => word.extent);
    this.at = Math.max(
      0,
      this.words.findIndex((word) => word[0] >= start),
    );
  }

  get cursor() {
    return this.words[this.at];
  }

  /** @param {string} key */
  press(key) {
    const step = { back: -1, on: 1, arrowup: -10, arrowdown: 10 }[key];
    if (step) this.at = within(this.at + step, 0, this.words.length - 1);
    else if (key === " ") this.clickWord(this.cursor);
    return Boolean(step) || key === " ";
  }

  accept() {
    this.take(this.picked.toSorted((one, other) => one[0] - other[0]));
  }

  /** @param {Extent} word */
  clickWord(word) {
    const others = this.picked.filter(([start]) => start !== word[0]);
    this.picked = others.length < this.picked.length ? others : [...others, word];
    this.at = this.words.findIndex(([start]) => start === word[0]);
  }
}
