// Stepping through the disagreements, and saving a decision on each.

import { chooseDocument } from "../annotation_page/chooser.js";
import { byId, element, setText, within } from "../annotation_page/dom.js";
import { Connection, keyOf } from "../tree_page/connection.js";
import { Draft } from "../tree_page/draft.js";
import { optionsOf, passage } from "./options.js";

/** @import { Entry } from "../annotation_page/chooser.js" */
/** @import { Option } from "./options.js" */
/** @import { Case, Dispute } from "./types.js" */

const NOTHING = "There is nothing to compare yet: no document has been finished by two annotators.";
const QUESTIONS = {
  edu: "Does an EDU start here?",
  node: "How does the tree join the text here?",
  link: "Which sentence carries on this one's topic?",
};

const connection = new Connection(() => show(() => cursor));
/** @type {Entry[]} */
let documents = [];
/** @type {Case | undefined} */
let open;
/** @type {Map<string, Draft>} */
let drafts = new Map();
/** @type {Option[]} */
let options = [];
let cursor = 0;

/** @param {Dispute | undefined} dispute */
const nameOf = (dispute) => `${dispute?.kind} ${dispute?.at}`;

/**
 * The first undecided dispute from a place on, coming round to the start.
 * @param {Dispute[]} disputes
 * @param {number} from
 */
function undecided(disputes, from) {
  const places = [...disputes.keys()].filter((at) => !disputes[at].isDecided);
  return places.find((at) => at >= from) ?? places[0] ?? Math.max(0, from - 1);
}

/**
 * Read a document again, and go to one of its disputes. In an outage, what is here is shown.
 * @param {(disputes: Dispute[]) => number} place
 */
function show(place, number = open?.number) {
  return connection.whileBusy(async () => {
    if (number === undefined) return;
    try {
      /** @type {Case} */
      const found = await connection.read(`api/cases/${number}`);
      open = found;
      drafts = new Map(found.trees.map((tree) => [tree.name, new Draft(tree)]));
      history.replaceState(null, "", `#${number}`);
    } catch (error) {
      if (!open) setText(byId("question"), error instanceof Error ? error.message : `${error}`);
    }
    if (open) moveTo(place(open.disputes));
  });
}

/** @param {(entries: Entry[]) => Entry | undefined} choose */
function openDocument(choose) {
  connection.whileBusy(async () => {
    /** @type {Promise<{annotator: string, documents: Entry[]}>} */
    const reading = connection.read("api/cases");
    const found = await reading.catch((error) => setText(byId("question"), error.message));
    if (!found) return;
    documents = found.documents;
    setText(byId("annotator"), found.annotator);
    if (!documents.length) setText(byId("question"), NOTHING);
    const chosen = choose(documents);
    if (chosen) await show((disputes) => undecided(disputes, 0), chosen.number);
  });
}

/** @param {number} index */
function moveTo(index) {
  if (!open) return;
  const { disputes, number, id, sentences } = open;
  cursor = within(index, 0, disputes.length - 1);
  const decided = disputes.filter((each) => each.isDecided).length;
  const isFinished = decided === disputes.length;
  document.title = `${id} · Disagreements`;
  document.body.classList.toggle("finished", isFinished);
  setText(byId("title"), id);
  setText(
    byId("place"),
    `${documents.findIndex((each) => each.number === number) + 1} of ${documents.length}`,
  );
  setText(byId("count"), isFinished ? "Finished" : `${decided} of ${disputes.length} decided`);
  Object.assign(byId("progress"), {
    max: disputes.length || 1,
    value: isFinished ? disputes.length || 1 : decided,
  });
  Object.assign(byId("topics-page"), { href: `./#${number}` });
  const dispute = disputes.at(cursor);
  Object.assign(byId("tree-page"), {
    href: `tree${dispute && dispute.kind !== "link" ? `?at=${dispute.at}` : ""}#${number}`,
  });
  options = dispute ? optionsOf(open, dispute, drafts) : [];
  const asked = dispute && `${cursor + 1} of ${disputes.length}. ${QUESTIONS[dispute.kind]}`;
  setText(byId("question"), asked ?? "The annotators agree on all of this document.");
  const context =
    dispute?.kind === "link"
      ? [`${dispute.sentence + 1}. ${sentences[dispute.sentence].text}`]
      : [];
  byId("context").replaceChildren(...context.map((text) => passage([text], ["nucleus"])));
  const cards = options.map(cardOf);
  byId("options").replaceChildren(...cards);
  options.forEach((option, at) => option.show(cards[at]));
  const isOwn = dispute?.isDecided && !options.some((option) => option.isFinal);
  const advice = isFinished
    ? "This document is finished. N opens the next."
    : "Press an option's number, or E to give an answer of your own.";
  setText(byId("message"), isOwn ? `The final version has another answer here. ${advice}` : advice);
}

/** @type {(option: Option, at: number) => HTMLElement} */
function cardOf({ names, summary, isFinal, warning, edit }, at) {
  const take = element(
    "button",
    isFinal ? "" : "primary",
    isFinal ? "✓ Final " : "Take ",
    element("kbd", "", `${at + 1}`),
  );
  take.disabled = !edit;
  take.onclick = ({ shiftKey, detail }) =>
    detail < 2 && connection.whenReady(() => decide(at, shiftKey));
  const who = element(
    "p",
    "",
    element("b", "", element("bdi", "", names.join(", "))),
    ": ",
    element("bdi", "", summary),
  );
  return element(
    "li",
    isFinal ? "final" : "",
    element("div", "heading", who, take),
    element("p", "warning", warning ?? ""),
  );
}

/** @type {(at: number, withSubtree: boolean) => void} */
function decide(at, withSubtree) {
  const edit = options[at]?.edit?.(withSubtree);
  if (!open || !edit) return;
  connection.send(open.number, open.id, edit);
  const dispute = open.disputes[cursor];
  dispute.isDecided = true; // for an outage, in which no newer list comes
  show((disputes) =>
    undecided(disputes, disputes.findIndex((each) => nameOf(each) === nameOf(dispute)) + 1),
  );
}

/** @param {number} by */
const step = (by) =>
  openDocument(
    (entries) => entries[entries.findIndex(({ number }) => number === open?.number) + by],
  );

/** @type {Record<string, () => void>} */
const ACTIONS = {
  back: () => moveTo(cursor - 1),
  on: () => moveTo(cursor + 1),
  next() {
    if (open?.disputes.some((each) => !each.isDecided))
      moveTo(undecided(open.disputes, cursor + 1));
    else openDocument((entries) => entries.find(({ decided, size }) => decided !== size));
  },
  edit: () => byId(open?.disputes[cursor]?.kind === "link" ? "topics-page" : "tree-page").click(),
  previousDocument: () => step(-1),
  nextDocument: () => step(1),
  listDocuments: () =>
    openDocument((entries) => {
      chooseDocument(entries, open?.number, (number) =>
        show((disputes) => undecided(disputes, 0), number),
      );
      return undefined;
    }),
};

/** @type {Record<string, string>} */
const KEYS = {
  arrowleft: "back",
  k: "back",
  arrowright: "on",
  j: "on",
  n: "next",
  e: "edit",
  "[": "previousDocument",
  "]": "nextDocument",
  d: "listDocuments",
};

addEventListener("keydown", (event) => {
  if (
    event.metaKey ||
    event.ctrlKey !== event.altKey ||
    /** @type {Element} */ (event.target).closest("dialog")
  )
    return;
  const [digit, action] = [
    Number(event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1]),
    KEYS[keyOf(event)],
  ];
  if (action) connection.whenReady(ACTIONS[action]);
  else if (digit && !event.repeat) connection.whenReady(() => decide(digit - 1, event.shiftKey));
  if (action || digit) event.preventDefault();
});

addEventListener("click", ({ target }) => {
  const action = /** @type {Element} */ (target)
    .closest("[data-action]")
    ?.getAttribute("data-action");
  if (action) connection.whenReady(ACTIONS[action]);
  else if (target === byId("documents")) /** @type {HTMLDialogElement} */ (target).close();
});

function start() {
  openDocument(
    (entries) =>
      entries.find(({ number }) => `#${number}` === location.hash) ??
      entries.find(({ decided, size }) => decided !== size) ??
      entries[0],
  );
}

addEventListener("hashchange", start);
start();
