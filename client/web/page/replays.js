// A replay that is picked, or dropped on the page.

const MAX_MEBIBYTES = 256;
const picker = /** @type {HTMLInputElement} */ (document.getElementById("replay"));

/** @type {{name: string, bytes?: Uint8Array, error?: string} | undefined} */
let chosen;

/** @param {File | undefined} file */
export async function choose(file) {
  if (!file) return;
  try {
    if (file.size > MAX_MEBIBYTES << 20) throw new Error(`a browser opens at most ${MAX_MEBIBYTES} MiB`);
    chosen = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch (error) {
    chosen = { name: file.name, error: error instanceof Error ? error.message : String(error) };
  }
}

picker.onchange = () => choose(picker.files?.[0]).then(() => (picker.value = ""));
// Ahead of gl.js, whose own handler reads a file of any size.
addEventListener("drop", (event) => {
  event.preventDefault();
  event.stopImmediatePropagation();
  void choose(event.dataTransfer?.files[0]);
}, true);

export const pick = () => picker.click();

export const name = () => chosen?.name;

export function take() {
  const { bytes, error } = chosen ?? {};
  chosen = undefined;
  if (error) throw new Error(error);
  return bytes;
}
