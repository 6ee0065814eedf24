// An evening in a room, by touch alone.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, PHONE, serve, visit } from "./harness.js";
import { tap } from "./thumbs.js";

const browser = await launch();
after(() => browser.close());

test("a tap gets ready, the leader ends the match, and the podium leads to another", async (t) => {
  const server = await serve(t, "--hangar", "--set", "ship.lives=99");
  const page = await visit(t, browser, `${server.url}?name=Ada`, PHONE);
  await page.until((state) => state.phase === "hangar" && state.ready === false && state.targets.Fire);
  await tap(page, "Ready");
  await page.until((state) => state.phase === "playing" && !state.targets.Ready);

  await tap(page, "Pause, menu");
  await tap(page, "Lead the room");
  await tap(page, "End the match");
  await page.until((state) => state.page === "End the match?");
  await tap(page, "End the match");
  const podium = await page.until((state) => state.phase === "podium");
  assert.deepEqual(Object.keys(podium.targets).sort(), ["Again", "Chat", "Hangar", "Lead the room"]);

  await tap(page, "Again");
  await page.until((state) => state.phase === "playing");
  assert.deepEqual(page.problems, []);
});
