// Rooms, by a link and from the title screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, PHONE, serve, until, visit } from "./harness.js";
import { drag, find, tap } from "./thumbs.js";

const isIn = (room) => (state) => state.room === room && state.you;

const browser = await launch();
after(() => browser.close());

function keepSockets() {
  window.sockets = [];
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      window.sockets.push(this);
    }
  };
}

async function leave(page) {
  await tap(page, "Pause, menu");
  // A leader's menu is longer than a phone's screen.
  await drag(page, await find(page, "Copy link"), [0, -200]);
  await tap(page, "Main menu");
  await page.until((state) => state.page === "Ejecta");
}

test("a link or the title opens a room, a reconnect and a reload return to it, and a refusal says why", async (t) => {
  const server = await serve(t);
  const rooms = () => JSON.parse(server.admin("status", "--json")).rooms;
  const playersIn = (name) => rooms().find((room) => room.name === name)?.players.map((player) => player.name).join();

  const page = await visit(t, browser, `${server.url}?room=Friday+night&name=Ada`, { ...PHONE, before: keepSockets });
  await page.until(isIn("Friday-night"));
  await until("Ada is in her room", () => playersIn("Friday-night") === "Ada");
  assert.equal(playersIn("main"), "");

  await page.evaluate(() => window.sockets.at(-1).close());
  await until("she is back", () => server.log.match(/joined .*Friday-night/g).length === 2);
  await page.until((state) => state.transport === "webrtc" && state.phase === "hangar");

  await leave(page);
  await tap(page, "Open a room");
  await tap(page, "Room");
  await page.tap("#line");
  await page.keyboard.insertText("zoë&co");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#line", { state: "hidden" });
  await tap(page, "Open");
  await page.until(isIn("zoë&co"));
  // Back lands on the entry of the first link, which must not bring its room back.
  await page.evaluate(() => history.back());
  await page.until((state) => state.page);
  await page.reload();
  await page.until(isIn("zoë&co"));

  await leave(page);
  await tap(page, "main");
  await page.until(isIn("main"));
  assert.equal(new URL(page.url()).search, "");

  await page.goto(`${server.url}?room=${"x".repeat(25)}`);
  await page.until((state) => state.cause === "a room's name has 1 to 24 characters");
  const full = await serve(t, "--max-rooms", "1");
  await page.goto(`${full.url}?room=more&name=Ada`);
  await page.until((state) => /can open no more/.test(state.cause));
  assert.deepEqual(page.problems, []);
});

test("a room is on the title once its leader lists it, and a gamepad alone gets there", async (t) => {
  const server = await serve(t);
  const before = () => {
    window.pad = { axes: [0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
    navigator.getGamepads = () => [window.pad];
  };
  const guest = await visit(t, browser, server.url, { before });
  const [A, START, UP, DOWN, RIGHT] = [0, 9, 12, 13, 15];
  const press = (...buttons) =>
    guest.evaluate(async (buttons) => {
      for (const [button, pressed] of buttons.flatMap((button) => [[button, true], [button, false]])) {
        window.pad.buttons[button].pressed = pressed;
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      }
    }, buttons);
  await guest.waitForSelector("#name");
  await press(A);
  await guest.until(isIn("main"));

  const leader = await visit(t, browser, `${server.url}?room=friday&name=Ada`, PHONE);
  await leader.until(isIn("friday"));
  await press(START, UP, A);
  assert.equal((await guest.until((state) => state.targets.main)).targets.friday, undefined);
  for (const label of ["Lead the room", "List the room"]) await tap(leader, label);
  await guest.until((state) => state.targets.friday);
  await press(RIGHT, DOWN, A);
  await leader.until((state) => state.pilots.includes("Pilot"));
});
