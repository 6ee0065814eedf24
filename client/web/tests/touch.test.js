// The page on a phone, by touch alone, and with a gamepad.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, PHONE, serveStatically, until, visit } from "./harness.js";
import { drag, find, scoreByTouch, tap } from "./thumbs.js";

const browser = await launch();
after(() => browser.close());

async function launchSolo(page) {
  await tap(page, "Play solo");
  await tap(page, "Launch");
  return page.until((state) => state.screen === "game" && state.you);
}

test("a name is typed through the input, and a solo game scores by touch alone", async (t) => {
  const page = await visit(t, browser, await serveStatically(t), PHONE);
  await tap(page, "Settings");
  await tap(page, "Your name");
  await page.tap("#line");
  await page.keyboard.insertText("Zoë");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#line", { state: "hidden" });
  await tap(page, "Back");
  assert.equal((await launchSolo(page)).you.name, "Zoë");
  await scoreByTouch(page);
  assert.deepEqual(page.problems, []);
});

test("a drag scrolls a menu and presses nothing", async (t) => {
  const page = await visit(t, browser, await serveStatically(t), PHONE);
  await tap(page, "Play solo");
  await drag(page, await find(page, "Launch"), [0, -80]);
  const state = await page.until((state) => !state.targets.Mode);
  assert.equal(state.page, "Play solo");
});

test("turning the phone keeps the controls, and back opens the menu and does not leave", async (t) => {
  const page = await visit(t, browser, await serveStatically(t), { ...PHONE, deviceScaleFactor: 3 });
  await page.setViewportSize({ width: 300, height: 500 });
  await until("the canvas has turned", () => page.evaluate(() => document.querySelector("canvas").width === 600));
  await launchSolo(page);
  for (const expected of ["Paused", null, "Paused"]) {
    await page.evaluate(() => history.back());
    await page.until((state) => state.screen === "game" && state.page === expected);
  }
  await tap(page, "Main menu");
  await page.until((state) => state.page === "Ejecta");
  await page.evaluate(() => history.back());
  await page.waitForURL("about:blank");
});

test("a gamepad works the menus, turns and fires", async (t) => {
  const before = () => {
    window.pad = { axes: [0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
    navigator.getGamepads = () => [null, window.pad];
  };
  const page = await visit(t, browser, await serveStatically(t), { before });
  const holdA = (pressed) =>
    page.evaluate((pressed) => {
      window.pad.buttons[0].pressed = pressed;
      return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    }, pressed);
  for (const title of ["Ejecta", "Play solo"]) {
    await page.until((state) => state.page === title);
    await holdA(true);
    await holdA(false);
  }
  await page.until((state) => state.screen === "game");
  await page.evaluate(() => (window.pad.axes[0] = 0.7));
  await holdA(true);
  await page.until((state) => state.you.score > 0);
});
