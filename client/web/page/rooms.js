// The server's listed rooms, and the room in the page's own link.

/** @type {{rooms: unknown} | undefined} */
let answer;
/** @type {{room: string | null, spectate: boolean} | undefined} */
let joined;

export function ask() {
  answer = undefined;
  fetch("rooms.json", { cache: "no-store" })
    .then((response) => response.json())
    .then(({ rooms }) => (answer = { rooms }))
    .catch(() => (answer = { rooms: null }));
}

/** Nothing until the server has answered, or failed to. */
export const listed = () => answer;

function rewriteLink() {
  if (!joined) return;
  const link = new URL(location.href);
  // The link is for friends, who have names of their own.
  link.searchParams.delete("name");
  if (joined.room === null) link.searchParams.delete("room");
  else link.searchParams.set("room", joined.room);
  if (!joined.spectate) link.searchParams.delete("spectate");
  else if (!link.searchParams.has("spectate")) link.searchParams.set("spectate", "");
  history.replaceState(history.state, "", link);
}

/**
 * So that a reload comes back to the same room.
 * @param {string} json
 */
export function remember(json) {
  joined = JSON.parse(json);
  rewriteLink();
}

// Back lands on an entry that has the link as it first was.
addEventListener("popstate", rewriteLink);
