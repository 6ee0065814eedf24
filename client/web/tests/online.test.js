// The page on a real server, beside a desktop client.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";

import { HOST, launch, PHONE, program, scoreByKeys, scratch, serve, until, visit } from "./harness.js";
import { scoreByTouch } from "./thumbs.js";

/** Plenty to hit, and a round that lasts. */
const FIELD = ["--mode", "sandbox", "--set", "rocks.count=40", "--set", "rocks.refill=true", "--set", "ship.lives=99"];
const NO_WEBRTC = () => delete window.RTCPeerConnection;
const isFlying = (state) => state.screen === "game" && state.you;

const browser = await launch();
after(() => browser.close());

function joinFromTheDesktop(t, server) {
  const env = { ...process.env, XDG_DATA_HOME: scratch(t) };
  const desktop = spawn(program("ejecta"), ["bot", server.address, "--name", "Desk", "--skill", "novice"], { env });
  t.after(() => desktop.kill());
}

for (const transport of ["webrtc", "websocket"]) {
  for (const [hands, device, score] of [["keys", {}, scoreByKeys], ["touch", PHONE, scoreByTouch]]) {
    test(`it joins beside a desktop and scores, by ${hands} over ${transport}`, async (t) => {
      const server = await serve(t, ...FIELD);
      joinFromTheDesktop(t, server);
      const before = transport === "websocket" ? NO_WEBRTC : undefined;
      const page = await visit(t, browser, `${server.url}?name=Ada`, { ...device, before });
      assert.equal(await page.evaluate(() => isSecureContext), false);
      await page.until((state) => isFlying(state) && state.transport === transport && state.pilots.includes("Desk"));
      await score(page);
      await until("the server has her score", () => /Ada .* score [1-9]/.test(server.admin("status")));
      assert.equal((await page.state()).transport, transport);
      assert.deepEqual(page.problems, []);
    });
  }
}

test("a name is asked for once, and a reload or a hidden tab comes back to its score", async (t) => {
  const server = await serve(t, ...FIELD, "--name", "<b>Rocks</b>");
  // A browser under test never hides a tab, so this one hides itself.
  const before = () => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (frame) => (document.hidden ? void (window.held = frame) : request(frame));
    window.hide = (hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      if (!hidden) request(window.held);
    };
  };
  const page = await visit(t, browser, server.url, { before });
  await page.fill("#name", "<i>Zoë");
  assert.equal(await page.textContent("#message"), "Join <b>Rocks</b>");
  await page.keyboard.press("Enter");
  await page.until((state) => isFlying(state) && state.you.name === "<i>Zoë");
  const { score } = (await scoreByKeys(page)).you;

  await page.reload();
  await page.until((state) => isFlying(state) && state.you.name === "<i>Zoë" && state.you.score >= score);
  await page.evaluate(() => window.hide(true));
  await until("it has left", () => server.admin("status").includes("players: 0"));
  await until("its frame is held", () => page.evaluate(() => Boolean(window.held)));
  const { tick } = await page.state();
  await page.evaluate(() => window.hide(false));
  await until("it is back", () => server.admin("status").includes("players: 1"));
  await page.until((state) => state.tick > tick + 120 && state.transport === "webrtc" && state.you.score >= score);
});

test("it falls back to the WebSocket when UDP is blocked, and returns when it is not", async (t) => {
  const server = await serve(t, ...FIELD);
  const page = await visit(t, browser, `${server.url}?name=Ada`);
  await page.until((state) => isFlying(state) && state.transport === "webrtc");
  const nft = (rules) => execFileSync("nft", ["-f", "-"], { input: rules });
  t.after(() => nft("flush ruleset"));
  nft("table inet block {\n chain in {\n type filter hook input priority 0; meta l4proto udp drop\n }\n }");
  await page.until((state) => state.transport === "websocket");
  await scoreByKeys(page);
  nft("flush ruleset");
  await page.until((state) => state.transport === "webrtc");
  assert.doesNotMatch(server.log, /left/);
});

test("a password is asked for and never sent, a full server says so, and chat is heard", async (t) => {
  const server = await serve(t, ...FIELD, "--password", "sesame", "--max-players", "1");
  const page = await visit(t, browser, `${server.url}?name=Ada`);
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", (frame) => sent.push(frame.payload.toString())));
  const answer = async (prompt, password) => {
    await page.until((state) => state.cause === prompt);
    await page.keyboard.type(password);
    await page.keyboard.press("Enter");
  };
  joinFromTheDesktop(t, server);
  await answer("the server needs a password", "wrong");
  await answer("wrong password", "sesame");
  await page.until(isFlying);
  assert.ok(sent.some((text) => text.includes("Ada")) && !sent.some((text) => text.includes("sesame")));

  await page.keyboard.press("t");
  await page.until((state) => state.typing);
  await page.keyboard.type("hi <there>");
  await page.keyboard.press("Enter");
  await until("the chat", () => server.log.includes("hi <there>"));

  const crowded = await serve(t, ...FIELD, "--max-players", "1");
  joinFromTheDesktop(t, crowded);
  await until("the desktop", () => crowded.admin("status").includes("players: 1"));
  await page.goto(`${crowded.url}?name=Ada&spectate`);
  await page.until((state) => /the server is full/.test(state.cause));
});

test("a page that is open across an upgrade reloads itself", async (t) => {
  const flags = [...FIELD, "--bind", `${HOST}:4747`];
  const old = await serve(t, ...flags);
  const page = await visit(t, browser, `${old.url}?name=Ada`);
  await page.until(isFlying);
  await old.stop();
  await page.until((state) => /shutting down/.test(state.cause));
  await page.route("**/server.json", (route) => route.fulfill({ json: { name: "Ejecta", bundle: "later" } }), { times: 1 });
  await Promise.all([page.waitForEvent("load"), serve(t, ...flags)]);
  await page.until(isFlying);
});

test("it works behind nginx with TLS, as the manual sets that up", async (t) => {
  const manual = readFileSync(new URL("../../../docs/deploy.md", import.meta.url), "utf8");
  const flags = manual.match(/^ejecta-server (--web .*)/m)[1].replace("rocks.example", HOST).split(" ");
  const server = await serve(t, ...FIELD, "--bind", "0.0.0.0:4747", ...flags);
  const folder = scratch(t);
  const site = manual.match(/```nginx\n([^`]*)/)[1].replaceAll("/etc/letsencrypt/live/rocks.example", folder);
  const keys = ["-keyout", `${folder}/privkey.pem`, "-out", `${folder}/fullchain.pem`];
  execFileSync("openssl", ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=rocks.example", ...keys], { stdio: "ignore" });
  writeFileSync(`${folder}/nginx.conf`, `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${site} }`);
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "ignore" });
  t.after(() => nginx.kill());
  await until("nginx", () => execFileSync("ss", ["-ltn"]).includes(":443 "));

  const page = await visit(t, browser, `https://${HOST}/?name=Ada`, { ignoreHTTPSErrors: true });
  await page.until((state) => isFlying(state) && state.transport === "webrtc");
  await until("the server has her address", () => new RegExp(`Ada +${HOST} `).test(server.admin("status")));
});

test("a key of format 1 is kept, and a link that is passed on holds no name", async (t) => {
  const sample = '{"format":1,"key":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]}';
  const server = await serve(t, ...FIELD);
  const before = `if (!localStorage.length) localStorage.setItem("ejecta/key.json", '${sample}')`;
  const page = await visit(t, browser, `${server.url}?name=Ada`, { before });
  await page.until(isFlying);
  assert.equal(page.url(), server.url);
  await page.reload();
  await page.until((state) => state.you?.name === "Ada");
  assert.equal(await page.evaluate(() => localStorage.getItem("ejecta/key.json")), sample);
});

test("a page that loses WebGL leaves the game, and says so", async (t) => {
  const server = await serve(t, ...FIELD);
  const page = await visit(t, browser, `${server.url}?name=Ada`);
  await page.until(isFlying);
  await page.evaluate(() => document.querySelector("canvas").getContext("webgl").getExtension("WEBGL_lose_context").loseContext());
  await page.getByText("has taken WebGL away").waitFor();
  await until("the pilot has left", () => !server.admin("status").includes("Ada"));
});
