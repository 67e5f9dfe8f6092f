// Which way a sentence runs.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// A name of several capitalised words, such as "New York Times", counts as one word.
const WORD = /\p{Lu}[\p{L}\p{M}]*(?:\s+\p{Lu}[\p{L}\p{M}]*)*|\p{L}[\p{L}\p{M}]*/gu;
// Under a half, as Hebrew and Arabic quote Latin words more often than the reverse. Not tuned.
const ENOUGH = 0.4;

/**
 * The share of the words that are in a right-to-left script; NaN where there are no words.
 * @param {string} text
 */
function rightToLeftShare(text) {
  const words = text.match(WORD) ?? [];
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length / words.length;
}

/**
 * A browser goes by the first letter, which is wrong for a Hebrew sentence that opens with a
 * Latin name. This goes by all the words. In a right-to-left document, only a sentence that is
 * wholly in another script runs left to right.
 * @param {string[]} texts A document's sentences.
 * @returns {("ltr" | "rtl")[]}
 */
export function directionsOf(texts) {
  const isDocumentRightToLeft = rightToLeftShare(texts.join(". ")) >= ENOUGH;
  return texts.map(rightToLeftShare).map((share) => {
    const isRightToLeft = isDocumentRightToLeft ? share !== 0 : share >= ENOUGH;
    return isRightToLeft ? "rtl" : "ltr";
  });
}

/**
 * A document's words, for use within one of the page's own sentences.
 * @param {string} text
 */
export function quoted(text) {
  const [dir] = directionsOf([text]);
  return Object.assign(document.createElement("bdi"), { dir, textContent: text });
}

/**
 * Which way a piece of a sentence runs. Undefined if it follows the sentence, having letters of
 * both kinds or of neither.
 * @param {string} text
 */
export function directionOfPiece(text) {
  const share = rightToLeftShare(text);
  return share === 0 || share === 1 ? ["ltr", "rtl"][share] : undefined;
}
