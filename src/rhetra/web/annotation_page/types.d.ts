// What the page and the server send each other. Sentences count from 0.

import type { Nuclearity, TreeEdit } from "../tree_page/types.js";

export interface Topic {
  kind: "object" | "event";
  start: number | null;
  end: number | null;
  implied: string | null;
}

/** A later sentence; -1 for no link; null while the sentence is undecided. */
export type Target = number | null;

export interface Edit {
  id: string;
  links: { sentence: number; before: Target; after: Target }[];
  topics: { sentence: number; before: Topic[]; after: Topic[] }[];
  /** The numbers of the conflicts in which this edit is the annotator's choice. */
  settles?: number[];
  /** Puts in or takes out the sentence break at an offset into the document. */
  mend?: { at: number; splits: boolean };
  /** Names the division into sentences that the numbers refer to. */
  layout?: string;
  tree?: TreeEdit;
}

/** The node that joins a sentence to the text before it, with the sentences on each side. */
export interface TreeRelation {
  relation: string | null;
  nuclearity: Nuclearity;
  isFixed: boolean;
  sentences: [number, number][];
}

/** An edit as the browser's storage holds it. The first release stored only these first two. */
export interface HeldEdit {
  document: number;
  edit: Edit;
  title?: string;
  /** The text of each sentence whose topics it changes. */
  texts?: Record<number, string>;
}

export interface Version<Value> {
  value: Value;
  /** The target sentence, or the event's words. */
  text: string;
}

/** Two values for one sentence's link or event: the one in the work, and one that came late. */
export type Conflict = {
  number: number;
  document: number;
  title: string;
  sentence: number;
  text: string;
  layout: string;
} & (
  | { part: "link"; saved: Version<Target>; late: Version<Target> }
  | { part: "event"; saved: Version<Topic | null>; late: Version<Topic | null> }
);

export interface Receipt {
  revision: number;
  /** Whether the result may differ from what this tab shows. */
  isMerged: boolean;
}
