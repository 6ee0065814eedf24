// Loads the game, asks a newcomer's name, and answers what the game asks of the browser.

import { bridge } from "./bridge.js";
import * as desk from "./desk.js";
import * as phone from "./phone.js";
import * as replays from "./replays.js";
import * as report from "./report.js";
import * as rooms from "./rooms.js";
import * as server from "./server.js";
import * as sound from "./sound.js";
import * as store from "./store.js";

const MAX_ROOM_NAME_CHARS = 24;
const PAD_A = 0;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const query = new URLSearchParams(location.search);
const decoder = new TextDecoder();

/** As JSON: what the game last said of itself. */
let state = "{}";
/** @type {string | undefined} */
let typedName;
let padWasPressed = false;

/** @param {string} text */
function show(text) {
  element("message").textContent = text;
  element("cover").hidden = false;
}

/** @param {string} serverName */
function askName(serverName) {
  const input = /** @type {HTMLInputElement} */ (element("name"));
  const room = query.get("room")?.slice(0, MAX_ROOM_NAME_CHARS);
  show(room ? `Join ${room}, on ${serverName}` : `Join ${serverName}`);
  element("welcome").hidden = false;
  input.focus();
  element("welcome").onsubmit = (event) => {
    event.preventDefault();
    typedName = input.value;
    element("welcome").hidden = element("cover").hidden = true;
    element("glcanvas").focus();
  };
}

/** A gamepad cannot type, so its A takes the default. On release, or the game would see the press too. */
function answeredName() {
  const isPressed = Boolean(desk.gamepads()?.pressed.includes(PAD_A));
  if (padWasPressed && !isPressed) element("welcome").dispatchEvent(new Event("submit"));
  padWasPressed = isPressed;
  return typedName;
}

/** @param {Awaited<ReturnType<typeof server.describe>>} home */
function handlers(home) {
  /** @type {Record<string, import("./bridge.js").Handler>} */
  const table = {
    opening: () => ({
      server: home?.name,
      address: `${location.hostname}:${location.port || (location.protocol === "https:" ? 443 : 80)}`,
      query: location.search,
      name: query.get("name"),
      spectate: query.has("spectate"),
    }),
    "name.ask": askName,
    "name.typed": answeredName,
    state: (text) => void (state = text),
    panic: (text) => show(`Ejecta has met a bug, and stopped. Reload the page to go on. (${text})`),
    seed: () => crypto.getRandomValues(new Uint32Array(1))[0],
    key: store.clientKey,
    "store.read": store.read,
    "store.write": (name, bytes) => store.write(name, decoder.decode(bytes)),
    "store.remove": store.remove,
    "link.open": server.open,
    "link.close": server.close,
    "link.state": (id) => server.links.get(id)?.state,
    "link.send": (id, bytes) => server.links.get(id)?.send(bytes),
    "link.receive": (id) => server.links.get(id)?.receive(),
    "rooms.ask": rooms.ask,
    "rooms.listed": rooms.listed,
    "rooms.remember": rooms.remember,
    "sound.wanted": sound.wanted,
    "sound.play": (_, bytes) => sound.play(new Float32Array(bytes.buffer)),
    copy: desk.copy,
    paste: desk.paste,
    glyph: (character, em) => desk.glyph(character, new Float32Array(em.buffer)[0]),
    "fullscreen.enter": desk.enterFullscreen,
    "fullscreen.leave": desk.leaveFullscreen,
    gamepads: desk.gamepads,
    events: phone.takeEvents,
    prompt: (json) => phone.prompt(JSON.parse(json)),
    "is.phone": phone.isPhone,
    "pixel.ratio": phone.pixelRatio,
    "replay.pick": replays.pick,
    "replay.name": replays.name,
    "replay.take": replays.take,
  };
  return table;
}

async function packedWasm() {
  const { ok, status, body } = await fetch("ejecta.wasm.gzip");
  if (!ok || !body) throw new Error(`The game could not be loaded (status ${status}).`);
  return body;
}

async function download() {
  const packed = await (report.isReport ? report.packedWasm() : packedWasm());
  // The page unpacks it, so that any static host serves it small.
  const wasm = packed.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
}

async function start() {
  if (!("WebAssembly" in window && "DecompressionStream" in window)) {
    throw new Error("This browser is too old for Ejecta, or has WebAssembly switched off.");
  }
  if (!document.createElement("canvas").getContext("webgl")) {
    throw new Error("Ejecta needs WebGL, which this browser does not have or has switched off.");
  }
  if (report.isReport) await replays.choose(await report.replay());
  const [module, home] = await Promise.all([download(), report.isReport ? null : server.describe()]);
  const { exports } = await WebAssembly.instantiate(module, { ...importObject, ejecta: bridge(handlers(home)) });
  wasm_memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  wasm_exports = /** @type {typeof wasm_exports} */ (exports);
  element("cover").hidden = true;
  element("glcanvas").addEventListener("webglcontextlost", () => {
    // Or the ship would fly on unseen.
    wasm_exports.leave();
    show("The browser has taken WebGL away. Reload the page to go on.");
  });
  wasm_exports.main();

  window.ejecta = {
    state: () => ({ ...JSON.parse(state), transport: [...server.links.values()][0]?.transport }),
    digest: (seed, ticks) => BigInt.asUintN(64, wasm_exports.digest(seed, ticks)).toString(16).padStart(16, "0"),
  };
  addEventListener("pagehide", () => wasm_exports.leave());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  if (report.isReport) return report.returnAfter(() => JSON.parse(state).screen === "replay");
  phone.catchBack(() => JSON.parse(state).at_title);
  server.watchForUpgrade(() => JSON.parse(state).playing);
}

start().catch((error) => show(error instanceof Error ? error.message : String(error)));
