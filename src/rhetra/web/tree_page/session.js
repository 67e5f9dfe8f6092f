// Which document is open, and the parts of the page that outlive it.

import { chooseDocument } from "../annotation_page/chooser.js";
import { byId } from "../annotation_page/dom.js";
import { Connection } from "./connection.js";
import { Editor } from "./editor.js";
import { Picker } from "./picker.js";
import { Picture } from "./picture.js";
import { TextPane } from "./text-pane.js";

/** @import { Overview } from "./types.js" */

const PROPOSING = "rhetra-proposing";

export class Session {
  /** @type {Editor | null} */
  editor = null;
  /** @type {Overview | undefined} */
  project;
  connection = new Connection(() => this.editor?.refresh());
  picture = new Picture(byId("diagram"));
  text = new TextPane();
  picker = new Picker(() => this.editor?.select(this.editor.selected, { holds: "both" }));
  /** Whether each edit has the rest proposed again. */
  proposes = remembered() !== "off";

  get place() {
    const open = this.editor?.snapshot.number;
    return this.project?.documents.findIndex(({ number }) => number === open) ?? -1;
  }

  get title() {
    return this.project?.documents[this.place]?.id;
  }

  /** Open the document in the address, or else go on where the annotator stopped. */
  start() {
    this.#open((entries, { lastTreeEdited }) => {
      const unfinished = entries.filter(({ decided, size }) => decided !== size);
      const asked = entries.find(({ number }) => `#${number}` === location.hash);
      const resumed = unfinished.find(({ number }) => number === lastTreeEdited);
      if (!entries.length) throw new Error("The project has no documents; add some texts.");
      return asked ?? resumed ?? unfinished[0] ?? entries[0];
    });
  }

  /** @param {number} by */
  step(by) {
    this.#open((entries) => entries[this.place + by]);
  }

  openUnfinished() {
    this.#open((entries) => {
      const inTurn = [...entries.slice(this.place + 1), ...entries];
      const next = inTurn.find(({ decided, size }) => decided !== size);
      if (!next) this.editor?.say("You have finished every tree.");
      return next;
    });
  }

  list() {
    this.#open((entries) => {
      chooseDocument(entries, this.editor?.snapshot.number, (number) =>
        this.#open(() => ({ number })),
      );
      return undefined;
    });
  }

  toggleProposing() {
    this.proposes = !this.proposes;
    remembered(this.proposes ? "on" : "off");
  }

  /** @param {(entries: ReturnType<typeof entriesOf>, project: Overview) => {number: number} | undefined} choose */
  #open(choose) {
    return this.connection.whileBusy(async () => {
      try {
        /** @type {Overview} */
        const project = await this.connection.read("api/project");
        this.project = project;
        const chosen = choose(entriesOf(project), project);
        if (!chosen) return;
        byId("message").textContent = "Opening…";
        this.editor = new Editor(
          this,
          await this.connection.read(`api/documents/${chosen.number}/tree`),
        );
        // The adjudicator's page names the boundary that is in dispute.
        const at = Number(new URLSearchParams(location.search).get("at"));
        if (at) this.editor.selected = this.editor.draft.nodeOver([at, at + 1]);
        history.replaceState(null, "", `tree#${chosen.number}`);
        this.editor.draw({ refolds: true });
      } catch (error) {
        byId("message").textContent = error instanceof Error ? error.message : `${error}`;
      }
    });
  }
}

/**
 * A tree's size is not known until its document has been opened.
 * @param {Overview} project
 */
function entriesOf({ documents, trees }) {
  return documents.map((entry) => {
    const { size = "?", done = 0, conflicts = 0 } = trees[entry.number] ?? {};
    return { ...entry, size: conflicts ? `${size}, with a conflict` : size, decided: done };
  });
}

/**
 * Storage may be turned off.
 * @param {string} [value]
 */
function remembered(value) {
  try {
    if (value) localStorage.setItem(PROPOSING, value);
    return localStorage.getItem(PROPOSING);
  } catch {
    return null;
  }
}
