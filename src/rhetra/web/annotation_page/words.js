// Places in a sentence. Like the project's, these count code points, and not UTF-16 units.

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const BLANK = /^[\s\p{Cf}]+$/u;
// Unicode counts # and % as punctuation, but they are read out, as $ and + are.
const PUNCTUATION = /^[^\P{P}#%‰٪％]+$/u;
// No segmenter agrees with every reader on Chinese or Japanese words, so these go by character.
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]+$/u;

const lengthOf = (text) => [...text].length;
export const slice = (text, { start, end }) => [...text].slice(start, end).join("");

export const folded = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');

/** Punctuation is among them, as it can be typed, but the arrow keys pass over it. */
export function wordsOf(text) {
  const words = [];
  let start = 0;
  for (const { segment } of segmenter.segment(text)) {
    for (const piece of UNSPACED.test(segment) ? segment : [segment]) {
      const end = start + lengthOf(piece);
      if (!BLANK.test(piece)) words.push({ start, end, isStop: !PUNCTUATION.test(piece) });
      start = end;
    }
  }
  return words.some(({ isStop }) => isStop) ? words : [{ start: 0, end: start, isStop: true }];
}

/** Each run of words that begins with what was typed, as `[first word, last word]`. */
export function findPhrase(text, words, typed) {
  const characters = [...text];
  const wanted = folded(typed).trim();
  if (!wanted) return [];
  const found = [];
  words.forEach(({ start }, first) => {
    for (let last = first; last < words.length; last++) {
      const phrase = folded(characters.slice(start, words[last].end).join(""));
      if (phrase.startsWith(wanted)) found.push([first, last]);
      if (phrase.startsWith(wanted) || !wanted.startsWith(phrase)) break;
    }
  });
  return found;
}

/** What the mouse has selected within an element, without white space at its ends; or null. */
export function selectedIn(holder) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(holder)) return null;
  const range = selection.getRangeAt(0);
  const textBefore = (node, offset, otherwise) => {
    if (!holder.contains(node)) return otherwise;
    const before = new Range();
    before.setStart(holder, 0);
    before.setEnd(node, offset);
    return before.toString();
  };
  const skipped = textBefore(range.startContainer, range.startOffset, "");
  const upToEnd = textBefore(range.endContainer, range.endOffset, holder.textContent).trimEnd();
  const chosen = upToEnd.slice(skipped.length).trimStart();
  const end = lengthOf(upToEnd);
  return chosen ? { start: end - lengthOf(chosen), end } : null;
}
