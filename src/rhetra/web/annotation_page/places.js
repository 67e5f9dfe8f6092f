// Where a sentence or an EDU may start.

/**
 * A unit that begins with a word starts before any quotation mark or bracket that opens it.
 * @param {string[]} characters
 * @param {number} start Of the word.
 */
export function placeBefore(characters, start) {
  let at = start;
  while (at > 0 && /\p{P}/u.test(characters[at - 1])) at--;
  if (at === 0 || /\s/.test(characters[at - 1])) return at;
  at = start;
  while (/[\p{Ps}\p{Pi}]/u.test(characters[at - 1])) at--;
  return at;
}
