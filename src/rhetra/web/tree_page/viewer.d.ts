// The types of viewer.js, which the server joins from the viewer's scripts in render/assets.

import type { Branch, Extent, Nuclearity } from "./types.js";

export interface TreeNode {
  /** Its EDUs are those from `first` up to `stop`. */
  first: number;
  stop: number;
  parent: TreeNode | null;
  children: TreeNode[];
  /** The leaf that stands for it when it is folded. */
  head: TreeNode;
  width: number;
  depth: number;
  nuclearity: Nuclearity | null;
  caption: string;
  label: string;
  labelWidth: number;
  lines: string[];
  ink: string;
  doubtful: boolean;
  /** These two are added by draft.js. */
  extent: Extent;
  branch?: Branch;
}

export interface Tree {
  root: TreeNode;
  nodes: TreeNode[];
  leaves: TreeNode[];
}

export class TextModel {
  constructor(record: object);
  text: string;
  rightToLeft: boolean;
  trees: Tree[];
}

export interface Folding {
  top: TreeNode;
  folded: Set<TreeNode>;
  shown(): TreeNode[];
  isOpen(node: TreeNode): boolean;
  toggle(node: TreeNode): void;
}

export class DiagramView {
  constructor(model: TextModel, tree: Tree);
  folding: Folding;
  scroller: HTMLElement;
  groups: Map<TreeNode, SVGGElement>;
  zoom: number;
  zoomBy(factor: number): void;
  fit(): void;
  draw(): void;
  mark(name: "selected" | "lit", node: TreeNode | null): void;
  reveal(node: TreeNode): void;
}

export function itemAt(element: EventTarget | null): TreeNode | null;
export function bringInto(scroller: Element, box: DOMRect): void;
