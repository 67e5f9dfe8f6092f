// What each key and each click does.

import { drawRefusal } from "./bar.js";
import { byId } from "./dom.js";
import { ignoreStrayClicks } from "./pointer.js";
import { Session } from "./session.js";

const session = new Session();

const ACTIONS = {
  move: (editor, step) => editor.moveTo(editor.cursor + step),
  keep: (editor) => editor.keep(),
  unlink: (editor) => editor.unlink(),
  linkAhead: (editor, step) => editor.link(editor.cursor + step),
  chooseTarget: (editor) => editor.chooseTarget(),
  reopen: (editor) => editor.reopen(),
  keepRest: (editor) => editor.keepRest(),
  markObject: (editor) => editor.mark("object"),
  markEvent: (editor) => editor.mark("event"),
  takeOffer: (editor) => editor.takeOffer(),
  split: (editor) => editor.split(),
  join: (editor) => editor.join(),
  openTree: () => byId("tree-page").click(),
  unmark: (editor, at) => editor.unmark(at),
  undo: (editor) => editor.undo(),
  redo: (editor) => editor.redo(),
  nextUndecided: () => session.goOn(),
  previousDocument: () => session.step(-1),
  nextDocument: () => session.step(1),
  listDocuments: () => session.list(),
  toggleGuide: () => showGuide(byId("guide").hidden),
  dismiss: () => drawRefusal(""),
};

const KEYS = {
  arrowdown: ["move", 1],
  arrowup: ["move", -1],
  j: ["move", 1],
  k: ["move", -1],
  pagedown: ["move", 10],
  pageup: ["move", -10],
  home: ["move", -Infinity],
  end: ["move", Infinity],
  enter: ["keep"],
  " ": ["keep"],
  x: ["unlink"],
  delete: ["unlink"],
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((step) => [step, ["linkAhead", step]])),
  "=": ["chooseTarget"],
  r: ["reopen"],
  f: ["keepRest"],
  o: ["markObject"],
  e: ["markEvent"],
  a: ["takeOffer"],
  "/": ["split"],
  m: ["join"],
  t: ["openTree"],
  backspace: ["unmark"],
  u: ["undo"],
  n: ["nextUndecided"],
  "[": ["previousDocument"],
  "]": ["nextDocument"],
  d: ["listDocuments"],
  g: ["toggleGuide"],
  "?": ["toggleGuide"],
  escape: ["dismiss"],
};
// A key that is held down must not decide sentences that nobody has read.
const REPEATING = ["move", "undo", "redo"];

function perform(action, argument) {
  // While a document opens, a key could be meant for either of the two.
  if (session.editor && !session.isOpening) ACTIONS[action](session.editor, argument);
}

/** On a keyboard of another script, a key counts as the Latin letter in its place. */
function keyOf({ key, code }) {
  const isLatin = /^[ -~]+$/.test(key);
  return (isLatin ? key : code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

function bindingOf(event) {
  const key = keyOf(event);
  const undoing = [event.shiftKey ? "redo" : "undo"];
  // AltGr, which some keyboards need for [ and ], counts as Ctrl and Alt together.
  if (event.metaKey || (event.ctrlKey && !event.altKey)) return { z: undoing, y: ["redo"] }[key];
  if (event.altKey && !"[]".includes(key)) return undefined;
  return key === "u" ? undoing : KEYS[key];
}

function answerPrompt(editor, event) {
  if (event.key === "Escape") editor.moveTo(editor.cursor);
  else if (event.key === "Enter") editor.confirm(event.shiftKey);
  else if (editor.prompt.press(event.key, event.shiftKey)) {
    if (editor.prompt.typed === "") byId("answer").value = "";
    editor.followPrompt();
  } else return byId("answer").focus();
  event.preventDefault();
}

function showGuide(isShown) {
  byId("guide").hidden = !isShown;
  byId("guide-button").ariaExpanded = isShown;
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || byId("documents").open) return;
  if (event.key === "Tab" || event.key === "Shift") return;
  if (event.target.matches("button, a") && ["Enter", " "].includes(event.key)) return;
  if (session.editor?.prompt) return answerPrompt(session.editor, event);
  const binding = bindingOf(event);
  if (!binding || (binding[0] === "move" && event.target === byId("guide"))) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(binding[0])) perform(...binding);
});

// A button that took the focus would take the next Enter, and drop the selected words.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

addEventListener("mouseup", () => session.editor?.followSelection({ trims: true }));
// A finger selects without any of the mouse's events.
document.addEventListener("selectionchange", () => session.editor?.followSelection());
ignoreStrayClicks();

addEventListener("click", ({ target }) => {
  const { editor } = session;
  const { action, argument } = target.closest("[data-action]")?.dataset ?? {};
  const index = Number(target.closest(".sentence")?.dataset.index);
  if (action) perform(action, argument && Number(argument));
  else if (target.closest("#confirm")) editor.confirm(false);
  else if (target.closest("#cancel")) editor.moveTo(editor.cursor);
  else if (target === byId("documents")) target.close();
  else if (Number.isNaN(index)) return;
  else if (target.matches(".link-here") || (editor.prompt?.choices && index > editor.cursor)) {
    editor.link(index);
  } else if (index !== editor.cursor) editor.moveTo(index, { scrolls: false });
});

byId("answer").addEventListener("input", ({ target }) => {
  session.editor.prompt?.type(target.value);
  if (session.editor.prompt) session.editor.followPrompt();
});
document.querySelector("main").addEventListener("scroll", () => session.editor?.drawArcs());
new ResizeObserver(() => session.editor?.drawArcs()).observe(byId("sheet"));
addEventListener("focus", () => session.refresh());
document.addEventListener("visibilitychange", () => document.hidden || session.refresh());
addEventListener("hashchange", () => session.start());
addEventListener("beforeunload", (event) => {
  if (session.saver.pending.length || session.saver.isOnlyCopy) event.preventDefault();
});

showGuide(innerWidth > 1100);
session.start();
