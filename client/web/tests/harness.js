// Real servers and a real browser. Run it under `isolate`, with EJECTA_BIN naming the folder of both programs.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

export const HOST = "10.47.0.1";
export const PHONE = { viewport: { width: 740, height: 360 }, hasTouch: true, isMobile: true };
const PATIENCE_MS = 120_000;

if (networkInterfaces().lan?.[0].address !== HOST) throw new Error("run this under client/web/tests/isolate");

export const program = (name) => join(process.env.EJECTA_BIN ?? "target/release", name);

export const launch = () =>
  chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-background-networking", "--disable-quic", "--enable-unsafe-swiftshader"],
  });

/** Waits until `look` gives something, however slow the machine, and gives that. */
export async function until(what, look) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`still waiting: ${what}`);
}

export function scratch(test) {
  const folder = mkdtempSync(join(tmpdir(), "ejecta-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server that ends with the test. */
export async function serve(test, ...flags) {
  const data = scratch(test);
  const bind = flags.includes("--bind") ? [] : ["--bind", `${HOST}:0`];
  const child = spawn(program("ejecta-server"), [...bind, "--no-announce", "--data-dir", data, ...flags]);
  const exited = once(child, "exit");
  const server = {
    log: "",
    pid: child.pid,
    admin: (...words) => execFileSync(program("ejecta-server"), ["admin", "--data-dir", data, ...words], { encoding: "utf8" }),
    stop: () => (child.kill(), exited),
  };
  child.stderr.on("data", (text) => (server.log += text));
  test.after(() => child.kill("SIGKILL"));
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("listening on ")) server.address = line.slice("listening on ".length);
    if (line.startsWith("web on ")) return Object.assign(server, { url: line.slice("web on ".length) });
  }
  throw new Error(`the server did not start: ${server.log}`);
}

/** A page in a profile of its own, which ends with the test. `before` runs in it ahead of the game. */
export async function visit(test, browser, url, { before, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 640, height: 360 }, ...options });
  test.after(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (line) => line.type() === "error" && page.problems.push(line.text()));
  page.state = () => page.evaluate(() => window.ejecta?.state() ?? {}).catch(() => ({}));
  page.until = async (holds) => {
    let state;
    await until(holds, async () => holds((state = await page.state()))).catch((error) => {
      throw new Error(`${error.message}, at ${JSON.stringify(state)} ${page.problems}`);
    });
    return state;
  };
  if (before) await page.addInitScript(before);
  await page.goto(url);
  return page;
}

/** The bundle, or another folder, on a host that knows nothing of the game, and not at its root. Gives its address. */
export async function serveStatically(test, folder = new URL("../../../server/web/", import.meta.url)) {
  const host = createServer((request, response) => {
    const name = request.url.replace(/^\/games\/ejecta\//, "").replace(/\?.*/, "") || "index.html";
    if (name.endsWith(".css")) response.setHeader("Content-Type", "text/css");
    readFile(new URL(name, folder)).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  }).listen(0, HOST);
  test.after(() => host.close());
  await once(host, "listening");
  return `http://${HOST}:${host.address().port}/games/ejecta/`;
}

/** Spins and fires until the pilot's score has grown, and gives the state. */
export async function scoreByKeys(page) {
  const { score } = (await page.state()).you;
  for (const key of ["Space", "ArrowLeft"]) await page.keyboard.down(key);
  const state = await page.until((state) => state.you?.score > score);
  for (const key of ["Space", "ArrowLeft"]) await page.keyboard.up(key);
  return state;
}
