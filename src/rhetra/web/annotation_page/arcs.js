// The links, as arcs in the margin. Only those in or near the window are drawn.

import { byId } from "./dom.js";
import { NO_LINK } from "./work.js";

const COLOURS = 6;
const MIDDLE = 20; // of a sentence's number, from the top of its row
const APART = 4; // an arc arrives a little above the middle, and leaves a little below
const REJECTIONS = { deleted: "×", replaced: "=" };

export function drawArcs(work, rows, cursor, candidate) {
  const view = document.querySelector("main");
  const firstBelow = (y) => search(rows.items, (item) => item.offsetTop >= y);
  const first = firstBelow(view.scrollTop - view.clientHeight);
  const stop = firstBelow(view.scrollTop + 2 * view.clientHeight);
  const edge = byId("arcs").clientWidth + 1;
  const chains = work.chains();
  const arcs = [];

  function add(source, target, className, sign) {
    if (target === NO_LINK || target < first) return;
    const top = rows.items[source].offsetTop + MIDDLE + APART;
    const bottom = rows.items[target].offsetTop + MIDDLE - APART;
    const width = (edge - 6) * (1 - 0.72 / (target - source) ** 0.55);
    const arc = shape("g", { class: className }, line(edge, top, bottom, width));
    if (sign) {
      arc.append(shape("text", { x: edge - width, y: (top + bottom) / 2 }, sign));
    } else {
      arc.append(shape("path", { class: "head", d: `M${edge} ${bottom}l-9 -5v9z` }));
      if (source !== cursor || candidate === null) colour(arc, chains[source]);
    }
    if (source === cursor) arcs.push(arc); // on top
    else arcs.unshift(arc);
  }

  for (let index = 0; index < stop; index++) {
    const verdict = work.verdictOn(index);
    if (verdict in REJECTIONS) {
      add(index, work.sentences[index].proposal, "rejected", REJECTIONS[verdict]);
    }
    if (index === cursor && candidate !== null) {
      add(index, candidate, "candidate current");
    } else {
      const kind = verdict === "undecided" ? "proposed" : "decided";
      add(index, work.targetOf(index), index === cursor ? `${kind} current` : kind);
    }
  }
  byId("arcs").replaceChildren(...arcs);
  for (let index = first; index < stop; index++) colour(rows.items[index], chains[index]);
}

function line(edge, top, bottom, width) {
  const bend = Math.min((bottom - top) / 2, 70);
  const left = edge - width;
  const d = `M${edge} ${top}Q${left} ${top} ${left} ${top + bend}V${bottom - bend}
    Q${left} ${bottom} ${edge - 7} ${bottom}`;
  return shape("path", { class: "line", d });
}

function colour(target, chain) {
  const wanted = chain === undefined ? undefined : `${chain % COLOURS}`;
  if (wanted === undefined) delete target.dataset.chain;
  else if (target.dataset.chain !== wanted) target.dataset.chain = wanted;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("arcs").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The first item that passes a test which all later ones pass too. */
function search(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
