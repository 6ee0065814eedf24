// What the browser keeps for this site.

const PREFIX = "ejecta/";
const NO_STORAGE = "this browser keeps nothing for this page";

/**
 * @template T
 * @param {(storage: Storage) => T} act
 */
function withStorage(act) {
  try {
    return act(localStorage);
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    throw new Error(isFull ? "this browser's storage is full" : NO_STORAGE, { cause: error });
  }
}

/** @param {string} name */
export const read = (name) => withStorage((storage) => storage.getItem(PREFIX + name));

/** @param {string} name @param {string} text */
export const write = (name, text) => withStorage((storage) => storage.setItem(PREFIX + name, text));

/** @param {string} name */
export const remove = (name) => withStorage((storage) => storage.removeItem(PREFIX + name));

let key = crypto.getRandomValues(new Uint8Array(16));

/** The secret by which the server knows this pilot again. With no storage, it lasts as long as the page. */
export function clientKey() {
  try {
    const kept = JSON.parse(read("key.json") ?? "{}");
    if (kept.key?.length === key.length) key = Uint8Array.from(kept.key);
    else write("key.json", JSON.stringify({ format: 1, key: [...key] }));
  } catch {
    // The game says that nothing is kept when it reads its settings.
  }
  return key;
}
