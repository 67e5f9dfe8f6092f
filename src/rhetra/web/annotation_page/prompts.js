// The questions that the bar can ask. Each has `question`, `placeholder`, `hint`, `type(text)`,
// and `press(key, withShift)`, which says whether it used the key.

import { within } from "./dom.js";
import { findPhrase, folded, slice, wordsOf } from "./words.js";
import { NO_LINK } from "./work.js";

/** Which later sentence to link to. */
export class TargetPrompt {
  placeholder = "↓ ↑, or its number, or words from it";

  constructor(work, source) {
    Object.assign(this, { sentences: work.sentences, source, question: `Link ${source + 1} to` });
    const now = work.targetOf(source);
    this.first = this.target = now === NO_LINK ? source + 1 : now;
    this.type("");
  }

  get hint() {
    if (this.target === null) return `No sentence after ${this.source + 1} fits that.`;
    return [`${this.target + 1}: `, this.sentences[this.target].text];
  }

  type(text) {
    const wanted = folded(text).trim();
    const fits = (index) =>
      /^\d+$/.test(wanted)
        ? index + 1 === Number(wanted)
        : folded(this.sentences[index].text).includes(wanted);
    const later = [...this.sentences.keys()].slice(this.source + 1);
    this.choices = wanted ? later.filter(fits) : later;
    this.target = wanted ? (this.choices[0] ?? null) : this.first;
  }

  press(key) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[key];
    if (!step || this.target === null) return false;
    const at = this.choices.indexOf(this.target) + step;
    this.target = this.choices[within(at, 0, this.choices.length - 1)];
    return true;
  }
}

/** Which words are a topic. What is typed and not found in the sentence is an implied one. */
export class TopicPrompt {
  placeholder = "Type its words or what is implied, or use ← →";

  constructor(kind, text, isRightToLeft) {
    Object.assign(this, { kind, text, isRightToLeft, question: `Topic ${kind}` });
    this.words = wordsOf(text);
    this.stops = [...this.words.keys()].filter((index) => this.words[index].isStop);
    this.type("");
  }

  /** The words that are picked, or null. */
  get range() {
    if (!this.ends) return null;
    const [first, last] = this.ends.toSorted((one, other) => one - other);
    return { start: this.words[first].start, end: this.words[last].end };
  }

  get hint() {
    if (!this.range) return `Not in the sentence. Enter adds “${this.typed}” as implied.`;
    const hints = ["Shift ← → stretches it"];
    if (this.found.length > 1) hints.push("↓ finds the next");
    if (this.typed) hints.push("Shift Enter adds what you typed as implied");
    return `Enter marks the yellow words. ${hints.join("; ")}.`;
  }

  topic(asImplied) {
    const blank = { kind: this.kind, start: null, end: null, implied: null };
    const isImplied = this.typed && (asImplied || !this.range);
    return { ...blank, ...(isImplied ? { implied: this.typed } : this.range) };
  }

  type(text) {
    this.typed = text.trim();
    this.found = findPhrase(this.text, this.words, this.typed);
    this.ends = this.typed ? this.found[0] : [this.stops[0], this.stops[0]];
  }

  press(key, withShift) {
    if (!this.ends) return false;
    const turn = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (turn && this.found.length) {
      this.ends = this.found.at((this.found.indexOf(this.ends) + turn) % this.found.length);
      return true;
    }
    const right = this.isRightToLeft ? -1 : 1;
    const step = { ArrowRight: right, ArrowLeft: -right, Home: -Infinity, End: Infinity }[key];
    if (!step) return false;
    const ahead = this.stops.filter((index) => (index - this.ends[1]) * step > 0);
    if (step < 0) ahead.reverse();
    const head = ahead.at(Number.isFinite(step) ? 0 : -1) ?? this.ends[1];
    const anchor = withShift ? this.ends[0] : head;
    this.type("");
    this.ends = [anchor, head];
    return true;
  }
}

/** Before which word a new sentence starts. */
export class BreakPrompt extends TopicPrompt {
  placeholder = "Type its first words, or use ← →";

  constructor(text, isRightToLeft) {
    super("break", text, isRightToLeft);
    this.question = "Start a sentence at";
    this.press(isRightToLeft ? "ArrowLeft" : "ArrowRight", false);
  }

  get hint() {
    if (!this.range) return "Those words are not in the sentence.";
    return `Enter starts a sentence at the yellow words.${this.found.length > 1 ? " ↓ finds the next." : ""}`;
  }
}

export const topicText = (sentence, topic) => topic.implied ?? slice(sentence.text, topic);
