// What the server tells the adjudicator's page. See web/adjudication_data.py.

import type { Branch, DraftData } from "../tree_page/types.js";

interface Choices<Kind, Value> {
  kind: Kind;
  /** An offset, which with the kind names the dispute. */
  at: number;
  /** Each annotator's name and choice. */
  choices: [string, Value][];
  final: Value | null;
  isDecided: boolean;
}

export type Dispute =
  | Choices<"edu", boolean>
  | Choices<"node", Branch | null>
  | (Choices<"link", number> & { sentence: number });

export interface Case {
  number: number;
  id: string;
  text: string;
  sentences: { start: number; text: string }[];
  layout: string;
  step: number | null;
  final: DraftData | null;
  trees: (DraftData & { name: string })[];
  disputes: Dispute[];
}
