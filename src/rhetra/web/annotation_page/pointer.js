// What the mouse means, where the browser's own reading would mislead.

const CONTROLS = "button, a, input, [role=option], .sentence";

/**
 * The first click of a double click often puts another control under the mouse, such as "Keep the
 * rest" in place of "Cancel". The second click is not meant for that one.
 */
export function ignoreStrayClicks() {
  /** @type {Element | null} */
  let first = null;
  /** @param {MouseEvent} event */
  function check(event) {
    const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
    if (event.detail <= 1) first = control;
    // A link's button stays in place, but a second click would link the next sentence there too.
    else if (control !== first || control?.matches(".link-here")) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }
  addEventListener("click", check, { capture: true });
}

/**
 * The sentence that the selected words belong to, wherever the drag ends: the first one, from where
 * it began, that has some of them. Undefined if there is none.
 * @returns {number | undefined}
 */
export function selectedSentence() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const isBackward =
    range.endContainer === selection.anchorNode && range.endOffset === selection.anchorOffset;
  const anchor = selection.anchorNode;
  let row = (anchor instanceof Element ? anchor : anchor?.parentElement)?.closest(".sentence");
  while (row instanceof HTMLElement && range.intersectsNode(row)) {
    if (partIn(range, row).toString().trim()) return Number(row.dataset.index);
    row = isBackward ? row.previousElementSibling : row.nextElementSibling;
  }
  return undefined;
}

/**
 * Leave only what lies in that sentence's text selected, as that is what a key will mark.
 * @param {Element} row
 */
export function trimSelection(row) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return;
  const part = partIn(selection.getRangeAt(0), row);
  selection.removeAllRanges();
  selection.addRange(part);
}

/**
 * The part of a range that lies in a row's text; collapsed if there is none.
 * @param {Range} range
 * @param {Element} row
 */
function partIn(range, row) {
  const part = new Range();
  part.selectNodeContents(row.querySelector(".text") ?? row);
  if (range.compareBoundaryPoints(Range.START_TO_START, part) > 0) {
    part.setStart(range.startContainer, range.startOffset);
  }
  if (range.compareBoundaryPoints(Range.END_TO_END, part) < 0) {
    part.setEnd(range.endContainer, range.endOffset);
  }
  return part;
}
