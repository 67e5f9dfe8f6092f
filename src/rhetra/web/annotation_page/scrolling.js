// Keeping the picked words in sight, in a sentence that is taller than the window.

const MARGIN = 12;

/**
 * Scroll no more than it takes to show the picked words. Where they do not all fit, show the end
 * that the arrow keys move.
 * @param {Element} view
 * @param {boolean} isMovingStart
 */
export function revealPicked(view, isMovingStart) {
  const boxes = [...view.querySelectorAll(".picked")].map((piece) => piece.getBoundingClientRect());
  if (!boxes.length) return;
  const frame = view.getBoundingClientRect();
  const least = Math.max(...boxes.map(({ bottom }) => bottom)) + MARGIN - frame.bottom;
  const most = Math.min(...boxes.map(({ top }) => top)) - MARGIN - frame.top;
  if (least > most) view.scrollTop += isMovingStart ? most : least;
  else view.scrollTop += Math.max(least, Math.min(0, most));
}
