// A draft as the page reads it: the viewer's nodes, each with its extent and its branch.

import { wordsOf } from "../annotation_page/words.js";
import { TextModel } from "./viewer.js";

/** @import { Branch, DraftData, Extent, SecondaryEdge } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

/** The width of a letter of a label, for those that the server has not measured. */
const LETTER = 5.6;

/** @type {(outer: Extent, inner: Extent) => boolean} */
export const holds = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];
/** @type {(branch: Branch) => Extent} */
export const extentOf = ({ edges }) => [edges[0], edges[edges.length - 1]];
/** @param {TreeNode} node */
export const isDone = ({ branch, children }) =>
  !children.length || Boolean(branch?.is_fixed && branch.relation !== null);
/** @type {(one: TreeNode, other: TreeNode) => number} Children come before their parents. */
export const inReadingOrder = (one, other) => one.stop - other.stop || other.first - one.first;

export class Draft {
  /** @param {DraftData} data */
  constructor(data) {
    this.data = data;
    this.model = new TextModel(data.viewer);
    this.tree = this.model.trees[0];
    this.characters = [...this.model.text];
    const branches = new Map(data.branches.map((branch) => [`${extentOf(branch)}`, branch]));
    for (const node of this.tree.nodes) {
      node.extent = [data.bounds[node.first], data.bounds[node.stop]];
      node.branch = branches.get(`${node.extent}`);
      if (node.children.length && !node.branch && node.parent) relabel(node, "unattached");
      if (node.children.length && !node.branch?.relation) node.ink = "muted";
    }
    this.nodes = new Map(this.tree.nodes.map((node) => [`${node.extent}`, node]));
    this.inner = this.tree.nodes.filter((node) => node.children.length).sort(inReadingOrder);
  }

  /**
   * The smallest node that holds an extent.
   * @param {Extent} extent
   */
  nodeOver(extent) {
    let node = this.tree.leaves.findLast((leaf) => leaf.extent[0] <= extent[0]) ?? this.tree.root;
    while (node.parent && !holds(node.extent, extent)) node = node.parent;
    return node;
  }

  /**
   * The numbers of an extent's EDUs, from 1.
   * @param {Extent} extent
   */
  caption([start, end]) {
    const [first, last] = [this.data.bounds.indexOf(start) + 1, this.data.bounds.indexOf(end)];
    return first === last ? `${first}` : `${first}–${last}`;
  }

  /** @param {Extent} extent */
  text([start, end]) {
    return this.characters.slice(start, end).join("").trim();
  }

  /**
   * Punctuation is among them.
   * @param {Extent} extent
   * @returns {{extent: Extent, isStop: boolean}[]}
   */
  words([from, to]) {
    return wordsOf(this.characters.slice(from, to).join("").trimEnd()).map(
      ({ start, end, isStop }) => ({
        extent: [from + start, from + end],
        isStop,
      }),
    );
  }

  /**
   * Such as "causal-cause, 3 → 1–2", where the arrow leads to the nucleus.
   * @param {Branch} branch
   */
  describe({ edges, nuclearity, relation }) {
    const parts = edges.slice(1).map((end, at) => this.caption([edges[at], end]));
    const joined =
      nuclearity === "NN" ? parts.join(" + ") : parts.join(nuclearity === "NS" ? " ← " : " → ");
    return `${relation ?? "no relation yet"}, ${joined}`;
  }

  /** @param {SecondaryEdge} edge */
  describeEdge({ relation, source, target }) {
    return `${relation}, ${this.caption(source)} → ${this.caption(target)}`;
  }

  /**
   * Those of the relation between its children.
   * @param {TreeNode} node
   */
  signalsOf(node) {
    const children = new Set(node.children.map((child) => `${child.extent}`));
    return this.data.signals.filter(
      ({ source }) => Array.isArray(source) && children.has(`${source}`),
    );
  }

  /** @param {TreeNode} node */
  secondaryEdgesOf({ extent }) {
    return this.data.secondaryEdges.filter(({ source, target }) =>
      [source, target].some((end) => `${end}` === `${extent}`),
    );
  }

  /**
   * Show a confirmation or a new label that the server has not answered yet.
   * @param {Branch} branch
   */
  foresee(branch) {
    const node = this.nodes.get(`${extentOf(branch)}`);
    if (!node || `${node.branch?.edges}` !== `${branch.edges}`) return;
    node.branch = { ...branch, is_fixed: true };
    node.nuclearity = branch.nuclearity;
    node.doubtful = false;
    if (branch.relation) relabel(node, branch.relation);
  }
}

/** @type {(node: TreeNode, label: string) => void} */
function relabel(node, label) {
  Object.assign(node, { label, lines: [label], labelWidth: LETTER * label.length });
}
