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
  /** Whether its satellite stands beside its parent's, so that it has no span of its own. */
  flat: boolean;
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
  holds(node: TreeNode): boolean;
  standIn(node: TreeNode): TreeNode;
  toggle(node: TreeNode): void;
}

export class DiagramView {
  constructor(model: TextModel, tree: Tree);
  folding: Folding;
  scroller: HTMLElement;
  groups: Map<TreeNode, SVGGElement>;
  places: Map<TreeNode, { left: number; right: number; bottom: number }>;
  picture: SVGSVGElement;
  zoom: number;
  zoomBy(factor: number): void;
  fit(): void;
  draw(): void;
  mark(name: "selected" | "lit", node: TreeNode | null): void;
  reveal(node: TreeNode): void;
}

export function svg(tag: string, attributes: object, ...children: (Node | Node[])[]): SVGElement;
export function stroke(d: string, ink: string): SVGElement;
export function lettered(x: number, y: number, text: string, size: number, ink: string): SVGElement;
export function arrowhead(tip: number[], behind: number[]): string;
export function itemAt(element: EventTarget | null): TreeNode | null;
export function bringInto(scroller: Element, box: DOMRect): void;
