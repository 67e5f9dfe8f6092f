// One annotator's work on one document. An edit lists what it changes, before and after.

export const NO_LINK = -1;

const TAB = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
let lastTime = 0;

export class Work {
  done = [];
  undone = [];

  /** From the server's snapshot, and the edits that it has not confirmed. */
  constructor({ number, sentences, revision, edits }, pending) {
    Object.assign(this, { number, sentences, revision });
    edits.forEach((edit) => this.#remember(edit));
    const known = new Set(edits.map((edit) => edit.id));
    pending.filter((edit) => !known.has(edit.id)).forEach((edit) => this.apply(edit));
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
    return links.length ? newEdit({ links }) : null;
  }

  marking(sentence, after) {
    return newEdit({ topics: [{ sentence, before: this.sentences[sentence].topics, after }] });
  }

  undoing() {
    const last = this.done.at(-1);
    const reverse = ({ sentence, before, after }) => ({ sentence, before: after, after: before });
    return (
      last &&
      newEdit({ links: last.links.map(reverse), topics: last.topics.map(reverse), undoes: last.id })
    );
  }

  redoing() {
    const last = this.undone.at(-1);
    return last && newEdit({ links: last.links, topics: last.topics, redoes: last.id });
  }

  apply(edit) {
    for (const { sentence, after } of edit.links) this.sentences[sentence].target = after;
    for (const { sentence, after } of edit.topics) this.sentences[sentence].topics = after;
    this.#remember(edit);
  }

  #remember(edit) {
    if (edit.undoes) move(edit.undoes, this.done, this.undone);
    else if (edit.redoes) move(edit.redoes, this.undone, this.done);
    else {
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
function newEdit(fields) {
  lastTime = Math.max(lastTime + 1, Date.now());
  return { id: `${lastTime}-${TAB}`, links: [], topics: [], ...fields };
}
