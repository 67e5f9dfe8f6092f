// The open document: its draft, what is selected in it, and the question that is being asked.

import { drawBar, drawConflicts, drawHeader, drawTrail } from "./bar.js";
import { Draft } from "./draft.js";
import { nextLeft } from "./moving.js";

/** @import { Session } from "./session.js" */
/** @import { Action, Extent, Prompt, Snapshot } from "./types.js" */
/** @import { TreeNode } from "./viewer.js" */

/** @typedef {"text" | "picture" | "both"} Pane */

export class Editor {
  /** @type {Prompt | null} */
  prompt = null;
  /** @type {string | null} What the last key did, where that is not plain to see. */
  note = null;
  /** Whether a newer tree was passed over, because a question was being asked. */
  #isBehind = false;

  /**
   * @param {Session} session
   * @param {Snapshot} snapshot
   */
  constructor(session, snapshot) {
    this.session = session;
    this.snapshot = snapshot;
    this.draft = this.#draftOf(snapshot);
    this.selected = nextLeft(this.draft, null) ?? this.draft.tree.root;
  }

  /**
   * A pane that `holds` does not move, as when it was clicked.
   * @param {{refolds?: boolean, holds?: Pane}} [options]
   */
  draw({ refolds = false, holds } = {}) {
    const { draft, selected, prompt, session } = this;
    // The bars come first, since the diagram is folded to the room that they leave.
    drawBar(this);
    drawHeader(this);
    drawConflicts(this);
    const lit = prompt?.target && draft.nodeOver(prompt.target);
    session.picture.show(draft, selected, { lit, refolds, mayMove: !holds || holds === "text" });
    session.text.update(draft, this.snapshot);
    session.text.point(draft, selected, prompt, !holds || holds === "picture");
    drawTrail(this);
  }

  /** @param {string | null} note */
  say(note) {
    this.note = note;
    this.draw({ holds: "both" });
  }

  /**
   * @param {TreeNode} node
   * @param {{note?: string | null, holds?: Pane}} [options]
   */
  select(node, { note = null, holds } = {}) {
    Object.assign(this, { selected: node, note, prompt: null });
    this.draw({ holds });
    if (this.#isBehind) this.refresh();
  }

  /** @param {Prompt} prompt */
  ask(prompt) {
    this.prompt = prompt;
    this.draw();
  }

  /**
   * Save an action, and show the tree that the server makes of it.
   * @param {Action} action
   * @param {Extent} [focus] What is selected afterwards.
   * @param {(former: Draft) => void} [then]
   */
  act(action, focus = this.selected.extent, then = () => this.draw()) {
    const { connection, proposes, title } = this.session;
    const [former, { number, step }] = [this.draft, this.snapshot];
    connection.send(number, title, { tree: { action, base: step, proposes } });
    return connection.whileBusy(async () => {
      this.#take(await this.#read(), focus);
      this.prompt = null;
      const isUnseen = this.#pending().length && action.kind !== "fix";
      this.note = isUnseen ? "That edit is held, and will show when the server is back." : null;
      then(former);
    });
  }

  /** Take in what other tabs have saved. A question that is being asked stays on its own tree. */
  async refresh() {
    this.#isBehind = false;
    const newer = await this.#read();
    const { connection, picker, editor } = this.session;
    const isSame =
      newer.step === this.snapshot.step &&
      `${newer.links.map(Object.values)}` === `${this.snapshot.links.map(Object.values)}`;
    if (editor !== this || newer.step < this.snapshot.step || isSame) return;
    this.#isBehind = Boolean(this.prompt) || picker.isOpen || connection.isBusy;
    if (this.#isBehind) return;
    this.#take(newer, this.selected.extent);
    this.note = null;
    this.draw();
  }

  /** In an outage, the snapshot that is here already. */
  async #read() {
    /** @type {Promise<Snapshot>} */
    const reading = this.session.connection.read(`api/documents/${this.snapshot.number}/tree`);
    return reading.catch(() => this.snapshot);
  }

  /** @type {(snapshot: Snapshot, focus: Extent) => void} */
  #take(snapshot, focus) {
    this.snapshot = snapshot;
    this.draft = this.#draftOf(snapshot);
    this.selected = this.draft.nodeOver(focus);
  }

  /** @param {Snapshot} snapshot */
  #draftOf(snapshot) {
    const draft = new Draft(snapshot);
    for (const { action } of this.#pending())
      action.branches?.forEach((each) => draft.foresee(each));
    return draft;
  }

  #pending() {
    const own = this.session.connection.saver.pending.filter(
      (held) => held.document === this.snapshot.number,
    );
    return own.flatMap(({ edit }) => edit.tree ?? []);
  }
}
