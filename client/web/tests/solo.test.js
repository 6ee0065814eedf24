// The page on a static host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { after, test } from "node:test";

import { launch, program, scoreByKeys, scratch, serveStatically, until, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const sim = (...flags) => JSON.parse(execFileSync(program("ejecta-server"), ["sim", "--bots", "1", ...flags]));
const isTitle = (state) => state.page === "Ejecta";

async function playSolo(page) {
  await page.until(isTitle);
  await page.keyboard.press("Enter");
  await page.until((state) => state.page === "Play solo");
  await page.keyboard.press("Enter");
  await page.until((state) => state.screen === "game" && state.you);
}

test("a first load is at most 1.5 MB", () => {
  const bundle = new URL("../../../server/web/", import.meta.url);
  const bytes = readdirSync(bundle).reduce((sum, name) => sum + statSync(new URL(name, bundle)).size, 0);
  assert.ok(bytes <= 1_500_000, `${bytes}`);
});

test("a solo game sounds, asks nothing of any host, and its settings and score survive a reload", async (t) => {
  const before = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.heard ||= this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01);
      start.call(this, when);
    };
  };
  const page = await visit(t, browser, await serveStatically(t), { before });
  await page.until(isTitle);
  const origins = await page.evaluate(() => performance.getEntriesByType("resource").map((it) => new URL(it.name).origin));
  assert.deepEqual([...new Set(origins)], [new URL(page.url()).origin]);
  await page.context().setOffline(true);
  await playSolo(page);
  const { score } = (await scoreByKeys(page)).you;
  await until("a sound", () => page.evaluate(() => window.heard));
  await page.keyboard.press("m");
  await page.until((state) => state.muted);

  await page.context().setOffline(false);
  await page.reload();
  assert.equal((await page.until(isTitle)).muted, true);
  const scores = await page.evaluate(() => localStorage.getItem("ejecta/scores.toml"));
  assert.ok(Number(scores.match(/score = (\d+)/)[1]) >= score, scores);
  assert.deepEqual(page.problems, []);
});

test("wasm plays the same games as the server, and shows its replays", async (t) => {
  const page = await visit(t, browser, await serveStatically(t));
  // Early, since the browser is told to hand over its picker only some time after this.
  const picker = page.waitForEvent("filechooser");
  await page.until(isTitle);
  for (const seed of [1, 2, 3, 4]) {
    const digest = await page.evaluate((seed) => window.ejecta.digest(seed, 6000), seed);
    assert.equal(digest, sim("--seed", `${seed}`, "--ticks", "6000").digest);
  }

  const replay = `${scratch(t)}/game.ejr`;
  sim("--ticks", "3000", "--record", replay);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await (await picker).setFiles(replay);
  await page.until((state) => state.screen === "replay" && state.tick > 30 && state.pilots[0] === "ace");

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a shopping list"], "list.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await page.until((state) => state.cause === "list.txt: this is not an Ejecta replay");
});

test("a browser with no WebGL is told so, and one with no storage plays", async (t) => {
  const url = await serveStatically(t);
  const blind = await visit(t, browser, url, { before: () => (HTMLCanvasElement.prototype.getContext = () => null) });
  await blind.getByText("Ejecta needs WebGL").waitFor();

  const before = () => Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("denied", "SecurityError");
    },
  });
  const forgetful = await visit(t, browser, url, { before });
  assert.match((await forgetful.until((state) => state.warning)).warning, /keeps nothing/);
  await playSolo(forgetful);
  assert.deepEqual(forgetful.problems, []);
});
