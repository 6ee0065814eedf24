// A bot for `hunt`, to start from. It draws what it dodges and what it aims at.
//
// ejecta play --mode hunt --exec "node server/examples/starter.mjs"

import process from "node:process";
import { createInterface } from "node:readline";

/** @typedef {[number, number]} Vec */
/** @typedef {Record<string, any>} Json */
/** @typedef {{way: Vec, vel: Vec, radius: number}} Thing As the bot sees it from where it is. */

const FORESIGHT = 1.0; // seconds
const MARGIN = 30; // kept clear round a rock or a lunge
const PURSUER_MARGIN = 100;
const CRUISING_SPEED = 120;
const LUNGE_RANGE = 220;

/** a + b * times. @type {(a: Vec, b: Vec, times?: number) => Vec} */
const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times];
/** @type {(a: Vec, b: Vec) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
/** How far b lies to the left of a. @type {(a: Vec, b: Vec) => number} */
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
/** @type {(a: Vec) => number} */
const length = (a) => Math.hypot(...a);
/** @type {(me: Json, way: Vec, color: string) => Json} */
const line = (me, way, color) => ({ line: [me.pos, add(me.pos, way)], color });

/**
 * The shortest way may cross an edge of the arena.
 * @type {(header: Json, me: Json, it: Json, radius: number) => Thing}
 */
function look(header, me, it, radius) {
  const { width, height } = header.rules.arena;
  const [x, y] = add(it.pos, me.pos, -1);
  /** @type {Vec} */
  const way = [x - width * Math.round(x / width), y - height * Math.round(y / height)];
  return { way, vel: add(it.vel, me.vel, -1), radius };
}

/**
 * Away from where each threat will pass closest, and the more so the sooner that is.
 * @type {(threats: Thing[]) => Vec}
 */
function escape(threats) {
  /** @type {Vec} */
  let away = [0, 0];
  for (const { way, vel, radius } of threats) {
    const when = Math.min(Math.max(-dot(way, vel) / dot(vel, vel) || 0, 0), FORESIGHT);
    const miss = add(way, vel, when);
    if (length(miss) < radius + MARGIN) {
      away = add(away, miss, -1 / (length(miss) || 1) / (when + 0.2));
    }
  }
  return away;
}

/** @type {(header: Json, seen: Json, me: Json) => Thing[]} */
const lookAtRocks = (header, seen, me) =>
  seen.rocks.map((/** @type {Json} */ rock) => look(header, me, rock, rock.radius));

/** @type {(header: Json, seen: Json, me: Json) => Json} */
function flyShip(header, seen, me) {
  const rocks = lookAtRocks(header, seen, me);
  const threats = [...rocks];
  for (const pursuer of seen.pursuers) {
    if (pursuer.aim) {
      const vel = add([0, 0], pursuer.aim, header.physics.lunge.speed);
      threats.push(look(header, me, { ...pursuer, vel }, MARGIN));
    } else if (pursuer.state === "hunting") {
      threats.push(look(header, me, pursuer, PURSUER_MARGIN));
    }
  }

  const heading = (me.heading * Math.PI) / 180;
  /** @type {Vec} */
  const nose = [Math.cos(heading), Math.sin(heading)];
  const reach = header.rules.laser.range;
  const step = header.frame_skip / header.physics.ticks_per_second;
  const away = escape(threats);
  let thrust, facing, draw;
  if (length(away) > 0) {
    // The engine is as strong in reverse, so turn whichever end is nearer.
    thrust = dot(away, nose) < 0 ? -1 : 1;
    facing = add([0, 0], away, thrust);
    const label = { text: "dodge", at: add(me.pos, [0, 45]) };
    draw = [line(me, add([0, 0], away, 80 / length(away)), "#ff5a36"), label];
  } else {
    const ways = rocks.map((rock) => add(rock.way, rock.vel, step));
    facing = ways.sort((a, b) => length(a) - length(b))[0] ?? nose;
    const speed = length(facing) > reach / 2 ? CRUISING_SPEED : 0;
    thrust = (speed - dot(me.vel, nose)) / CRUISING_SPEED;
    draw = [line(me, facing, "#5dffb0")];
  }
  const error = (Math.atan2(cross(nose, facing), dot(nose, facing)) * 180) / Math.PI;
  const fire = rocks.some(
    ({ way, radius }) =>
      0 < dot(nose, way) && dot(nose, way) < reach && Math.abs(cross(nose, way)) < radius,
  );
  return { thrust, turn: error / (header.rules.ship.turn_rate * step), fire, draw };
}

/** @type {(header: Json, seen: Json, me: Json) => Json} */
function flyPursuer(header, seen, me) {
  /** @type {Json[]} */
  const ships = seen.ships;
  const targets = ships.filter((ship) => ship.alive).map((ship) => look(header, me, ship, 0));
  const [prey] = targets.sort((a, b) => length(a.way) - length(b.way));
  if (!prey) return {};
  const fire = length(prey.way) < LUNGE_RANGE && me.lunge_in === 0;
  const lead = add(prey.way, prey.vel, header.physics.lunge.wind_up);
  const steer = fire ? lead : add(lead, escape(lookAtRocks(header, seen, me)), 200);
  const range = { circle: me.pos, radius: LUNGE_RANGE };
  return { steer, fire, draw: [line(me, steer, "#ffc247"), range] };
}

/** @type {(header: Json, seen: Json) => Json} */
function fly(header, seen) {
  for (const pursuer of seen.pursuers) {
    if (pursuer.pilot === header.you) return flyPursuer(header, seen, pursuer);
  }
  for (const ship of seen.ships) {
    if (ship.id === header.you && ship.alive) return flyShip(header, seen, ship);
  }
  return {};
}

let header;
for await (const text of createInterface({ input: process.stdin })) {
  if (header) process.stdout.write(JSON.stringify(fly(header, JSON.parse(text))) + "\n");
  else header = JSON.parse(text);
}
