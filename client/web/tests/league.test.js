// A league's report, opened from its folder and from a web host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch, program, scratch, serveStatically, visit } from "./harness.js";
import { find } from "./thumbs.js";

const MARKUP = `<img src=x onerror="document.title='owned'">`;
const ROSTER = `
[[entry]]
name = ${JSON.stringify(MARKUP)}
command = "sh noisy.sh"
[[entry]]
name = "ace"
skill = "ace"
[[entry]]
name = "novice"
skill = "novice"
`;

const browser = await launch();
after(() => browser.close());

/** Gives the address of its results. */
function hold(t) {
  const cwd = scratch(t);
  writeFileSync(`${cwd}/roster.toml`, ROSTER);
  writeFileSync(`${cwd}/noisy.sh`, "echo '</pre><script>alert(1)</script>' >&2; echo '<img src=x>'");
  const flags = ["--out", `${cwd}/out`, "--games", "2", "--ticks", "600"];
  execFileSync(program("ejecta-server"), ["league", `${cwd}/roster.toml`, ...flags], { stdio: "pipe" });
  return pathToFileURL(`${cwd}/out/`);
}

for (const [place, publish] of [["a folder", (_, folder) => folder.href], ["a web host", serveStatically]]) {
  test(`from ${place}, the report leads to a game that plays, and back`, async (t) => {
    const home = `${await publish(t, hold(t))}index.html`;
    const page = await visit(t, browser, home);
    assert.equal(await page.locator("svg circle").count(), 3);
    await page.getByTitle("ace against novice").click();
    await page.locator("tr:target").getByText("watch").click();
    const { pilots } = await page.until((state) => state.screen === "replay" && state.tick > 30);
    assert.deepEqual(pilots.sort(), ["ace", "novice"]);
    await page.keyboard.press("Escape");
    await page.mouse.click(...(await find(page, "Main menu")), { delay: 100 });
    await page.waitForURL(home);
    assert.deepEqual(page.problems, []);
  });
}

test("names and logs stay text, and a game that was forfeit at once still opens", async (t) => {
  const folder = hold(t);
  const page = await visit(t, browser, `${folder}index.html`);
  assert.equal(await page.locator("img, script").count(), 0);
  await page.getByText(MARKUP).first().click();
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  assert.match(await page.locator("pre").textContent(), /<\/pre><script>alert\(1\)<\/script>/);
  assert.equal(await page.locator("img, script").count(), 0);
  await page.getByText("watch").first().click();
  await page.until((state) => state.screen === "replay");
  assert.deepEqual(page.problems, []);

  await page.goto(`${folder}report/watch.html#9-nobody`);
  await page.getByText("This report has no such game.").waitFor();
});
