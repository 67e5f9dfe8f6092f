// Choosing a file on the paste page, or dropping one on it.

/**
 * @param {HTMLButtonElement} button opens the browser's dialog
 * @param {HTMLInputElement} input
 * @param {(file: File) => void} take
 */
export function watchForFiles(button, input, take) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) take(file);
    input.value = ""; // so that the same file can be chosen again after an edit
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    take(file);
  });
}

/**
 * @param {File} file
 * @param {string} paragraphs
 */
export function uploadOf(file, paragraphs) {
  const form = new FormData();
  form.set("file", file);
  form.set("paragraphs", paragraphs);
  return form;
}
