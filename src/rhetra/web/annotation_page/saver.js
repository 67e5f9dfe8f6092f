// Getting edits to the server. Each waits in the browser's storage until it is on disk. Every tab
// shows and sends the waiting edits of all tabs, open or closed, and the server counts each once.

import { forget, load, store, storedIds } from "./storage.js";

/** @import { Conflict, HeldEdit, Receipt } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(held: HeldEdit[]) => void} adopted Other tabs have made these edits.
 * @property {(document: number, receipt: Receipt) => void} saved
 * @property {() => void} refused
 * @property {() => void} changed
 */

const RETRY_MS = 1000;
const TIMEOUT_MS = 30000;
const REFUSED_FOR_GOOD = [413, 422];
const NO_ANSWER = "The server does not answer; start rhetra annotate again.";

export class Saver {
  /**
   * Oldest first. An edit stays until the server confirms it to this very tab, so each edit that
   * the tab has shown is either here or in the next snapshot.
   * @type {HeldEdit[]}
   */
  pending = [];
  /**
   * What the server cannot take, as for a document that was removed. It stays in storage.
   * @type {(HeldEdit & {reason: string})[]}
   */
  refused = [];
  /**
   * Why the pending edits cannot be saved now.
   * @type {string | null}
   */
  stall = null;
  /** @type {Conflict[]} */
  #conflicts = [];
  /** @type {Set<string>} The ids of edits for which the storage had no room. */
  #unstored = new Set();
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #retry = 0;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    addEventListener("storage", () => this.#inTurn(() => this.#send()));
  }

  /** Those in which the annotator has not chosen yet. */
  get conflicts() {
    const settled = new Set(this.pending.flatMap(({ edit }) => edit.settles ?? []));
    return this.#conflicts.filter(({ number }) => !settled.has(number));
  }

  /** Whether closing the tab would lose an edit. */
  get isOnlyCopy() {
    return this.#unstored.size > 0;
  }

  /** @param {HeldEdit} held */
  add(held) {
    this.pending.push(held);
    if (!store(held)) this.#unstored.add(held.edit.id);
    this.#inTurn(() => this.#send());
  }

  /** @param {HeldEdit[]} unwanted Some of the refused edits. */
  discard(unwanted) {
    unwanted.forEach((held) => this.#forget(held));
    this.#readStorage();
  }

  /**
   * Give `use` the server's answer. This tab sends nothing meanwhile.
   * @param {string} path
   * @param {(body: unknown) => void} use
   */
  read(path, use) {
    return this.#inTurn(async () => {
      await this.#send();
      const { ok, body } = await this.#request(path);
      if (!ok) throw new Error(body.detail);
      use(body);
      this.#listener.changed();
    });
  }

  /** Settles when the requests that are waiting now have been made. */
  idle() {
    return this.#turn;
  }

  /**
   * Requests go one at a time, but other tabs' edits are shown at once.
   * @param {() => Promise<void>} work
   */
  #inTurn(work) {
    this.#readStorage();
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  #readStorage() {
    const ids = storedIds();
    const known = new Set([...this.pending, ...this.refused].map(({ edit }) => edit.id));
    const others = ids.filter((id) => !known.has(id)).flatMap((id) => load(id) ?? []);
    this.pending.push(...others);
    const kept = new Set([...ids, ...this.#unstored]);
    this.refused = this.refused.filter(({ edit }) => kept.has(edit.id));
    if (others.length) this.#listener.adopted(others);
    this.#listener.changed();
  }

  /** A document's edits go together, for the server compares only their sum with what it has. */
  async #send() {
    clearTimeout(this.#retry);
    let limit = Infinity;
    while (this.pending.length) {
      const { document } = this.pending[0];
      const batch = this.pending.filter((held) => held.document === document).slice(0, limit);
      const edits = batch.map(({ edit }) => edit);
      const { ok, status, body } = await this.#request(`api/documents/${document}/merge`, { edits });
      if (!ok && !REFUSED_FOR_GOOD.includes(status)) {
        this.stall = body.detail;
        this.#retry = setTimeout(() => this.#inTurn(() => this.#send()), RETRY_MS);
        this.#listener.changed();
        return;
      }
      this.stall = null;
      if (!ok && batch.length > 1) {
        limit = Math.ceil(batch.length / 2); // to find the one at fault
        continue;
      }
      limit = Infinity;
      const done = new Set(batch);
      this.pending = this.pending.filter((held) => !done.has(held));
      if (ok) {
        this.#listener.saved(document, body);
        batch.forEach((held) => this.#forget(held));
      } else {
        this.refused.push({ ...batch[0], reason: body.detail });
        this.#listener.refused();
      }
      this.#readStorage();
    }
  }

  /** @param {HeldEdit} held */
  #forget({ edit }) {
    forget(edit.id);
    this.#unstored.delete(edit.id);
  }

  /**
   * Each answer of the server lists the annotator's conflicts.
   * @param {string} path
   * @param {object} [payload]
   */
  async #request(path, payload) {
    const sending = payload && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(payload),
    };
    try {
      const response = await fetch(path, { ...sending, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const body = await response.json();
      if (response.ok) this.#conflicts = body.conflicts ?? [];
      return { ok: response.ok, status: response.status, body };
    } catch {
      return { ok: false, status: 0, body: { detail: NO_ANSWER } };
    }
  }
}
