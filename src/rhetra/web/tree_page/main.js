// What each key and each click does.

import { byId } from "../annotation_page/dom.js";
import { placeBefore } from "../annotation_page/places.js";
import { keyOf } from "./connection.js";
import { isDone } from "./draft.js";
import * as editing from "./editing.js";
import { connect, markSignal, removeLast } from "./marking.js";
import { isDoubtful, moved, nextLeft } from "./moving.js";
import { Session } from "./session.js";
import { itemAt } from "./viewer.js";

/** @import { Editor } from "./editor.js" */
/** @import { TreeNode } from "./viewer.js" */

const session = new Session();
const { connection, picker, picture, text } = session;

/** @type {Record<string, (editor: Editor) => void>} */
const ACTIONS = {
  confirm: editing.confirm,
  confirmSubtree: editing.confirmSubtree,
  confirmAll: (editor) => editing.confirmSubtree(editor, editor.draft.tree.root),
  relabel: editing.relabel,
  swap: editing.swap,
  toggleFlat: editing.toggleFlat,
  attach: editing.attach,
  detach: editing.detach,
  dissolve: editing.dissolve,
  release: editing.release,
  split: editing.split,
  merge: editing.merge,
  toggleSentence: editing.toggleSentence,
  markSignal,
  connect,
  removeLast,
  undo: (editor) => editing.revisit(editor, "undo"),
  redo: (editor) => editing.revisit(editor, "redo"),
  accept: (editor) => editor.prompt?.accept(),
  cancel: (editor) => (picker.isOpen ? picker.close() : editor.select(editor.selected)),
  next(editor) {
    const { draft, selected } = editor;
    const next = nextLeft(draft, selected, isDoubtful) ?? nextLeft(draft, selected);
    if (next) editor.select(next);
    else session.openUnfinished();
  },
  listLeft(editor) {
    const left = editor.draft.inner.filter((node) => !isDone(node));
    const sureness = (/** @type {TreeNode} */ node) =>
      (node.branch?.relation && node.branch.confidence) || 0;
    left.sort((one, other) => sureness(one) - sureness(other));
    listNodes(editor, `Left to do: ${left.length}, the most doubtful first`, left);
  },
  find: (editor) =>
    listNodes(editor, "Go to an EDU, by its number or its words", editor.draft.tree.leaves),
  fold(editor) {
    picture.toggle(editor.selected);
    editor.draw({ holds: "both" });
  },
  toggleAll(editor) {
    picture.showsAll = !picture.showsAll;
    editor.draw({ refolds: true });
  },
  zoomIn: (editor) => zoom(editor, 1.2),
  zoomOut: (editor) => zoom(editor, 1 / 1.2),
  toggleProposing(editor) {
    if (!editor.snapshot.canPropose) return editor.say("Nothing is proposed for this document.");
    session.toggleProposing();
    if (session.proposes) editor.act({ kind: "propose" });
    else editor.say("Edits now leave the rest of the tree as it is. P turns proposing on again.");
  },
  topics: () => byId("topics-page").click(),
  previousDocument: () => session.step(-1),
  nextDocument: () => session.step(1),
  listDocuments: () => session.list(),
  toggleGuide: () => showGuide(Boolean(byId("guide").hidden)),
};

/** @type {Record<string, string>} */
const KEYS = {
  enter: "confirm",
  c: "confirmSubtree",
  f: "confirmAll",
  l: "relabel",
  s: "swap",
  h: "toggleFlat",
  a: "attach",
  x: "detach",
  delete: "dissolve",
  r: "release",
  "/": "split",
  m: "merge",
  b: "toggleSentence",
  i: "markSignal",
  e: "connect",
  backspace: "removeLast",
  n: "next",
  w: "listLeft",
  q: "find",
  " ": "fold",
  o: "toggleAll",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  p: "toggleProposing",
  t: "topics",
  "[": "previousDocument",
  "]": "nextDocument",
  d: "listDocuments",
  g: "toggleGuide",
  "?": "toggleGuide",
};

/** @type {(editor: Editor, question: string, nodes: TreeNode[]) => void} */
function listNodes(editor, question, nodes) {
  const choices = nodes.map((node) => ({
    name: `${node.caption} ${node.branch || !node.children.length ? node.label : "unattached"}`.trim(),
    detail: editor.draft.text(node.extent).slice(0, 300),
    aside: node.branch?.confidence ? `${Math.round(100 * node.branch.confidence)}%` : "",
    take: () => editor.select(node),
  }));
  picker.open(question, choices);
}

/** @type {(editor: Editor, factor: number) => void} */
function zoom(editor, factor) {
  picture.zoomBy(factor);
  editor.draw({ refolds: true });
}

/** @param {boolean} isShown */
function showGuide(isShown) {
  byId("guide").hidden = !isShown;
  byId("guide-button").ariaExpanded = `${isShown}`;
}

/**
 * Gives whether the key was used.
 * @param {KeyboardEvent} event
 * @param {boolean} isLate
 */
function press(event, isLate) {
  const { editor } = session;
  if (!editor) return false;
  if (picker.isOpen) return picker.press(event, isLate);
  const [back, on] = editor.draft.model.rightToLeft
    ? ["arrowright", "arrowleft"]
    : ["arrowleft", "arrowright"];
  const key = { [back]: "back", [on]: "on" }[keyOf(event)] ?? keyOf(event);
  const undoing = event.shiftKey ? "redo" : "undo";
  let action = key === "u" ? undoing : KEYS[key];
  if (isShortcut(event)) action = { z: undoing, y: "redo" }[key] ?? "";
  else if (editor.prompt?.press(key, event.shiftKey)) {
    editor.draw();
    return true;
  } else if (editor.prompt) action = { enter: "accept", escape: "cancel" }[key] ?? "";
  else {
    const next = moved(editor.draft, editor.selected, key);
    if (next) editor.select(next);
    if (next) return true;
  }
  // A key that is held down must not confirm what nobody has read.
  if (action && (!event.repeat || action === undoing)) ACTIONS[action](editor);
  return Boolean(action);
}

/**
 * AltGr, which some keyboards need for [ and ], counts as Ctrl and Alt together.
 * @param {KeyboardEvent} event
 */
function isShortcut({ metaKey, ctrlKey, altKey, key }) {
  return metaKey || (ctrlKey && !altKey) || (altKey && !"[]".includes(key));
}

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || event.isComposing || target.closest("dialog")) return;
  if (["Tab", "Shift"].includes(event.key) || /^F\d/.test(event.key)) return;
  if (target.matches("button, a") && ["Enter", " "].includes(event.key)) return;
  if (target === byId("guide") && /^(Arrow|Page)/.test(event.key)) return;
  if (!connection.isBusy) {
    if (press(event, false)) event.preventDefault();
  } else if (!isShortcut(event) || "zy".includes(keyOf(event))) {
    event.preventDefault();
    if (!event.repeat) connection.whenReady(() => press(event, true));
  }
});

// A button that took the focus would take the next Enter.
addEventListener("mousedown", (event) => {
  if (/** @type {Element} */ (event.target).closest("button, #diagram svg, #choices li, .edu"))
    event.preventDefault();
});

addEventListener("click", ({ target, detail }) => {
  const action = /** @type {Element} */ (target)
    .closest("[data-action]")
    ?.getAttribute("data-action");
  // The first click of a double click often puts another button under the mouse.
  if (action && (detail < 2 || ["undo", "redo", "next", "zoomIn", "zoomOut"].includes(action))) {
    connection.whenReady(() => {
      if (picker.isOpen && action !== "cancel") picker.close();
      if (session.editor) ACTIONS[action](session.editor);
    });
  } else if (target === byId("documents")) /** @type {HTMLDialogElement} */ (target).close();
});

byId("text").addEventListener("click", ({ target, detail }) => {
  const [word, edu] = [text.wordAt(target), text.eduAt(/** @type {Element} */ (target))];
  connection.whenReady(() => {
    const { editor } = session;
    if (!editor || !edu) return;
    if (picker.isOpen) picker.close();
    const { prompt, draft } = editor;
    if (prompt?.clickNode) prompt.clickNode(draft.nodeOver(edu));
    else if (prompt && word) {
      prompt.clickWord?.(word);
      editor.say(editor.note);
    } else if (word && detail === 2)
      editing.splitAt(editor, placeBefore(draft.characters, word[0]));
    else if (!prompt) editor.select(draft.nodeOver(edu), { holds: "text" });
  });
});

/** @type {TreeNode | null} The node on which the mouse went down. */
let dragged = null;

byId("diagram").addEventListener("pointerdown", ({ target, button }) => {
  dragged = button === 0 && !connection.isBusy ? itemAt(target) : null;
});

byId("diagram").addEventListener("pointerover", ({ target, buttons }) => {
  const over = itemAt(target);
  if (buttons === 1 && dragged && session.editor) {
    picture.show(session.editor.draft, dragged, {
      lit: over && over !== dragged ? over : undefined,
      mayMove: false,
    });
  }
});

byId("diagram").addEventListener("mouseup", ({ target, detail }) => {
  const [from, node, { editor }] = [dragged, itemAt(target), session];
  dragged = null;
  if (!editor || !from || connection.isBusy) return;
  if (picker.isOpen) picker.close();
  if (!node) editor.say(null);
  else if (editor.prompt?.clickNode) editor.prompt.clickNode(node);
  else if (node !== from) editing.attachTo(editor, from, node.extent);
  else if (detail !== 2) editor.select(node, { holds: "picture" });
  else if (picture.isFolded(node)) editor.draw({ refolds: true });
  else editing.relabel(editor);
});

new ResizeObserver(() => session.editor?.draw({ refolds: true })).observe(byId("panes"));
addEventListener("hashchange", () => session.start());
showGuide(innerWidth > 1700);
session.start();
