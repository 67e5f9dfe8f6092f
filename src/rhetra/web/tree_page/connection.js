// What the tree page and the adjudicator's page share: the annotator's one queue of edits, and
// holding back keys until the answer to the last one is there.

import { Saver } from "../annotation_page/saver.js";
import { drawUnsaved } from "../annotation_page/unsaved.js";
import { newEdit } from "../annotation_page/work.js";

/** @import { Edit } from "../annotation_page/types.js" */

export class Connection {
  saver = new Saver(this);
  /** @type {(() => void)[]} */
  #held = [];
  #busy = 0;
  #tabs = new BroadcastChannel(location.pathname.replace(/[^/]*$/, ""));
  #refresh;

  /** @param {() => void} refresh Takes in what was saved elsewhere, or late. */
  constructor(refresh) {
    this.#refresh = () => void (this.#busy || refresh());
    this.#tabs.onmessage = () => this.whenReady(refresh);
    addEventListener("focus", this.#refresh);
    addEventListener("beforeunload", (event) => {
      if (this.saver.pending.length || this.saver.isOnlyCopy) event.preventDefault();
    });
  }

  get isBusy() {
    return this.#busy > 0;
  }

  /**
   * @param {number} document
   * @param {string | undefined} title
   * @param {Partial<Edit>} fields
   */
  send(document, title, fields) {
    this.saver.add({ document, title, edit: newEdit(fields) });
  }

  /**
   * The server's answer, after the waiting edits have been sent. It rejects if there is none.
   * @template Body
   * @param {string} path
   * @returns {Promise<Body>}
   */
  async read(path) {
    /** @type {unknown} */
    let answer;
    await this.saver.read(path, (body) => (answer = body));
    return /** @type {Body} */ (answer);
  }

  /**
   * Keys and clicks that come meanwhile are meant for what the work will show, so they wait.
   * @param {() => Promise<void>} work
   */
  async whileBusy(work) {
    this.#busy++;
    document.body.ariaBusy = "true";
    try {
      await work();
    } finally {
      this.#busy--;
      while (!this.#busy && this.#held.length) this.#held.shift()?.();
      document.body.ariaBusy = `${this.isBusy}`;
    }
  }

  /** @param {() => void} act */
  whenReady(act) {
    if (this.#busy) this.#held.push(act);
    else act();
  }

  /** @param {number} number */
  saved(number) {
    this.#tabs.postMessage(number);
    this.#refresh();
  }

  refused() {
    this.#refresh();
  }

  adopted() {}

  changed() {
    drawUnsaved(this.saver, ({ document, title }, choice) => this.send(document, title, choice));
  }
}

/**
 * A key's name in lower case. On a keyboard of another script, it is the Latin key in its place.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code }) {
  if (/^[ -~]+$/.test(key)) return key.toLowerCase();
  return (
    { BracketLeft: "[", BracketRight: "]", Slash: "/" }[code] ??
    code.replace(/^(Key|Digit)/, "").toLowerCase()
  );
}
