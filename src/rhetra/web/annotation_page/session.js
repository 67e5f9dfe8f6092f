// Which document is open, and keeping it in step with the server and with other tabs.

import { drawHeader, drawRefusal } from "./bar.js";
import { chooseDocument, isFinished } from "./chooser.js";
import { Editor } from "./editor.js";
import { Saver } from "./saver.js";
import { drawUnsaved } from "./unsaved.js";
import { newEdit, Work } from "./work.js";

const editsOf = (number, held) =>
  held.filter(({ document }) => document === number).map(({ edit }) => edit);

export class Session {
  editor = null;
  saver = new Saver(this);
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
    this.saver.read("api/project", ({ documents }) => update(documents)).catch(() => {});
  }

  /** Take in what other tabs have saved. If the server is away, the next edit will say so. */
  async refresh() {
    const { editor } = this;
    if (!editor || this.#isRefreshing) return;
    this.#isRefreshing = true;
    await this.saver.idle();
    this.#isRefreshing = false;
    const take = (snapshot) => {
      if (editor !== this.editor) return;
      editor.replace(this.#workOf(snapshot));
      this.changed();
    };
    await this.saver.read(`api/documents/${editor.work.number}`, take).catch(() => {});
  }

  changed() {
    if (this.isOpening && !this.editor) return;
    drawUnsaved(this.saver, (conflict, choice) => this.#settle(conflict, choice));
    if (this.editor) drawHeader(this.#project, this.editor.work);
  }

  adopted(held) {
    this.editor?.take(editsOf(this.editor.work.number, held));
  }

  saved(number, { revision, isMerged }) {
    this.#tabs.postMessage(number);
    const work = this.editor?.work;
    if (work?.number !== number) return;
    const unsent = editsOf(number, this.saver.pending).length;
    if (isMerged || work.revision !== revision + unsent) this.refresh();
  }

  refused() {
    this.refresh();
  }

  /** `choose` picks from the project as it now is; it may pick nothing. */
  async #open(choose) {
    const load = async () => {
      await this.saver.read("api/project", (project) => (this.#project = project));
      const chosen = choose(this.#project);
      if (!chosen) return;
      await this.saver.read(`api/documents/${chosen.number}`, (snapshot) => {
        const send = (edit) => this.#send(chosen.number, edit);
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

  #send(document, edit) {
    const title = this.#project.documents.find(({ number }) => number === document)?.id;
    const { sentences } = this.editor.work;
    const texts = edit.topics.map(({ sentence }) => [sentence, sentences[sentence].text]);
    this.saver.add({ document, edit, title, texts: Object.fromEntries(texts) });
  }

  #settle({ document, title, sentence, text }, choice) {
    const held = { document, edit: newEdit(choice), title, texts: { [sentence]: text } };
    this.adopted([held]);
    this.saver.add(held);
  }

  #workOf(snapshot) {
    return new Work(snapshot, editsOf(snapshot.number, this.saver.pending));
  }

  #place() {
    return this.#project.documents.findIndex(({ number }) => number === this.editor.work.number);
  }
}
