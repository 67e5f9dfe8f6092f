// Secondary edges, which run below the diagram so that they cross none of its words.

import { arrowhead, lettered, stroke, svg } from "./viewer.js";

/** @import { Draft } from "./draft.js" */
/** @import { Extent } from "./types.js" */
/** @import { DiagramView } from "./viewer.js" */

// In pixels: between two edges, below a node's words, and between the ends at one node.
const [LANE, GAP, APART] = [22, 12, 10];
/** Half the width of a letter of a label. */
const HALF_LETTER = 3.2;
const INK = "accent";

/**
 * An end that is folded away is drawn at the node that hides it, and one that lies outside the
 * picture at the picture's edge.
 * @param {DiagramView} view
 * @param {Draft} draft
 */
export function drawSecondaryEdges({ folding, places, picture, zoom }, draft) {
  const box = picture.viewBox.baseVal;
  /** @param {Extent} extent */
  const placeOf = (extent) => {
    const node = draft.nodeOver(extent);
    return folding.holds(node) ? places.get(folding.standIn(node)) : undefined;
  };
  const shown = draft.data.secondaryEdges.filter(
    ({ source, target }) => placeOf(source) !== placeOf(target),
  );
  const top = box.height;
  shown.forEach((edge, lane) => {
    const y = top + LANE * (lane + 1);
    const [from, to] = [edge.source, edge.target].map((extent, side) => {
      const place = placeOf(extent);
      if (!place) {
        const isBefore = extent[0] < folding.top.extent[0];
        return { x: isBefore === draft.model.rightToLeft ? box.width - 1 : 1, y, bracket: "" };
      }
      const { left, right, bottom } = place;
      const x = (left + right) / 2 + APART * (side + 2 * (lane % 3) - 2.5);
      return { x, y: bottom + GAP, bracket: `M${left + 5} ${bottom + GAP - 4}v4H${right - 5}v-4` };
    });
    const line = `M${from.x} ${from.y}V${y}H${to.x}V${to.y}`;
    const head = stroke(arrowhead([to.x, to.y], [to.bracket ? to.x : from.x, y]), INK);
    head.setAttribute("fill", `var(--${INK})`);
    const label = draft.describeEdge(edge);
    const half = HALF_LETTER * label.length;
    const x = Math.max(half, Math.min(box.width - half, (from.x + to.x) / 2));
    const shapes = [stroke(from.bracket + to.bracket + line, INK), head];
    picture.append(svg("g", { class: "secondary" }, shapes, lettered(x, y - 4, label, 11, INK)));
  });
  if (!shown.length) return;
  box.height = top + LANE * shown.length + GAP;
  picture.setAttribute("height", `${box.height * zoom}`);
}
