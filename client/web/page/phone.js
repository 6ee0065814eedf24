// A phone's keyboard, its back gesture, and its dense and turning screen.

/** More would cost a phone its frame rate, for lines that glow anyway. */
const MOST_PIXEL_RATIO = 2;
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("glcanvas"));
const form = /** @type {HTMLFormElement} */ (document.getElementById("prompt"));
const input = /** @type {HTMLInputElement} */ (document.getElementById("line"));

/** @type {("done" | "back" | {line: string})[]} */
const events = [];

export const takeEvents = () => (events.length ? events.splice(0) : undefined);

export const isPhone = () => matchMedia("(pointer: coarse)").matches;

export const pixelRatio = () => Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
// gl.js sizes the canvas and places touches by this function.
Object.assign(window, { dpi_scale: pixelRatio });
// It heeds only the window's resizing, which an iPhone reports before the new size is laid out.
new ResizeObserver(() => dispatchEvent(new Event("resize"))).observe(canvas);
// Safari zooms whatever the viewport says.
addEventListener("gesturestart", (event) => event.preventDefault());

input.oninput = () => events.push({ line: input.value });
form.onsubmit = (event) => {
  event.preventDefault();
  events.push("done");
};

/**
 * An iPhone ignores the focus, and opens its keyboard once the input itself is tapped.
 * @param {{label: string, text: string, max_chars: number, secret: boolean} | null} wanted
 */
export function prompt(wanted) {
  form.hidden = !wanted;
  input.value = wanted?.text ?? "";
  if (!wanted) return canvas.focus();
  input.type = wanted.secret ? "password" : "text";
  input.maxLength = wanted.max_chars;
  input.ariaLabel = wanted.label;
  input.placeholder = `${wanted.label}…`;
  input.focus();
}

/**
 * Back lands on the page's own entry in the history, and so acts as Esc does.
 * @param {() => boolean} mayLeave
 */
export function catchBack(mayLeave) {
  const guard = () => history.state?.guard || history.pushState({ ...history.state, guard: true }, "");
  // A browser skips an entry that was added with no gesture.
  for (const gesture of ["touchend", "click", "keydown"]) addEventListener(gesture, guard, true);
  addEventListener("popstate", () => {
    if (history.state?.guard) return;
    if (mayLeave()) return history.back();
    events.push("back");
    guard();
  });
}
