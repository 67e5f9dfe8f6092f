// Each edit, from the selection and the answers to its questions to the action that is saved.

import { counted } from "../annotation_page/dom.js";
import { describe } from "./bar.js";
import { holds, isDone } from "./draft.js";
import { relationChoices, swapped } from "./labelling.js";
import { nextLeft } from "./moving.js";
import { NeighbourPrompt, neighbours, PlacePrompt } from "./prompts.js";

/** @import { Editor } from "./editor.js" */
/** @import { LabelProbs } from "./labelling.js" */
/** @import { Choice } from "./picker.js" */
/** @import { Branch, Extent } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

export const UNATTACHED = "There is no relation here yet. A attaches the selection to a neighbour.";
const SWAPPING = "Shift Enter also swaps nucleus and satellite.";

/**
 * The node whose relation is meant: the selected one, or an EDU's parent.
 * @param {Editor} editor
 */
export function relationAt({ selected }) {
  const node = selected.children.length ? selected : selected.parent;
  return node?.branch ? { node, branch: node.branch } : undefined;
}

/**
 * @param {Editor} editor
 * @param {string} [done] What the last edit did, since it may now be out of sight.
 */
function goOn(editor, done) {
  const next = nextLeft(editor.draft, editor.selected);
  editor.selected = next ?? editor.selected;
  const ahead = next ? describe(editor) : "This tree is finished. N opens the next document.";
  editor.select(editor.selected, { note: done ? `${done} ✓ ${ahead}` : ahead });
}

/** @param {Editor} editor */
export function confirm(editor) {
  const { selected } = editor;
  if (
    isDone(selected) &&
    selected.parent &&
    !selected.parent.branch &&
    selected.parent.first < selected.first
  ) {
    return attach(editor);
  }
  const found = relationAt(editor);
  if (!found || isDone(found.node)) return goOn(editor);
  if (found.branch.relation === null) return relabel(editor);
  editor.act({ kind: "fix", branches: [found.branch] }, found.node.extent, () => goOn(editor));
}

/**
 * @param {Editor} editor
 * @param {TreeNode} [top]
 */
export function confirmSubtree(editor, top = relationAt(editor)?.node ?? editor.selected) {
  const branches = editor.draft.inner
    .filter(({ extent }) => holds(top.extent, extent))
    .flatMap(({ branch }) => (branch && !branch.is_fixed ? [branch] : []));
  editor.act({ kind: "fix", branches }, top.extent, () =>
    goOn(editor, `${counted(branches.length, "relation")} in ${top.caption}`),
  );
}

/** @param {Editor} editor */
export function relabel(editor) {
  const found = relationAt(editor);
  if (!found) return editor.say(UNATTACHED);
  const { node, branch } = found;
  const { edges } = branch;
  const relations = editor.snapshot.relations.filter(
    ({ type }) => edges.length === 3 || type === "multinuc",
  );
  const direction = branch.nuclearity === "NN" ? null : branch.nuclearity;
  editor.select(node);
  withProbs(editor, [edges[0], edges[1], node.extent[1]], (probs) => {
    const choices = relationChoices(relations, probs, direction, (nuclearity, relation) =>
      editor.act({ kind: "fix", branches: [{ edges, nuclearity, relation }] }, node.extent, () =>
        // Correcting a proposal settles it, as confirming does.
        isDone(node)
          ? editor.draw()
          : goOn(editor, editor.draft.describe({ edges, nuclearity, relation })),
      ),
    );
    editor.session.picker.open(`The relation of ${node.caption}`, choices, SWAPPING);
  });
}

/** @param {Editor} editor */
export function swap(editor) {
  const found = relationAt(editor);
  if (!found) return editor.say(UNATTACHED);
  const { node, branch } = found;
  if (branch.nuclearity === "NN")
    return editor.say("All its parts are nuclei. L gives it another relation.");
  editor.act(
    { kind: "fix", branches: [{ ...branch, nuclearity: swapped(branch.nuclearity) }] },
    node.extent,
  );
}

/**
 * A node's nucleus, if both have a satellite.
 * @param {TreeNode | null | undefined} node
 */
function nucleusWithSatellite(node) {
  const nucleus = node?.children[node.nuclearity === "SN" ? 1 : 0];
  const hasSatellite = [node, nucleus].every((each) => each?.branch?.nuclearity.includes("S"));
  return hasSatellite ? nucleus : undefined;
}

/**
 * Put two satellites of one nucleus side by side, or nest them again.
 * @param {Editor} editor
 */
export function toggleFlat(editor) {
  const node = relationAt(editor)?.node;
  const isInner = node && nucleusWithSatellite(node.parent) === node;
  const inner = nucleusWithSatellite(node) ?? (isInner ? node : undefined);
  if (!inner?.parent) return editor.say("This nucleus has no second satellite. A attaches one.");
  const { draft } = editor;
  const hasSignal = draft.data.signals.some(({ source }) => `${source}` === `${inner.extent}`);
  if (hasSignal || draft.secondaryEdgesOf(inner).length) {
    return editor.say(`${inner.caption} has a signal or a secondary edge, and so needs its span.`);
  }
  const source = inner.parent.extent;
  editor.act({ kind: inner.flat ? "nest" : "flatten", source }, source);
}

/** @param {Editor} editor */
export function attach(editor) {
  const { draft, selected } = editor;
  if (!selected.parent) return editor.say("This is the whole text. Select a part of it.");
  editor.ask(new NeighbourPrompt(draft, selected, (target) => attachTo(editor, selected, target)));
}

/**
 * @param {Editor} editor
 * @param {TreeNode} node
 * @param {Extent} target
 */
export function attachTo(editor, node, target) {
  const { draft, snapshot, session } = editor;
  const source = node.extent;
  const joinings = listsToJoin(editor, node, target);
  if (
    !neighbours(draft, node)
      .flat()
      .some((each) => `${each}` === `${target}`)
  ) {
    if (joinings.length) return joinings[0].take(false);
    return editor.select(node, {
      note: `Only neighbours can be joined, and ${draft.caption(target)} does not touch ${node.caption}.`,
    });
  }
  const edges = [...new Set([...source, ...target])].sort((one, other) => one - other);
  editor.selected = node;
  editor.ask({ hint: "", target, press: () => false, accept() {} });
  withProbs(editor, edges, (probs) => {
    const direction = source[0] < target[0] ? "SN" : "NS";
    const choices = relationChoices(snapshot.relations, probs, direction, (nuclearity, relation) =>
      editor.act({ kind: "attach", source, target, nuclearity, relation }, [edges[0], edges[2]]),
    );
    const isList = draft.nodes.get(`${target}`)?.branch?.nuclearity === "NN";
    const all = isList ? [...joinings, ...choices] : choices.toSpliced(1, 0, ...joinings);
    session.picker.open(`Attach ${node.caption} to ${draft.caption(target)} as`, all, SWAPPING);
  });
}

/**
 * The lists that the node could be a new member of: the target, and the one that it is in.
 * @param {Editor} editor
 * @param {TreeNode} node
 * @param {Extent} target
 * @returns {Choice[]}
 */
function listsToJoin(editor, node, target) {
  const other = editor.draft.nodes.get(`${target}`);
  return [other, other?.parent].flatMap((list) => {
    if (list?.branch?.nuclearity !== "NN" || list === node || list === node.parent) return [];
    const { edges, relation } = /** @type {Branch} */ (list.branch);
    if (holds(node.extent, list.extent) || !node.extent.some((edge) => edges.includes(edge)))
      return [];
    const ends = [...list.extent, ...node.extent];
    const action = { kind: "enlist", source: node.extent, target: list.extent };
    return {
      name: `+ one more of ${relation ?? "the list"}`,
      detail: `A new member of ${list.caption}`,
      take: () => editor.act(action, [Math.min(...ends), Math.max(...ends)]),
    };
  });
}

/** @param {Editor} editor */
export function detach(editor) {
  const { parent, extent } = editor.selected;
  if (!parent?.branch) return editor.say("This is not attached to anything.");
  editor.act({ kind: "detach", source: extent });
}

/** @param {Editor} editor */
export function dissolve(editor) {
  const found = relationAt(editor);
  if (!found) return editor.say(UNATTACHED);
  editor.act({ kind: "dissolve", source: found.node.extent }, found.node.children[1].extent);
}

/** @param {Editor} editor */
export function release(editor) {
  if (!editor.snapshot.canPropose)
    return editor.say("Nothing is proposed here. Delete removes a relation.");
  editor.act({ kind: "release", source: (relationAt(editor)?.node ?? editor.selected).extent });
}

/** @param {Editor} editor */
export function split(editor) {
  const prompt = new PlacePrompt(editor.draft, editor.selected, (at) => splitAt(editor, at));
  if (prompt.places.length) editor.ask(prompt);
  else editor.say("This is one word, and cannot be split.");
}

/** @type {(editor: Editor, at: number) => void} */
export function splitAt(editor, at) {
  if (editor.snapshot.bounds.includes(at))
    editor.select(editor.selected, { note: "An EDU starts there already." });
  else editor.act({ kind: "split", at }, [at, at + 1]);
}

/**
 * The boundary before a selected EDU, or between the children of a selected relation.
 * @param {Editor} editor
 */
function boundaryAt({ selected }) {
  const [at] = (selected.children[1] ?? selected).extent;
  return selected.stop > 1 ? at : undefined;
}

/** @param {Editor} editor */
export function merge(editor) {
  const at = boundaryAt(editor);
  if (at === undefined) editor.say("No EDU comes before this one. Select the second of the two.");
  else editor.act({ kind: "merge", at }, [at - 1, at]);
}

/** @param {Editor} editor */
export function toggleSentence(editor) {
  const at = boundaryAt(editor);
  if (at === undefined) return editor.say("The first EDU always starts a sentence.");
  editor.act({
    kind: editor.snapshot.sentences.includes(at) ? "join_sentences" : "split_sentence",
    at,
  });
}

/**
 * Undo or redo, and go to what that changed.
 * @param {Editor} editor
 * @param {"undo" | "redo"} kind
 */
export function revisit(editor, kind) {
  const isPossible = kind === "undo" ? editor.snapshot.canUndo : editor.snapshot.canRedo;
  if (!isPossible && !editor.session.connection.saver.pending.length) {
    return editor.say(`There is nothing to ${kind} in this tree.`);
  }
  editor.act({ kind }, undefined, (former) => {
    /** @param {TreeNode} node */
    const state = ({ extent, branch }) =>
      `${extent} ${branch?.is_fixed ? Object.values(branch) : ""}`;
    const before = new Map(former.tree.nodes.map((node) => [`${node.extent}`, node]));
    const [then, now] = [former, editor.draft].map(({ tree }) => new Set(tree.nodes.map(state)));
    /** @type {(node: TreeNode, others: Set<string>) => boolean} */
    const differs = (node, others) =>
      (node.branch?.is_fixed || !node.children.length) && !others.has(state(node));
    const changed =
      [...before.values()].find((node) => differs(node, now)) ??
      editor.draft.tree.nodes.find((node) => differs(node, then));
    const note = editor.note ?? (kind === "undo" ? "Undone." : "Redone.");
    editor.select(changed ? editor.draft.nodeOver(changed.extent) : editor.selected, { note });
  });
}

/**
 * Without the parser, or without the server, the relations come in the project's order.
 * @param {Editor} editor
 * @param {number[]} edges
 * @param {(probs: LabelProbs) => void} use
 */
function withProbs({ session, snapshot }, [start, cut, end], use) {
  if (!snapshot.canPropose) return use([]);
  session.connection.whileBusy(async () => {
    /** @type {Promise<{labels: LabelProbs}>} */
    const reading = session.connection.read(
      `api/documents/${snapshot.number}/labels?start=${start}&cut=${cut}&end=${end}`,
    );
    use((await reading.catch(() => ({ labels: [] }))).labels);
  });
}
