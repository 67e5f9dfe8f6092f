// The types of words.js, for the scripts that are checked.

export function folded(text: string): string;
export function wordsOf(text: string): { start: number; end: number; isStop: boolean }[];
