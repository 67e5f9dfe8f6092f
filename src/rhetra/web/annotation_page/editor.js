// The open document: its cursor, the question being asked, and every kind of edit.

import { drawArcs } from "./arcs.js";
import { drawBar } from "./bar.js";
import { byId, counted, within } from "./dom.js";
import { placeBefore } from "./places.js";
import { selectedSentence, trimSelection } from "./pointer.js";
import { BreakPrompt, TargetPrompt, TopicPrompt } from "./prompts.js";
import { Rows } from "./rows.js";
import { revealPicked } from "./scrolling.js";
import { selectedIn } from "./words.js";
import { NO_LINK, sentencesOf } from "./work.js";

export class Editor {
  prompt = null;
  /** What the last key did, where that is not plain to see. */
  note = null;
  #send;
  #mendedAt = null;

  /** `send(edit)` is called for each edit, once it has been applied here. */
  constructor(work, send) {
    this.work = work;
    this.#send = send;
    this.rows = new Rows(work);
    document.querySelector("main").scrollTop = 0;
    this.moveTo(work.undecided()[0] ?? 0);
  }

  /** Take a newer state of the same document. */
  replace(work) {
    const former = this.work;
    this.work = work;
    if (work.layout !== former.layout) {
      const at = this.#mendedAt ?? former.sentences[this.cursor].start;
      this.#mendedAt = null;
      this.rows = new Rows(work);
      return this.moveTo(work.sentences.findLastIndex(({ start }) => start <= at));
    }
    this.rows.update(work);
    this.draw();
  }

  /** Show edits that were not made here. */
  take(edits) {
    edits.forEach((edit) => this.work.apply(edit));
    this.replace(this.work);
  }

  draw() {
    const target = this.prompt?.target ?? this.work.targetOf(this.cursor);
    this.rows.point(this.work, this.cursor, target, this.prompt?.range ?? null);
    drawBar(this);
    this.drawArcs();
  }

  drawArcs() {
    drawArcs(this.work, this.rows, this.cursor, this.prompt?.target ?? null);
  }

  say(note) {
    this.note = note;
    this.draw();
  }

  moveTo(index, { scrolls = true, note = null } = {}) {
    this.cursor = within(index, 0, this.work.sentences.length - 1);
    this.prompt = null;
    if ((selectedSentence() ?? this.cursor) !== this.cursor) getSelection().removeAllRanges();
    if (scrolls) this.rows.reveal(this.cursor);
    this.say(note);
  }

  /** Go to the sentence whose words are selected. With `trims`, the drag is over. */
  followSelection({ trims = false } = {}) {
    const index = selectedSentence();
    if (index === undefined || this.prompt instanceof TargetPrompt) return;
    if (index !== this.cursor) this.moveTo(index, { scrolls: false });
    if (trims) trimSelection(this.rows.items[index]);
  }

  keep() {
    this.link(this.work.targetOf(this.cursor));
  }

  unlink() {
    this.link(NO_LINK);
  }

  /** Decide the cursor's sentence, and go on to the next. */
  link(target) {
    const size = this.work.sentences.length;
    if (target >= size) return this.say(`There is no sentence ${target + 1}.`);
    const isChanged = this.#commit(this.work.linking([[this.cursor, target]]));
    const left = this.work.undecided().length;
    const isAtEnd = this.cursor === size - 1;
    let note = null;
    if (!left && (isChanged || isAtEnd)) note = "This document is finished. N opens the next.";
    else if (isAtEnd) note = `Still undecided: ${counted(left, "sentence")}. N goes there.`;
    this.moveTo(this.cursor + 1, { note });
  }

  reopen() {
    this.#commit(this.work.linking([[this.cursor, null]]));
    this.say(null);
  }

  keepRest() {
    const rest = this.work.undecided();
    const edit = this.work.linking(rest.map((index) => [index, this.work.targetOf(index)]));
    const note = `Kept what was proposed for ${counted(rest.length, "sentence")}. U undoes it.`;
    if (this.#commit(edit)) this.say(note);
  }

  undo() {
    this.#revisit(this.work.undoing(), "Undone.", "There is nothing to undo in this document.");
  }

  redo() {
    this.#revisit(this.work.redoing(), "Redone.", "There is nothing to redo.");
  }

  chooseTarget() {
    if (this.cursor === this.work.sentences.length - 1) return this.say("No sentence follows.");
    this.#ask(new TargetPrompt(this.work, this.cursor));
  }

  /** Mark what the mouse has selected, or else ask for the words. */
  mark(kind) {
    this.followSelection();
    const holder = this.rows.textOf(this.cursor);
    const selected = selectedIn(holder);
    if (selected) {
      getSelection().removeAllRanges();
      return this.#addTopic({ kind, ...selected, implied: null });
    }
    const isRightToLeft = getComputedStyle(holder).direction === "rtl";
    this.#ask(new TopicPrompt(kind, this.work.sentences[this.cursor].text, isRightToLeft));
  }

  /** Mark the title of the sentence's proposed chain as an object. */
  takeOffer() {
    const { offer } = this.work.sentences[this.cursor];
    if (offer) this.#addTopic(offer);
    else this.say("No topic is proposed for this sentence.");
  }

  /** Start a new sentence at what the mouse has selected, or else ask for the word. */
  split() {
    this.followSelection();
    const holder = this.rows.textOf(this.cursor);
    const selected = selectedIn(holder);
    if (selected) return this.#splitAt(selected.start);
    const isRightToLeft = getComputedStyle(holder).direction === "rtl";
    this.#ask(new BreakPrompt(this.work.sentences[this.cursor].text, isRightToLeft));
  }

  /** Join the sentence to the one before it. */
  join() {
    if (this.cursor === 0) return this.say("No sentence comes before this one.");
    this.#mend(this.work.mending(this.work.sentences[this.cursor].start, false));
  }

  /** Remove one of the sentence's topics; by default the last. */
  unmark(at = -1) {
    const { topics } = this.work.sentences[this.cursor];
    if (topics.length) this.#commit(this.work.marking(this.cursor, topics.toSpliced(at, 1)));
    this.say(null);
  }

  followPrompt() {
    const { target, ends } = this.prompt;
    this.say(null);
    if (this.prompt instanceof TargetPrompt) this.rows.reveal(target ?? this.cursor, 0.85);
    else if (ends) revealPicked(document.querySelector("main"), ends[1] < ends[0]);
  }

  confirm(withShift) {
    const { prompt } = this;
    if (prompt instanceof TargetPrompt) {
      if (prompt.target !== null) this.link(prompt.target);
    } else if (prompt instanceof BreakPrompt) {
      const range = selectedIn(this.rows.textOf(this.cursor)) ?? prompt.range;
      if (range) this.#splitAt(range.start);
    } else if (selectedIn(this.rows.textOf(this.cursor))) this.mark(prompt.kind);
    else this.#addTopic(prompt.topic(withShift));
  }

  #ask(prompt) {
    this.prompt = prompt;
    byId("question").textContent = prompt.question;
    Object.assign(byId("answer"), { value: "", placeholder: prompt.placeholder });
    this.followPrompt();
    byId("answer").focus();
  }

  /** A sentence has any number of objects, but a new event takes the old one's place. */
  #addTopic(topic) {
    const { topics } = this.work.sentences[this.cursor];
    const isSame = (other) => Object.keys(topic).every((key) => topic[key] === other[key]);
    const others = topics.filter(({ kind }) => kind === "object" || topic.kind === "object");
    if (!topics.some(isSame)) this.#commit(this.work.marking(this.cursor, [...others, topic]));
    this.moveTo(this.cursor, { scrolls: false });
  }

  #splitAt(word) {
    const { start, text } = this.work.sentences[this.cursor];
    const at = placeBefore([...text], word);
    getSelection().removeAllRanges();
    if (at) this.#mend(this.work.mending(start + at, true));
    else this.moveTo(this.cursor, { note: "The sentence starts there already." });
  }

  #mend(edit) {
    this.#mendedAt = edit.mend.at;
    this.#commit(edit);
    this.moveTo(this.cursor, { note: "The new sentences will show once this is saved." });
  }

  #revisit(edit, note, otherwise) {
    if (this.work.isMending) this.say("That must wait until the sentence break is saved.");
    else if (edit?.mend) this.#mend(edit);
    else if (this.#commit(edit)) this.moveTo(sentencesOf(edit)[0], { note });
    else this.say(otherwise);
  }

  #commit(edit) {
    if (!edit) return false;
    this.work.apply(edit);
    this.rows.update(this.work, sentencesOf(edit));
    this.#send(edit);
    return true;
  }
}
