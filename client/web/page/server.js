// The server that the page came from, if it came from one, and the page's links to it.

import { Link } from "./link.js";

const UPGRADE_POLL_MS = 2000;
/** `DisconnectCode::Shutdown`. */
const SHUTDOWN = 6;
const bundle = document.querySelector('meta[name="ejecta-bundle"]')?.getAttribute("content");

/** @type {Map<string, Link>} */
export const links = new Map();
let serverWent = false;

/** @returns {Promise<{name: string, bundle: string} | null>} `null` on a static host. */
export async function describe() {
  const answer = await fetch("server.json", { cache: "no-store" });
  if (answer.status === 404) return null;
  if (!answer.ok) throw new Error(`The server did not say who it is (status ${answer.status}). Reload the page.`);
  return answer.json();
}

/**
 * A page from before an upgrade gives way to the server's own. Each bundle gets one try, so that a
 * cache which keeps the old page cannot make it reload for ever.
 * @param {string} served
 */
function follow(served) {
  if (served === bundle || history.state?.reloadedFor === served) return;
  history.replaceState({ reloadedFor: served }, "");
  location.reload();
}

/** @param {string} id */
export function open(id) {
  const link = new Link(follow);
  serverWent = false;
  link.socket.addEventListener("close", () => (serverWent = link.state.closed?.[0] === SHUTDOWN));
  links.set(id, link);
}

/** @param {string} id */
export function close(id) {
  links.get(id)?.close();
  links.delete(id);
}

/** @param {() => boolean} isBusy Whether a reload would interrupt something. */
export function watchForUpgrade(isBusy) {
  setInterval(async () => {
    if (!serverWent || isBusy() || document.hidden) return;
    const server = await describe().catch(() => null);
    serverWent = !server;
    if (server) follow(server.bundle);
  }, UPGRADE_POLL_MS);
}

// A hidden page draws no frames, and its ship would drift into a rock. It leaves, and the game connects
// again when it is shown, to the score and lives that the server has kept.
document.addEventListener("visibilitychange", () => document.hidden && links.forEach((link) => link.close()));
