// Which document is open, and keeping it in step with the server and with other tabs.

import { drawHeader, drawRefusal, drawSaving } from "./bar.js";
import { chooseDocument, isFinished } from "./chooser.js";
import { Editor } from "./editor.js";
import { Outbox } from "./outbox.js";
import { Work } from "./work.js";

export class Session {
  editor = null;
  outbox = new Outbox(this);
  isOpening = false;
  #project;
  #tabs = new BroadcastChannel(location.pathname);
  #isRefreshing = false;

  constructor() {
    this.#tabs.onmessage = () => this.refresh();
  }

  /** Open the document in the address, or else go on where the annotator stopped. */
  start() {
    this.#open(({ documents, lastEdited }) => {
      const asked = documents.find(({ number }) => `#${number}` === location.hash);
      const unfinished = documents.filter((entry) => !isFinished(entry));
      const resumed = unfinished.find(({ number }) => number === lastEdited);
      if (!documents.length) throw new Error("The project has no documents; add some texts.");
      return asked ?? resumed ?? unfinished[0] ?? documents[0];
    });
  }

  step(by) {
    this.#open(({ documents }) => documents[this.#place() + by]);
  }

  /** The next undecided sentence, here or else in the next document that has one. */
  goOn() {
    const { editor } = this;
    const undecided = editor.work.undecided();
    if (undecided.length) {
      return editor.moveTo(undecided.find((index) => index > editor.cursor) ?? undecided[0]);
    }
    this.#open(({ documents }) => {
      const inTurn = [...documents.slice(this.#place() + 1), ...documents];
      const next = inTurn.find((entry) => !isFinished(entry));
      if (!next) editor.say("You have finished every document.");
      return next;
    });
  }

  list() {
    const open = (number) => this.#open(() => ({ number }));
    const update = chooseDocument(this.#project.documents, this.editor.work.number, open);
    this.outbox.read("api/project", ({ documents }) => update(documents)).catch(() => {});
  }

  /** Take in what other tabs have saved. If the server is away, the next edit will say so. */
  async refresh() {
    const { editor } = this;
    if (!editor || this.#isRefreshing) return;
    this.#isRefreshing = true;
    await this.outbox.idle();
    this.#isRefreshing = false;
    const take = (snapshot) => {
      if (editor !== this.editor) return;
      editor.replace(this.#workOf(snapshot));
      this.changed();
    };
    await this.outbox.read(`api/documents/${editor.work.number}`, take).catch(() => {});
  }

  changed() {
    drawSaving(this.outbox);
    if (this.editor) drawHeader(this.#project, this.editor.work);
  }

  saved(number, revision) {
    this.#tabs.postMessage(number);
    const work = this.editor?.work;
    if (work?.number === number && ++work.revision !== revision) this.refresh();
  }

  refused(reason) {
    drawRefusal(`An edit was not saved. ${reason}`);
    this.refresh();
  }

  /** `choose` picks from the project as it now is; it may pick nothing. */
  async #open(choose) {
    const load = async () => {
      await this.outbox.read("api/project", (project) => (this.#project = project));
      const chosen = choose(this.#project);
      if (!chosen) return;
      await this.outbox.read(`api/documents/${chosen.number}`, (snapshot) => {
        const send = (edit) => this.outbox.add(chosen.number, edit);
        this.editor = new Editor(this.#workOf(snapshot), send);
        history.replaceState(null, "", `#${chosen.number}`);
      });
    };
    this.isOpening = true;
    try {
      await load();
    } catch (error) {
      if (this.editor) this.editor.say(error.message);
      else drawRefusal(error.message);
    }
    this.isOpening = false;
    this.changed();
  }

  #workOf(snapshot) {
    const pending = this.outbox.pending.filter(({ document }) => document === snapshot.number);
    return new Work(snapshot, pending.map(({ edit }) => edit));
  }

  #place() {
    return this.#project.documents.findIndex(({ number }) => number === this.editor.work.number);
  }
}
