// How soon a friend is flying, and what a frame costs. Run it under `isolate`.

import { launch, serve, visit } from "./harness.js";

const RUNS = 5;
const FRAMES = 600;
const LINK = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
/** Eight ships and forty rocks that never thin out, with saucers and pursuers. */
const BUSY = ["--bots", "7", "--set", "rocks.count=40", "--set", "rocks.refill=true", "--set", "ship.lives=99", "--set", "pursuer.count=2", "--set", "saucer.count=2"];

const cleanUps = [];
const run = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const at = (sorted, share) => sorted[Math.floor((sorted.length - 1) * share)].toFixed(2);
const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

const browser = await launch();
const server = await serve(run, ...BUSY);

const [seconds, bytes] = [[], []];
for (let count = 0; count < RUNS; count++) {
  const page = await visit(run, browser, "about:blank");
  await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", LINK);
  await page.goto(`${server.url}?name=Ada`, { waitUntil: "commit" });
  const flying = await page.waitForFunction(() => window.ejecta?.state().screen === "game" && performance.now());
  seconds.push((await flying.jsonValue()) / 1000);
  bytes.push(await page.evaluate(() => performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)));
  await page.close();
}
console.log(`first load: ${Math.max(...bytes)} bytes`);
console.log(`flying after ${at(sorted(seconds), 0.5)} s (${at(sorted(seconds), 0)} to ${at(sorted(seconds), 1)})`);

// With no drawing, what is left of a frame is the game's own work, at the display's rate.
const before = () => {
  for (const name of ["drawElements", "clear", "bufferSubData"]) {
    WebGLRenderingContext.prototype[name] = () => {};
  }
  const { getExtension } = WebGLRenderingContext.prototype;
  WebGLRenderingContext.prototype.getExtension = function (name) {
    const extension = getExtension.call(this, name);
    if (name === "ANGLE_instanced_arrays") extension.drawElementsInstancedANGLE = () => {};
    return extension;
  };
  const request = requestAnimationFrame;
  window.frames_ms = [];
  window.requestAnimationFrame = (frame) => request(() => {
    const start = performance.now();
    frame();
    window.frames_ms.push(performance.now() - start);
  });
};
const page = await visit(run, browser, `${server.url}?name=Ada`, { before, viewport: { width: 1280, height: 720 } });
await page.until((state) => state.transport === "webrtc" && state.screen === "game");
for (const key of ["Space", "ArrowLeft"]) await page.keyboard.down(key);
await page.evaluate(() => (window.frames_ms.length = 0));
await page.until(async () => (await page.evaluate(() => window.frames_ms.length)) >= FRAMES);
const frames = sorted(await page.evaluate(() => window.frames_ms));
console.log(`a frame: ${at(frames, 0.5)} ms (${at(frames, 0.05)} to ${at(frames, 0.95)}, from the 5th to the 95th percentile)`);

for (const cleanUp of cleanUps) await cleanUp();
await browser.close();
