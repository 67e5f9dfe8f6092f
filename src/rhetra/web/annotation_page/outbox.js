// Edits wait here, and in the browser's storage, until the server says that they are on disk.

const PREFIX = `rhetra ${location.pathname.slice(1, 9)} `;
const RETRY_MS = 1000;
const TIMEOUT_MS = 30000;
const REFUSED_FOR_GOOD = [409, 413, 422];
const NO_ANSWER = "The server does not answer; start rhetra annotate again.";

export class Outbox {
  /** `{document, edit}`, oldest first. It starts with what a closed tab could not send. */
  pending = stored();
  /** Why the pending edits cannot be saved now, or null. */
  stall = null;
  #turn = Promise.resolve();
  #retry;
  #listener;

  /** The listener has `changed()`, `saved(document, revision)` and `refused(reason)`. */
  constructor(listener) {
    this.#listener = listener;
  }

  add(document, edit) {
    this.pending.push({ document, edit });
    withStorage((storage) => storage.setItem(PREFIX + edit.id, JSON.stringify({ document, edit })));
    this.#listener.changed();
    this.#inTurn(() => this.#send());
  }

  /** Give `use` the server's answer. No edit is sent meanwhile, so each is in it or pending. */
  read(path, use) {
    return this.#inTurn(async () => {
      await this.#send();
      const { ok, body } = await request(path);
      if (!ok) throw new Error(body.detail);
      use(body);
    });
  }

  /** Settles when the requests that are waiting now have been made. */
  idle() {
    return this.#turn;
  }

  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #send() {
    clearTimeout(this.#retry);
    while (this.pending.length) {
      const { document, edit } = this.pending[0];
      const { ok, status, body } = await request(`api/documents/${document}/edits`, edit);
      if (!ok && !REFUSED_FOR_GOOD.includes(status)) {
        this.stall = body.detail;
        this.#retry = setTimeout(() => this.#inTurn(() => this.#send()), RETRY_MS);
        this.#listener.changed();
        return;
      }
      this.stall = null;
      this.pending.shift();
      withStorage((storage) => storage.removeItem(PREFIX + edit.id));
      if (ok) this.#listener.saved(document, body.revision);
      else this.#listener.refused(body.detail);
      this.#listener.changed();
    }
  }
}

async function request(path, edit) {
  const sending = edit && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(edit),
  };
  try {
    const response = await fetch(path, { ...sending, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return { ok: response.ok, status: response.status, body: await response.json() };
  } catch {
    return { ok: false, body: { detail: NO_ANSWER } };
  }
}

function stored() {
  const read = (storage) =>
    Object.keys(storage)
      .filter((key) => key.startsWith(PREFIX))
      .sort()
      .map((key) => JSON.parse(storage.getItem(key)));
  return withStorage(read) ?? [];
}

/** Storage may be full or turned off; the tab then still holds the edits, and warns on closing. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
