// Comparing lists of topics.

/** @import { Topic } from "./types.js" */

/** @param {Topic} topic */
const keyOf = ({ kind, start, end, implied }) => JSON.stringify([kind, start, end, implied]);

/**
 * @param {Topic[]} topics
 * @param {Topic[]} others
 */
export function without(topics, others) {
  const keys = new Set(others.map(keyOf));
  return topics.filter((topic) => !keys.has(keyOf(topic)));
}

/**
 * A sentence's topics after a change, which another tab may have made to an older list.
 * @param {Topic[]} current
 * @param {{before: Topic[], after: Topic[]}} change
 */
export function changedTopics(current, { before, after }) {
  const added = without(after, before);
  const hasNewEvent = added.some(({ kind }) => kind === "event");
  const staying = without(current, [...without(before, after), ...added]).filter(
    ({ kind }) => kind === "object" || !hasNewEvent,
  );
  const merged = [...staying, ...added];
  const isSame = merged.length === after.length && !without(merged, after).length;
  return isSame ? after : merged;
}
