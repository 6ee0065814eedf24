// The clipboard, fullscreen, gamepads and the system's fonts.

let pasted = "";
addEventListener("paste", (event) => {
  pasted = event.clipboardData?.getData("text") ?? "";
  // gl.js would swallow it, even in a text field.
  event.stopImmediatePropagation();
}, true);

export const paste = () => pasted;

/**
 * A page over plain http has no `navigator.clipboard`.
 * @param {string} text
 */
export function copy(text) {
  addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  if (!document.execCommand("copy")) throw new Error("the browser does not allow it");
}

// An iPhone has no fullscreen, and any browser may refuse.
export const enterFullscreen = () => void document.documentElement.requestFullscreen?.().catch(() => {});
export const leaveFullscreen = () => void (document.fullscreenElement && document.exitFullscreen());

const DEAD_ZONE = 0.1;

/** Every gamepad as one: the buttons that are down, and then the left stick and the triggers. */
export function gamepads() {
  const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
  if (!pads.length) return undefined;
  /** @param {(pad: Gamepad) => number} read */
  const axis = (read) => pads.map(read).find((value) => Math.abs(value) > DEAD_ZONE) ?? 0;
  return {
    pressed: pads.flatMap((pad) => pad.buttons.flatMap((button, number) => (button.pressed ? [number] : []))),
    axes: [
      axis((pad) => pad.axes[0]),
      axis((pad) => -pad.axes[1]),
      axis((pad) => pad.buttons[6]?.value),
      axis((pad) => pad.buttons[7]?.value),
    ],
  };
}

/**
 * Its advance, its offset from the pen and its width, as floats, and then its coverage.
 * @param {string} character
 * @param {number} em
 */
export function glyph(character, em) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * em, height: 2 * em });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return undefined;
  pen.font = `${em}px sans-serif`;
  const box = pen.measureText(character);
  const [left, top] = [Math.ceil(box.actualBoundingBoxLeft) + 1, Math.ceil(box.actualBoundingBoxAscent) + 1];
  const width = Math.max(1, Math.min(canvas.width, left + Math.ceil(box.actualBoundingBoxRight) + 1));
  const height = Math.max(1, Math.min(canvas.height, top + Math.ceil(box.actualBoundingBoxDescent) + 1));
  pen.fillText(character, left, top);
  const coverage = pen.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 3);
  return new Uint8Array([...new Uint8Array(new Float32Array([box.width, -left, -top, width]).buffer), ...coverage]);
}
