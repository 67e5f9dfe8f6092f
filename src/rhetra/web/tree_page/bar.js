// The header and the bar at the bottom: where the work stands, and what can be done next.

import { quoted } from "../annotation_page/direction.js";
import { byId, counted, element, setText } from "../annotation_page/dom.js";
import { isDone } from "./draft.js";
import { isDoubtful } from "./moving.js";

/** @import { Editor } from "./editor.js" */
/** @import { Action, Signal } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

const MOST_ANCESTORS = 3;

/** @param {Editor} editor */
export function drawHeader({ session, draft, snapshot }) {
  const { project, place, title = "" } = session;
  if (!project) return;
  const size = draft.tree.leaves.length - 1;
  const left = draft.inner.filter((node) => !isDone(node));
  const done = left.reduce((sum, node) => sum - node.children.length + 1, size);
  const doubtful = left.filter((node) => node.doubtful).length;
  document.title = `${title} · ${project.annotator} · ${project.name}`;
  document.body.classList.toggle("finished", done === size);
  setText(byId("title"), title);
  setText(byId("place"), `${place + 1} of ${project.documents.length}`);
  setText(byId("annotator"), project.annotator);
  const count = `${done} of ${size} done${doubtful ? `, ${doubtful} doubtful` : ""}`;
  setText(byId("count"), done === size ? "Finished" : count);
  Object.assign(byId("progress"), { max: size || 1, value: size ? done : 1 });
  Object.assign(byId("topics-page"), { href: `./#${snapshot.number}` });
  Object.assign(byId("adjudication-page"), {
    href: `adjudication#${snapshot.number}`,
    hidden: !project.adjudicates,
  });
  const proposing = button("toggleProposing");
  proposing.hidden = !snapshot.canPropose;
  proposing.ariaPressed = `${session.proposes}`;
  button("toggleAll").ariaPressed = `${session.picture.showsAll}`;
  button("previousDocument").disabled = place <= 0;
  button("nextDocument").disabled = place >= project.documents.length - 1;
}

/** @param {Editor} editor */
export function drawBar(editor) {
  const { draft, selected, prompt, note, snapshot, session } = editor;
  setText(byId("message"), prompt?.hint ?? note ?? describe(editor));
  setText(byId("spoken"), `EDU ${selected.caption}: ${draft.text(selected.extent).slice(0, 300)}`);
  byId("actions").hidden = Boolean(prompt);
  byId("prompt").hidden = !prompt;
  document.body.classList.toggle("picks-words", Boolean(prompt?.clickWord));
  const isHeld = session.connection.saver.pending.length > 0;
  button("undo").disabled = !snapshot.canUndo && !isHeld;
  button("redo").disabled = !snapshot.canRedo && !isHeld;
  setText(
    byId("next-label"),
    draft.inner.some((node) => !isDone(node) && isDoubtful(node)) ? "Next doubtful" : "Next",
  );
  const chips = (prompt ? [] : removables(editor)).map(({ kind, words, action }) => {
    const chip = element("button", "", element("span", "quiet", kind), quoted(words), "×");
    chip.title = chip.ariaLabel = `Remove ${kind} ${words}`;
    chip.onclick = () => session.connection.whenReady(() => editor.act(action));
    return element("li", "", chip);
  });
  byId("topics").replaceChildren(...chips);
}

/**
 * The selected node's signals and secondary edges.
 * @param {Editor} editor
 * @returns {{kind: string, words: string, action: Action}[]}
 */
export function removables({ draft, selected }) {
  /** @param {Signal} signal */
  const ofSignal = (signal) => ({
    kind: signal.subtype || signal.type,
    words: signal.tokens.map((token) => draft.text(token)).join(" "),
    action: { kind: "unmark", signals: [signal] },
  });
  const edges = draft.secondaryEdgesOf(selected).flatMap((edge) => [
    {
      kind: "secondary edge",
      words: draft.describeEdge(edge),
      action: { kind: "disconnect", ...edge },
    },
    ...draft.data.signals
      .filter(({ source }) => JSON.stringify(source) === JSON.stringify(edge))
      .map(ofSignal),
  ]);
  const bearer = selected.children.length ? selected : (selected.parent ?? selected);
  return [...draft.signalsOf(bearer).map(ofSignal), ...edges];
}

/**
 * The nodes above the top of the diagram.
 * @param {Editor} editor
 */
export function drawTrail(editor) {
  /** @type {TreeNode[]} */
  const above = [];
  for (let node = editor.session.picture.top?.parent; node; node = node.parent) above.unshift(node);
  const steps = above.slice(-MOST_ANCESTORS).map((node) => {
    const step = element("button", isDone(node) ? "" : "quiet", `${node.caption} ${node.label}`);
    return Object.assign(step, { tabIndex: -1, onclick: () => editor.select(node) });
  });
  const skipped = above.length > steps.length ? ["…"] : [];
  byId("trail").replaceChildren(...(steps.length ? ["Within", ...skipped, ...steps] : []));
}

/** @param {Editor} editor */
export function drawConflicts(editor) {
  const { draft, snapshot } = editor;
  const rows = snapshot.treeConflicts.map(({ step, summary, at }) => {
    const node = draft.nodeOver([at - 1, at + 1]);
    const saved = node.branch ? draft.describe(node.branch) : node.caption;
    /** @type {(kind: string, label: string) => HTMLElement} */
    const choice = (kind, label) =>
      Object.assign(element("button", "", label), {
        onclick: () => editor.act({ kind, conflict: step }, node.extent),
      });
    const advice = `Two edits disagree at ${node.caption}. Both versions are kept until you choose.`;
    return element(
      "p",
      "",
      advice,
      choice("keep_saved", `Keep as saved: ${saved}`),
      choice("use_late", `Use the other: ${summary}`),
    );
  });
  const panel = byId("tree-conflicts");
  // Drawing it again for nothing would take the focus from its buttons.
  if (
    panel.textContent !== rows.map((row) => row.textContent).join("") ||
    panel.dataset.step !== `${snapshot.step}`
  ) {
    panel.replaceChildren(...rows);
  }
  Object.assign(panel, { hidden: !rows.length }).dataset.step = `${snapshot.step}`;
}

/** @param {Editor} editor */
export function describe({ draft, selected, snapshot }) {
  const node = selected.children.length ? selected : selected.parent;
  const prefix = node === selected ? "" : `EDU ${selected.caption}. `;
  if (!node) return "This text is one EDU. / splits it.";
  if (!node.branch && node === selected)
    return `${counted(node.children.length, "part")} that are not attached yet.`;
  if (!node.branch) return `${prefix}It is not attached. A attaches it to a neighbour.`;
  const { is_fixed: isFixed, confidence, relation } = node.branch;
  const sureness = confidence && relation ? `, ${Math.round(100 * confidence)}% sure` : "";
  const gloss = snapshot.relations.find(({ name }) => name === relation)?.gloss ?? "";
  return `${prefix}${isFixed ? "Yours" : `Proposed${sureness}`}: ${draft.describe(node.branch)}. ${gloss}`;
}

/** @param {string} action */
function button(action) {
  return /** @type {HTMLButtonElement} */ (document.querySelector(`[data-action="${action}"]`));
}
