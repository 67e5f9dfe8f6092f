// What the tree page and the server send each other. Offsets count code points.

export type Nuclearity = "NS" | "SN" | "NN";
/** From the start of one EDU to the start of a later one, or to the end of the text. */
export type Extent = [number, number];

export interface Branch {
  /** Where each child starts, and where the last one ends. */
  edges: number[];
  nuclearity: Nuclearity;
  relation: string | null;
  is_fixed?: boolean;
  confidence?: number | null;
}

export interface SecondaryEdge {
  source: Extent;
  target: Extent;
  relation: string;
}

export interface Signal {
  source: Extent | SecondaryEdge;
  type: string;
  subtype: string;
  tokens: Extent[];
}

export interface DraftData {
  bounds: number[];
  sentences: number[];
  branches: Branch[];
  signals: Signal[];
  secondaryEdges: SecondaryEdge[];
  viewer: object;
}

export interface Relation {
  name: string;
  type: "rst" | "multinuc";
  gloss: string | null;
}

export interface Snapshot extends DraftData {
  number: number;
  step: number;
  canUndo: boolean;
  canRedo: boolean;
  canPropose: boolean;
  relations: Relation[];
  signalTypes: [string, string[]][];
  /** The topic layer, by sentence. A target of -1 is no link. */
  links: { target: number; isDecided: boolean }[];
  treeConflicts: { step: number; summary: string; at: number }[];
}

/** See annotation/trees/actions.py. */
export interface Action {
  kind: string;
  source?: Extent;
  target?: Extent;
  at?: number;
  nuclearity?: Nuclearity;
  relation?: string;
  branches?: Branch[];
  signals?: Signal[];
  conflict?: number;
}

export interface TreeEdit {
  action: Action;
  base: number;
  proposes: boolean;
}

export interface Overview {
  name: string;
  annotator: string;
  documents: { number: number; id: string; opening: string }[];
  trees: Record<number, { size: number; done: number; conflicts: number }>;
  lastTreeEdited: number | null;
  adjudicates: boolean;
}

/** A question that the page asks in its text or its diagram. */
export interface Prompt {
  hint: string;
  /** Gives whether it used the key. Left and right come as "back" and "on". */
  press(key: string, withShift: boolean): boolean;
  accept(): void;
  clickNode?(node: import("./viewer.js").TreeNode): void;
  clickWord?(word: Extent): void;
  /** What it shows: a stretch of EDUs, picked words, and the word at its cursor. */
  target?: Extent;
  picked?: Extent[];
  cursor?: Extent;
  /** Whether the cursor stands for the place before its word. */
  isCaret?: boolean;
}
