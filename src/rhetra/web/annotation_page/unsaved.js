// What is not yet part of the saved work: the status, the conflicts and the refused edits.

import { quoted } from "./direction.js";
import { byId, counted, element, setText } from "./dom.js";
import { without } from "./topics.js";

/** @import { Saver } from "./saver.js" */
/** @import { Conflict, Edit, HeldEdit, Target, Topic } from "./types.js" */

/** @typedef {(conflict: Conflict, choice: Omit<Edit, "id">) => void} Settle */

// One F can meet thousands of conflicts. The others come into view as these are settled.
const MOST_SHOWN = 50;
let drawn = "";

/**
 * @param {Saver} saver
 * @param {Settle} settle
 */
export function drawUnsaved(saver, settle) {
  drawStatus(saver);
  const { conflicts, refused } = saver;
  // Drawing it again for nothing would take the focus from its buttons.
  const state = JSON.stringify([conflicts, refused.map(({ edit }) => edit.id)]);
  if (state === drawn) return;
  drawn = state;
  const panel = byId("unsettled");
  const documents = [...new Set(refused.map((held) => held.document))];
  const refusals = documents.map((number) => refusalOf(saver, number));
  panel.replaceChildren(...refusals, ...(conflicts.length ? listOf(conflicts, settle) : []));
  panel.hidden = !panel.children.length;
}

/** @param {Saver} saver */
function drawStatus({ pending, refused, conflicts, stall, isOnlyCopy }) {
  let [state, text] = ["saved", "Saved"];
  if (stall || refused.length) [state, text] = ["stalled", "Not saved"];
  else if (pending.length) [state, text] = ["saving", "Saving…"];
  else if (conflicts.length) [state, text] = ["stalled", counted(conflicts.length, "conflict")];
  byId("saving").dataset.state = state;
  setText(byId("saving"), text);
  const edits = counted(pending.length, "edit");
  const waiting = isOnlyCopy
    ? `Keep this tab open: it holds ${edits}, and the browser's storage is full or turned off.`
    : `This browser holds ${edits}, and keeps trying.`;
  byId("stall").hidden = !stall;
  setText(byId("stall"), stall ? `${stall} ${waiting}` : "");
}

/**
 * @param {Conflict[]} conflicts
 * @param {Settle} settle
 */
function listOf(conflicts, settle) {
  const advice = "Two tabs, or two joined sentences, disagree. Both are kept until you choose one.";
  const heading = element("header", "", element("p", "", advice));
  if (conflicts.length > 1) {
    /** @param {boolean} takesLate */
    const forAll = (takesLate) => () =>
      conflicts.forEach((conflict) => settle(conflict, choiceIn(conflict, takesLate)));
    heading.append(
      button(forAll(false), `Keep all ${conflicts.length} as saved`),
      button(forAll(true), `Use all ${conflicts.length} others`),
    );
  }
  return [heading, ...conflicts.slice(0, MOST_SHOWN).map((each) => conflictOf(each, settle))];
}

/**
 * @param {Conflict} conflict
 * @param {Settle} settle
 */
function conflictOf(conflict, settle) {
  const link = element("a", "", quoted(conflict.title));
  link.href = `#${conflict.document}`;
  const place = element("b", "", link, `, sentence ${conflict.sentence + 1}:`);
  const choices = /** @type {const} */ (["saved", "late"]).map((side) => {
    const { text } = conflict[side];
    let name = text ? "the event" : "no event";
    if (conflict.part === "link") name = targetName(conflict[side].value);
    const label = side === "saved" ? `Keep as saved: ${name}` : `Use the other: ${name}`;
    const choose = () => settle(conflict, choiceIn(conflict, side === "late"));
    return button(choose, element("span", "", label), " ", quoted(text));
  });
  return element("div", "conflict", element("p", "", place, " ", quoted(conflict.text)), ...choices);
}

/**
 * A choice is an edit like any other, so it can be made in an outage.
 * @param {Conflict} conflict
 * @param {boolean} takesLate
 */
function choiceIn({ number, sentence, part, saved, late, layout }, takesLate) {
  /** @type {Omit<Edit, "id">} */
  const choice = { links: [], topics: [], settles: [number], layout };
  if (!takesLate) return choice;
  if (part === "link") {
    choice.links.push({ sentence, before: saved.value, after: late.value });
  } else {
    const [before, after] = [saved, late].map(({ value }) => (value ? [value] : []));
    choice.topics.push({ sentence, before, after });
  }
  return choice;
}

/**
 * @param {Saver} saver
 * @param {number} document
 */
function refusalOf(saver, document) {
  const refused = saver.refused.filter((held) => held.document === document);
  const title = refused.find((held) => held.title)?.title ?? `Document ${document}`;
  const reasons = [...new Set(refused.map(({ reason }) => reason))].join(" ");
  const edits = counted(refused.length, "edit");
  return element(
    "div",
    "refused",
    element("p", "", element("b", "", quoted(title)), `: ${edits} cannot be saved. ${reasons}`),
    element("p", "quiet", refused.flatMap(changesIn).join("; ")),
    button(() => saver.discard(refused), `Discard ${edits}`),
  );
}

/** @param {HeldEdit} held */
function changesIn({ edit, texts }) {
  const links = edit.links.map((link) => `sentence ${link.sentence + 1}: ${targetName(link.after)}`);
  const topics = edit.topics.flatMap(({ sentence, before, after }) => {
    /** @param {Topic} topic */
    const name = ({ kind, start, end, implied }) => {
      const words = implied ?? [...(texts?.[sentence] ?? "")].slice(start ?? 0, end ?? 0).join("");
      return words ? `${kind} “${words}”` : `${kind} at characters ${start} to ${end}`;
    };
    return [
      ...without(before, after).map((topic) => `sentence ${sentence + 1}: no ${name(topic)}`),
      ...without(after, before).map((topic) => `sentence ${sentence + 1}: ${name(topic)}`),
    ];
  });
  const mends = edit.mend ? [edit.mend.splits ? "a sentence break" : "no sentence break"] : [];
  const { kind, relation = "" } = edit.tree?.action ?? {};
  return [...links, ...topics, ...mends, ...(kind ? [`tree: ${kind} ${relation}`.trim()] : [])];
}

/** @param {Target} target */
function targetName(target) {
  if (target === null) return "undecided";
  return target < 0 ? "no link" : `link to ${target + 1}`;
}

/**
 * @param {() => void} onclick
 * @param {(Node | string)[]} label
 */
function button(onclick, ...label) {
  return Object.assign(element("button", "", ...label), { onclick });
}
