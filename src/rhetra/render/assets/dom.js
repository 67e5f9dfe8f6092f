// Making elements. Users' text only ever goes in as text nodes.

const byId = (id) => document.getElementById(id);
const ink = (name) => `var(--${name})`;
const inked = (name) => `color: ${ink(name)}`;
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const direction = (owner) => (owner.rightToLeft ? "rtl" : "ltr");
const isAbsent = (value) => value === null || value === undefined || value === false;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (!isAbsent(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) {
    if (!isAbsent(child)) element.append(child);
  }
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A triangle at `tip`, as seen from `behind`. */
function arrowhead(tip, behind) {
  const length = Math.hypot(behind[0] - tip[0], behind[1] - tip[1]);
  const [x, y] = [(behind[0] - tip[0]) / length, (behind[1] - tip[1]) / length];
  const corner = (side) => [tip[0] + 7 * x - side * y, tip[1] + 7 * y + side * x];
  return `M${tip}L${corner(2.8)}L${corner(-2.8)}Z`;
}

/** What each element stands for: a node, a sentence, a link or a chain. */
const itemOf = new WeakMap();

function standsFor(item, element) {
  itemOf.set(element, item);
  return element;
}

function itemAt(element) {
  while (element && !itemOf.has(element)) element = element.parentElement;
  return itemOf.get(element) ?? null;
}

/** Puts a class on some elements, and takes it off those that had it before. */
class Marks {
  #holders = new Map();

  set(name, elements) {
    for (const element of this.#holders.get(name) ?? []) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
    this.#holders.set(name, elements);
  }
}

/** Scrolls one pane, and never the page around a frame, until a rectangle on screen shows. */
function bringInto(scroller, box) {
  const frame = scroller.getBoundingClientRect();
  const shift = (low, high, from, room) => {
    if (low >= from && high <= from + room) return 0;
    return low - from - Math.max(20, (room - (high - low)) / 2);
  };
  scroller.scrollBy(
    shift(box.left, box.right, frame.left, scroller.clientWidth),
    shift(box.top, box.bottom, frame.top, scroller.clientHeight),
  );
}

/** The index that a key moves to, in a list of `count`; undefined for other keys. */
function stepped(key, index, count) {
  const steps = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: count - 1 };
  const pages = { PageDown: index + 15, PageUp: index - 15 };
  const to = steps[key] ?? pages[key];
  return to === undefined ? to : Math.max(0, Math.min(count - 1, to));
}
