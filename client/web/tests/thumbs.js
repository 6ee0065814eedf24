// Plays a page from `visit(..., PHONE)` with real touches.

import { setTimeout as sleep } from "node:timers/promises";

import { until } from "./harness.js";

const sessions = new WeakMap();

/** `points` are all the fingers that are down afterwards, as [x, y] in CSS pixels. */
export async function touch(page, type, ...points) {
  if (!sessions.has(page)) sessions.set(page, await page.context().newCDPSession(page));
  const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
  await sessions.get(page).send("Input.dispatchTouchEvent", { type, touchPoints });
}

/** Waits for the row or button with this label, and gives its middle. */
export async function find(page, label) {
  const [x, y] = (await page.until((state) => state.targets?.[label])).targets[label];
  const { width, height } = page.viewportSize();
  return [x * width, y * height];
}

export async function tap(page, label) {
  await touch(page, "touchStart", await find(page, label));
  await touch(page, "touchEnd");
}

export async function drag(page, [x, y], [right, down]) {
  await touch(page, "touchStart", [x, y]);
  for (const share of [0.3, 0.6, 1]) await touch(page, "touchMove", [x + share * right, y + share * down]);
  await touch(page, "touchEnd");
}

/** Sweeps the ship round with one thumb and fires with the other, until the score rises. Gives the state. */
export async function scoreByTouch(page) {
  const before = (await page.until((state) => state.you)).you.score;
  const stick = [110, page.viewportSize().height - 90];
  let angle = 0;
  return until("a score by touch", async () => {
    const state = await page.state();
    if (state.you?.score > before) return state;
    if (state.targets?.["Play again"]) await tap(page, "Play again");
    if (!state.targets?.Fire) return undefined;
    const fire = await find(page, "Fire");
    await touch(page, "touchStart", stick, fire);
    for (let step = 0; step < 8; step++, angle += 0.4) {
      await touch(page, "touchMove", [stick[0] + 30 * Math.cos(angle), stick[1] + 30 * Math.sin(angle)], fire);
      await sleep(150);
    }
    await touch(page, "touchEnd");
  });
}
