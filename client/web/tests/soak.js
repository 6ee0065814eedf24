// A real server, to which pages, windows and bots come and go. Every other one is killed.
// Run it under `isolate`, with the seconds to last.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { launch, PHONE, program, scratch, serve, until, visit } from "./harness.js";

const SECONDS = Number(process.argv[2] ?? 3600);
const ROOMS = ["main", "den", "attic"];
const MODES = ["campaign", "hunt", "waves", "classic"];
const REPORTS = 12;
/** An empty room closes after a minute. */
const QUIET_MS = 70_000;

const cleanUps = [];
const run = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const home = scratch(run);
const server = await serve(run, "--bots", "1", "--record", `${home}/game.ejr`, "--record-mib", "16");
const browser = await launch();
const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "480x360x24", "-nolisten", "tcp"]);
run.after(() => screen.kill());
const DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
const env = { ...process.env, DISPLAY, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };

const rooms = () => JSON.parse(server.admin("status", "--json")).rooms;
const isIn = (name) => rooms().some((room) => room.players.some((player) => player.name === name));

function footprint() {
  const status = readFileSync(`/proc/${server.pid}/status`, "utf8");
  const [kilobytes, threads] = ["VmRSS", "Threads"].map((key) => Number(status.match(`${key}:\\s*(\\d+)`)[1]));
  return { kilobytes, threads, files: readdirSync(`/proc/${server.pid}/fd`).length };
}

function desktop(command, name, room) {
  const child = spawn(program("ejecta"), [command, server.address, "--name", name, "--room", room], { env, stdio: "ignore" });
  const exited = once(child, "exit");
  run.after(() => child.kill("SIGKILL"));
  return async (kills) => {
    assert.ok(child.kill(kills ? "SIGKILL" : "SIGTERM"), `${name} had ended by itself`);
    await exited;
  };
}

/** Each joins, and gives the way to end its visit. */
const KINDS = {
  bot: (name, room) => desktop("bot", name, room),
  window: (name, room) => desktop("join", name, room),
  async page(name, room) {
    const page = await visit(run, browser, `${server.url}?name=${name}&room=${room}`, PHONE);
    await page.until((state) => state.screen === "game");
    for (const key of ["Space", "ArrowLeft"]) await page.keyboard.down(key);
    return async (kills) => {
      assert.deepEqual(page.problems, []);
      if (kills) {
        (await page.context().newCDPSession(page)).send("Page.crash").catch(() => {});
        await page.waitForEvent("crash");
      }
      await page.context().close();
    };
  },
};

const end = Date.now() + SECONDS * 1000;
const visits = {};

async function comeAndGo([kind, join], offset) {
  for (let count = 0; Date.now() < end; visits[kind] = ++count) {
    const name = `${kind}${count}`;
    const leave = await join(name, ROOMS[(count + offset) % ROOMS.length]);
    await until(`${name} has come`, async () => (await sleep(500), isIn(name)));
    await sleep(10_000 + (count % 5) * 4000);
    assert.ok(isIn(name), `${name} was dropped`);
    await leave(count % 2 === 1);
    await until(`${name} has gone`, async () => (await sleep(1000), !isIn(name)));
    // A software renderer fills a core.
    await sleep(kind === "bot" ? 0 : 25_000);
  }
}

async function changeModes() {
  for (let count = 0; Date.now() < end; await sleep(25_000)) {
    const occupied = rooms().filter((room) => room.players.length > 0);
    server.admin("in", occupied[count % occupied.length].name, "mode", MODES[count++ % MODES.length]);
  }
}

async function report() {
  for (let count = 1; count <= REPORTS; count++) {
    await sleep((SECONDS * 1000) / REPORTS);
    console.log(`${(count * SECONDS) / REPORTS} s`, JSON.stringify({ ...footprint(), ...visits }));
  }
}

try {
  await Promise.all([...Object.entries(KINDS).map(comeAndGo), changeModes(), report()]);
  await sleep(QUIET_MS);
  console.log("afterwards", JSON.stringify({ ...footprint(), ...visits }));
  assert.deepEqual(rooms().map((room) => [room.name, room.players.length]), [["main", 1]]);
  assert.deepEqual(await server.stop(), [0, null]);
  assert.doesNotMatch(server.log, / ERROR |panicked/);
} finally {
  console.log(server.log.split("\n").filter((line) => !line.includes(" INFO ")).slice(-20).join("\n"));
  for (const cleanUp of cleanUps) await cleanUp();
  await browser.close();
}
