export const byId = (id) => document.getElementById(id);

/** Strings become text nodes, so nothing in them can be taken for markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A screen reader repeats a status whenever it is set, changed or not. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const within = (value, low, high) => Math.max(low, Math.min(value, high));
