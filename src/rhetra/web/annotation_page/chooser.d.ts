// The types of chooser.js, for the scripts that are checked.

export interface Entry {
  number: number;
  id: string;
  opening: string;
  decided: number;
  size: number | string;
}

export function chooseDocument(
  documents: Entry[],
  current: number | undefined,
  open: (number: number) => void,
): (newer: Entry[]) => void;
