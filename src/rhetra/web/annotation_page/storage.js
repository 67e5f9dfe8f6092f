// Unsaved edits in the browser's storage, which all of an annotator's tabs share. Each has a key
// of its own, so two tabs never write over each other. Keys and values are the first release's.

/** @import { HeldEdit } from "./types.js" */

const PREFIX = `rhetra ${location.pathname.slice(1, 9)} `;

/** The ids of the stored edits, which sort in the order of their making. */
export function storedIds() {
  const keys = withStorage((storage) => Object.keys(storage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length))
    .sort();
}

/**
 * Undefined for an entry that is gone or cannot be read, which must not hold up the others.
 * @param {string} id
 * @returns {HeldEdit | undefined}
 */
export function load(id) {
  const held = withStorage((storage) => JSON.parse(storage.getItem(PREFIX + id) ?? ""));
  const isWhole = held?.edit?.id === id && [held.edit.links, held.edit.topics].every(Array.isArray);
  return isWhole ? held : undefined;
}

/**
 * Gives whether there was room.
 * @param {HeldEdit} held
 */
export function store(held) {
  const isStored = withStorage((storage) => {
    storage.setItem(PREFIX + held.edit.id, JSON.stringify(held));
    return true;
  });
  return isStored ?? false;
}

/** @param {string} id */
export function forget(id) {
  withStorage((storage) => storage.removeItem(PREFIX + id));
}

/**
 * Storage may be full or turned off.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
