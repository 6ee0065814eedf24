// In a league's report, the page plays the one game that its link names.

const EXIT_POLL_MS = 100;

export const isReport = Boolean(document.querySelector('meta[name="ejecta-report"]'));

/**
 * A `file:` page cannot fetch, so a file is a script that leaves its bytes on its own element.
 * @param {string} src
 * @param {string} failure
 * @returns {Promise<Blob>}
 */
function load(src, failure) {
  const script = Object.assign(document.createElement("script"), { src, bytes: "" });
  return new Promise((resolve, reject) => {
    script.onerror = () => reject(new Error(failure));
    script.onload = () => {
      if (!script.bytes) return reject(new Error(failure));
      const text = atob(script.bytes);
      resolve(new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]));
    };
    document.head.append(script);
  });
}

export const packedWasm = async () => (await load("ejecta.wasm.js", "The game could not be loaded.")).stream();

export async function replay() {
  const game = location.hash.slice(1);
  const failure = "This report has no such game.";
  addEventListener("hashchange", () => location.reload());
  if (!/^[\w-]+$/.test(game)) throw new Error(failure);
  document.title = `${game}, in the Ejecta league`;
  return new File([await load(`games/${game}.js`, failure)], game);
}

/**
 * Leaving the replay leads back to the report, and not to the game's title.
 * @param {() => boolean} isWatching
 */
export function returnAfter(isWatching) {
  let hasBegun = false;
  const timer = setInterval(() => {
    hasBegun ||= isWatching();
    if (!hasBegun || isWatching()) return;
    clearInterval(timer);
    location.replace("../index.html");
  }, EXIT_POLL_MS);
}
