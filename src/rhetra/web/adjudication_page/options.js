// A dispute's options: who chose each, how it is shown, and the edit that takes it.

import { directionsOf } from "../annotation_page/direction.js";
import { element } from "../annotation_page/dom.js";
import { extentOf, holds } from "../tree_page/draft.js";
import { Picture } from "../tree_page/picture.js";

/** @import { Edit } from "../annotation_page/types.js" */
/** @import { Draft } from "../tree_page/draft.js" */
/** @import { Action, Branch, Extent } from "../tree_page/types.js" */
/** @import { Case, Dispute } from "./types.js" */

/**
 * @typedef {object} Option
 * @property {string[]} names The annotators who chose it.
 * @property {string} summary
 * @property {boolean} isFinal
 * @property {string} [warning]
 * @property {(holder: HTMLElement) => void} show
 * @property {((withSubtree: boolean) => Partial<Edit>) | null} edit
 */

const CONTEXT = 160; // characters on each side of a boundary
const LONGEST = 420; // characters of a node's child that are shown

/**
 * @param {Case} open
 * @param {Dispute} dispute
 * @param {Map<string, Draft>} drafts By annotator.
 * @returns {Option[]}
 */
export function optionsOf(open, dispute, drafts) {
  /** @param {Action} action */
  const ofTree = (action) => ({ tree: { action, base: open.step ?? 0, proposes: false } });
  const { at, isDecided } = dispute;
  if (dispute.kind === "edu") {
    return grouped(dispute.choices).map(([names, splits]) => ({
      names,
      summary: splits ? "Two EDUs" : "One EDU",
      isFinal: isDecided && splits === dispute.final,
      show: (holder) => holder.append(boundary([...open.text], at, splits)),
      edit: splits || dispute.final ? () => ofTree({ kind: splits ? "split" : "merge", at }) : null,
    }));
  }
  if (dispute.kind === "link") {
    const { sentence, final } = dispute;
    return grouped(dispute.choices).map(([names, after]) => ({
      names,
      summary: after < 0 ? "No link" : `Links to sentence ${after + 1}`,
      isFinal: after === final,
      show: (holder) => holder.append(passage([open.sentences[after]?.text ?? ""])),
      edit: () => ({ links: [{ sentence, before: final, after }], layout: open.layout }),
    }));
  }
  return grouped(dispute.choices).map(([names, branch]) => {
    const draft = /** @type {Draft} */ (drafts.get(names[0]));
    if (!branch)
      return { names, summary: "Has no boundary here", isFinal: false, show() {}, edit: null };
    const isFinal = JSON.stringify(branch) === JSON.stringify(dispute.final);
    const lost = open.final?.branches.filter(
      (other) => !other.edges.slice(1, -1).includes(at) && clash(branch, other),
    );
    return {
      names,
      summary: draft.describe(branch),
      isFinal,
      warning: lost?.length
        ? `Taking it reopens ${lost.map((other) => draft.caption(extentOf(other))).join(", ")}.`
        : undefined,
      show: (holder) => showNode(holder, draft, branch),
      edit(withSubtree) {
        const branches = withSubtree
          ? draft.data.branches.filter((other) => holds(extentOf(branch), extentOf(other)))
          : [branch];
        const nodes = branches.map((each) => draft.nodeOver(extentOf(each)));
        const signals = names.flatMap((name) =>
          nodes.flatMap((node) => drafts.get(name)?.signalsOf(node) ?? []),
        );
        return ofTree({ kind: "fix", branches, signals });
      },
    };
  });
}

/**
 * Pieces of the text, run together; each that has a class is marked with it.
 * @param {string[]} pieces
 * @param {string[]} [classes]
 */
export function passage(pieces, classes = []) {
  const [dir] = directionsOf([pieces.join(" ")]);
  const spans = pieces.map((piece, at) => element("span", classes[at] ?? "", piece));
  return Object.assign(element("p", "passage", ...spans), { dir });
}

/**
 * Those who chose the same share one option.
 * @template Value
 * @param {[string, Value][]} choices
 * @returns {[string[], Value][]}
 */
function grouped(choices) {
  /** @type {Map<string, [string[], Value]>} */
  const groups = new Map();
  for (const [name, value] of choices) {
    const key = JSON.stringify(value);
    groups.set(key, [[...(groups.get(key)?.[0] ?? []), name], value]);
  }
  return [...groups.values()];
}

/** @type {(characters: string[], at: number, splits: boolean) => HTMLElement} */
function boundary(characters, at, splits) {
  const before = characters.slice(Math.max(0, at - CONTEXT), at).join("");
  const after = characters.slice(at, at + CONTEXT).join("");
  const pieces = [
    `${at > CONTEXT ? "…" : ""}${before}`,
    splits ? "" : "‿",
    `${after}${at + CONTEXT < characters.length ? "…" : ""}`,
  ];
  return passage(pieces, ["", splits ? "cut" : "quiet"]);
}

/** @type {(holder: HTMLElement, draft: Draft, branch: Branch) => void} */
function showNode(holder, draft, branch) {
  const node = draft.nodeOver(extentOf(branch));
  const texts = node.children.map(({ extent }) => {
    const words = [...draft.text(extent)];
    const ends = [words.slice(0, LONGEST / 2), words.slice(-LONGEST / 2)];
    return `${words.length > LONGEST ? ends.map((end) => end.join("")).join(" […] ") : words.join("")} `;
  });
  const roles = texts.map((_, at) =>
    branch.nuclearity[at] === "S"
      ? "satellite"
      : branch.nuclearity === "NN" && at % 2
        ? "member"
        : "nucleus",
  );
  const frame = element("div", "frame");
  holder.append(frame, passage(texts, roles));
  new Picture(frame).showOnly(draft, node);
}

/** @type {(one: Branch, other: Branch) => boolean} Whether no tree can have both. */
function clash(one, other) {
  /** @type {(outer: Branch, inner: Extent) => boolean} */
  const inChild = ({ edges }, inner) =>
    edges.slice(1).some((end, at) => holds([edges[at], end], inner));
  const [ours, theirs] = [extentOf(one), extentOf(other)];
  return (
    ours[0] < theirs[1] && theirs[0] < ours[1] && !inChild(one, theirs) && !inChild(other, ours)
  );
}
