// A hunt, from the pursuer's side, by keys and by touch.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, PHONE, serve, visit } from "./harness.js";
import { find, touch } from "./thumbs.js";

const browser = await launch();
after(() => browser.close());

/** The page's player is the pursuer, in a field that no bot can clear. */
async function hunt(t, options) {
  const rules = ["hunt.start=pursuers", "rocks.count=1", "rocks.refill=true", "pursuer.max_speed=40"];
  const server = await serve(t, "--mode", "hunt", "--bots", "3", ...rules.flatMap((rule) => ["--set", rule]));
  const page = await visit(t, browser, `${server.url}?name=Ada`, options);
  await page.until((state) => state.pursuer?.state === "hunting");
  return page;
}

test("the arrows steer a pursuer across the screen, and Space lunges", async (t) => {
  const page = await hunt(t);
  await page.keyboard.down("ArrowLeft");
  await page.until((state) => state.pursuer?.vel[0] < -39);
  await page.keyboard.down("Space");
  await page.until((state) => state.pursuer?.aim?.[0] < -0.9);
  assert.deepEqual(page.problems, []);
});

test("one thumb steers a pursuer, and the other lunges", async (t) => {
  const page = await hunt(t, PHONE);
  const [stick, dragged, lunge] = [[110, 270], [110, 190], await find(page, "Lunge")];
  await touch(page, "touchStart", stick);
  await touch(page, "touchMove", dragged);
  await page.until((state) => state.pursuer?.vel[1] > 39);
  await touch(page, "touchStart", dragged, lunge);
  await page.until((state) => state.pursuer?.aim?.[1] > 0.9);
  assert.deepEqual(page.problems, []);
});
