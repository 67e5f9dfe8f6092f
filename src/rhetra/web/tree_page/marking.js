// Signals and secondary edges, which lie beside the tree.

import { removables } from "./bar.js";
import { relationAt, UNATTACHED } from "./editing.js";
import { moved } from "./moving.js";
import { NodePrompt, WordsPrompt } from "./prompts.js";

/** @import { Editor } from "./editor.js" */
/** @import { Choice } from "./picker.js" */
/** @import { Signal } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

/**
 * For a node that has a secondary edge too, it first asks which relation is meant.
 * @param {Editor} editor
 */
export function markSignal(editor) {
  const { draft, selected, snapshot, session } = editor;
  /** @type {(source: Signal["source"], start: number) => void} */
  const askFor = (source, start) =>
    editor.ask(
      new WordsPrompt(draft, start, (tokens) => {
        const choices = snapshot.signalTypes.flatMap(([type, subtypes]) =>
          (subtypes.length ? subtypes : [""]).map((subtype) => ({
            name: subtype || type,
            detail: type,
            take: () => editor.act({ kind: "mark", signals: [{ source, type, subtype, tokens }] }),
          })),
        );
        session.picker.open("The kind of signal", choices);
      }),
    );
  /** @type {Choice[]} */
  const bearers = draft.secondaryEdgesOf(selected).map((edge) => ({
    name: draft.describeEdge(edge),
    detail: "A secondary edge",
    take: () => askFor(edge, edge.source[0]),
  }));
  const found = relationAt(editor);
  if (found) {
    const { node, branch } = found;
    const isMember = branch.nuclearity === "NN" && node !== selected;
    const { extent } = isMember ? selected : node.children[branch.nuclearity === "SN" ? 0 : 1];
    bearers.unshift({ name: draft.describe(branch), take: () => askFor(extent, extent[0]) });
  }
  if (bearers.length > 1) session.picker.open("A signal of", bearers);
  else if (bearers.length) bearers[0].take(false);
  else editor.say(UNATTACHED);
}

/** @param {Editor} editor */
export function removeLast(editor) {
  const last = removables(editor).at(-1);
  if (last) editor.act(last.action);
  else editor.say("This has no signal and no secondary edge to remove.");
}

/** @param {Editor} editor */
export function connect(editor) {
  const { draft, selected, snapshot, session } = editor;
  /** @param {TreeNode} other */
  function label(other) {
    const ends = { source: selected.extent, target: other.extent };
    const isTaken = draft
      .secondaryEdgesOf(selected)
      .some(({ target }) => `${target}` === `${other.extent}`);
    if (
      other === selected ||
      isTaken ||
      [selected, other].some((node) => !node.parent && !node.branch)
    ) {
      return editor.select(selected, {
        note: "A secondary edge needs another node, to which this has none yet.",
      });
    }
    const choices = snapshot.relations.map(({ name, gloss }) => ({
      name,
      detail: gloss,
      take: () => editor.act({ kind: "connect", ...ends, relation: name }),
    }));
    session.picker.open(`A secondary edge from ${selected.caption} to ${other.caption}`, choices);
  }
  const question = `A secondary edge from ${selected.caption} to`;
  editor.ask(new NodePrompt(question, selected, (node, key) => moved(draft, node, key), label));
}
