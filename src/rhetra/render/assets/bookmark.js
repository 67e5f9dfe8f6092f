// The document, the view and the theme are kept after the "#" of the page's address, so that a
// reload or a link brings them back. Browsers' own storage is not sure to work for a file.

/* exported readBookmark, writeBookmark */

/** @typedef {{index: number, view: string, theme: string | undefined}} Bookmark */

/**
 * What the address asks for; whatever it lacks, or the page does not have, is the default.
 * @param {(string | null)[]} ids of the page's documents
 * @returns {Bookmark}
 */
function readBookmark(ids) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const id = fields.get("document");
  const index = id === null ? Number(fields.get("number")) - 1 : ids.indexOf(id);
  return {
    index: index in ids ? index : 0,
    view: ["diagram", "chains"].find((view) => view === fields.get("view")) ?? "tree",
    theme: ["light", "dark"].find((theme) => theme === fields.get("theme")),
  };
}

/**
 * @param {(string | null)[]} ids
 * @param {Bookmark} bookmark
 */
function writeBookmark(ids, { index, view, theme }) {
  // A page that was written into a frame has no address of its own.
  if (location.protocol === "about:") return;
  const fields = new URLSearchParams();
  const id = ids[index];
  // An id still finds its document when the file is written again with others in it.
  if (ids.length > 1 && id !== null && ids.indexOf(id) === index) fields.set("document", id);
  else if (index > 0) fields.set("number", String(index + 1));
  if (view !== "tree") fields.set("view", view);
  if (theme) fields.set("theme", theme);
  const address = new URL(location.href);
  address.hash = fields.toString();
  if (address.href !== location.href) history.replaceState(null, "", address);
}
