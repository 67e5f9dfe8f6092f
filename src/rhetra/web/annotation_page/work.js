// One annotator's work on one document. An edit lists what it changes, before and after.

import { changedTopics } from "./topics.js";

export const NO_LINK = -1;

const TAB = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
let lastTime = 0;

export class Work {
  done = [];
  undone = [];
  /** Whether a mend is on its way. Only the server works out the new sentences. */
  isMending = false;
  #known = new Set();

  /** From the server's snapshot, and the edits that it has not confirmed. */
  constructor({ number, sentences, revision, edits, layout, relations }, pending) {
    Object.assign(this, { number, sentences, revision, layout, relations });
    edits.forEach((edit) => this.#remember(edit));
    pending.forEach((edit) => this.apply(edit));
  }

  /** Where the sentence links to now: the annotator's decision, or else the proposal. */
  targetOf(index) {
    const { target, proposal } = this.sentences[index];
    return target ?? proposal;
  }

  verdictOn(index) {
    const { target, proposal } = this.sentences[index];
    if (target === null) return "undecided";
    if (target === proposal) return "kept";
    if (target === NO_LINK) return "deleted";
    return proposal === NO_LINK ? "added" : "replaced";
  }

  undecided() {
    return [...this.sentences.keys()].filter((index) => this.sentences[index].target === null);
  }

  /** For each sentence, the number of its chain, or undefined. */
  chains() {
    const lasts = [];
    for (let index = this.sentences.length - 1; index >= 0; index--) {
      const target = this.targetOf(index);
      if (target !== NO_LINK) lasts[index] = lasts[target] ??= target;
    }
    const numbers = new Map();
    lasts.forEach((last) => numbers.has(last) || numbers.set(last, numbers.size));
    return lasts.map((last) => numbers.get(last));
  }

  /** The edit that gives each of the `[sentence, target]` pairs, or null if they stand already. */
  linking(pairs) {
    const links = pairs
      .map(([sentence, after]) => ({ sentence, before: this.sentences[sentence].target, after }))
      .filter(({ before, after }) => before !== after);
    return links.length ? this.#edit({ links }) : null;
  }

  marking(sentence, after) {
    return this.#edit({ topics: [{ sentence, before: this.sentences[sentence].topics, after }] });
  }

  mending(at, splits) {
    return this.#edit({ mend: { at, splits } });
  }

  undoing() {
    const last = this.done.at(-1);
    const reverse = ({ sentence, before, after }) => ({ sentence, before: after, after: before });
    if (last?.mend) {
      return this.#edit({ mend: { ...last.mend, splits: !last.mend.splits }, undoes: last.id });
    }
    return (
      last &&
      this.#edit({ links: last.links.map(reverse), topics: last.topics.map(reverse), undoes: last.id })
    );
  }

  redoing() {
    const last = this.undone.at(-1);
    return last && this.#edit({ links: last.links, topics: last.topics, mend: last.mend, redoes: last.id });
  }

  /** An edit counts once. `revision` is what the server's will be when it has them all. */
  apply(edit) {
    if (this.#known.has(edit.id) || !sentencesOf(edit).every((at) => this.sentences[at])) return;
    if (edit.tree || (edit.layout ?? this.layout) !== this.layout) return;
    this.revision++;
    this.isMending ||= Boolean(edit.mend);
    // An edit that builds on this one must sort after it, even if the clock was set back.
    lastTime = Math.max(lastTime, parseInt(edit.id) || 0);
    for (const { sentence, after } of edit.links) this.sentences[sentence].target = after;
    for (const change of edit.topics) {
      const sentence = this.sentences[change.sentence];
      sentence.topics = changedTopics(sentence.topics, change);
    }
    this.#remember(edit);
  }

  #edit(fields) {
    return newEdit({ ...fields, layout: this.layout });
  }

  #remember(edit) {
    this.#known.add(edit.id);
    if (edit.undoes) move(edit.undoes, this.done, this.undone);
    else if (edit.redoes) move(edit.redoes, this.undone, this.done);
    else if (sentencesOf(edit).length || edit.mend) {
      this.done.push(edit);
      this.undone = [];
    }
  }
}

export const sentencesOf = (edit) => [...edit.links, ...edit.topics].map((each) => each.sentence);

function move(id, from, to) {
  const at = from.findLastIndex((edit) => edit.id === id);
  if (at >= 0) to.push(...from.splice(at, 1));
}

/** Ids sort in the order of their making, which is the order to send them in. */
export function newEdit(fields) {
  lastTime = Math.max(lastTime + 1, Date.now());
  return { id: `${lastTime}-${TAB}`, links: [], topics: [], ...fields };
}
