// The dialog that lists the documents.

import { quoted } from "./direction.js";
import { byId, element, within } from "./dom.js";
import { folded } from "./words.js";

export const isFinished = ({ decided, size }) => decided === size;

/** Show the dialog, and give a function that takes a newer list. */
export function chooseDocument(documents, current, open) {
  const [dialog, filter, list] = ["documents", "filter", "document-list"].map(byId);
  let shown, at;

  function select(index) {
    list.children[at]?.setAttribute("aria-selected", "false");
    at = within(index, 0, shown.length - 1);
    list.children[at]?.setAttribute("aria-selected", "true");
    list.children[at]?.scrollIntoView({ block: "nearest" });
    filter.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  function take({ number }) {
    dialog.close();
    filter.blur();
    open(number);
  }

  function fill(selected) {
    const wanted = folded(filter.value).trim();
    shown = documents.filter(({ id, opening }) => folded(`${id} ${opening}`).includes(wanted));
    list.replaceChildren(...shown.map((entry) => option(entry, () => take(entry))));
    select(shown.findIndex(({ number }) => number === selected));
    const finished = documents.filter(isFinished).length;
    byId("totals").textContent = `${finished} of ${documents.length} finished`;
  }

  filter.value = "";
  filter.oninput = () => fill(null);
  filter.onkeydown = (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (step) select(at + step);
    else if (event.key === "Enter" && shown[at]) take(shown[at]);
    else return;
    event.preventDefault();
  };
  dialog.showModal();
  fill(current);
  return (newer) => {
    documents = newer;
    fill(shown[at]?.number);
  };
}

function option(entry, onclick) {
  const { number, id, opening, decided, size } = entry;
  const state = isFinished(entry)
    ? element("span", "done", "✓ finished")
    : element("span", "quiet", `${decided} of ${size}`);
  const start = Object.assign(quoted(opening), { className: "opening" });
  const item = element("li", "", element("bdi", "name", id), start);
  item.append(state);
  return Object.assign(item, { id: `document-${number}`, role: "option", onclick });
}
