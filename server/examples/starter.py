"""A bot for `hunt`, to start from. It draws what it dodges and what it aims at.

ejecta play --mode hunt --exec "python3 server/examples/starter.py"
"""

import cmath
import json
import math
import sys
from typing import Any, NamedTuple

Json = dict[str, Any]

FORESIGHT = 1.0  # seconds
MARGIN = 30  # kept clear round a rock or a lunge
PURSUER_MARGIN = 100
CRUISING_SPEED = 120
LUNGE_RANGE = 220


class Thing(NamedTuple):
    """As the bot sees it from where it is. Vectors are complex numbers."""

    way: complex
    vel: complex
    radius: float


def look(header: Json, me: Json, it: Json, radius: float) -> Thing:
    """The shortest way may cross an edge of the arena."""
    arena = header["rules"]["arena"]
    x = math.remainder(it["pos"][0] - me["pos"][0], arena["width"])
    y = math.remainder(it["pos"][1] - me["pos"][1], arena["height"])
    return Thing(complex(x, y), complex(*it["vel"]) - complex(*me["vel"]), radius)


def escape(threats: list[Thing]) -> complex:
    """Away from where each threat will pass closest, and the more so the sooner that is."""
    away = 0j
    for way, vel, radius in threats:
        when = min(max(-(way / vel).real, 0), FORESIGHT) if vel else 0
        miss = way + vel * when
        if abs(miss) < radius + MARGIN:
            away -= cmath.rect(1 / (when + 0.2), cmath.phase(miss))
    return away


def line(me: Json, way: complex, color: str) -> Json:
    x, y = me["pos"]
    return {"line": [[x, y], [x + way.real, y + way.imag]], "color": color}


def fly_ship(header: Json, seen: Json, me: Json) -> Json:
    rocks = [look(header, me, rock, rock["radius"]) for rock in seen["rocks"]]
    threats = list(rocks)
    for pursuer in seen["pursuers"]:
        if pursuer["aim"]:
            vel = [part * header["physics"]["lunge"]["speed"] for part in pursuer["aim"]]
            threats.append(look(header, me, pursuer | {"vel": vel}, MARGIN))
        elif pursuer["state"] == "hunting":
            threats.append(look(header, me, pursuer, PURSUER_MARGIN))

    # Dividing by the nose turns a vector so that the real axis points ahead.
    nose = cmath.rect(1, math.radians(me["heading"]))
    reach = header["rules"]["laser"]["range"]
    step = header["frame_skip"] / header["physics"]["ticks_per_second"]
    if away := escape(threats):
        # The engine is as strong in reverse, so turn whichever end is nearer.
        thrust = math.copysign(1, (away / nose).real)
        facing = away * thrust
        x, y = me["pos"]
        draw = [line(me, away / abs(away) * 80, "#ff5a36"), {"text": "dodge", "at": [x, y + 45]}]
    else:
        facing = min((rock.way + rock.vel * step for rock in rocks), key=abs, default=nose)
        speed = CRUISING_SPEED if abs(facing) > reach / 2 else 0
        thrust = (speed - (complex(*me["vel"]) / nose).real) / CRUISING_SPEED
        draw = [line(me, facing, "#5dffb0")]
    ahead = [(rock.way / nose, rock.radius) for rock in rocks]
    fire = any(0 < way.real < reach and abs(way.imag) < radius for way, radius in ahead)
    turn = math.degrees(cmath.phase(facing / nose)) / (header["rules"]["ship"]["turn_rate"] * step)
    return {"thrust": thrust, "turn": turn, "fire": fire, "draw": draw}


def fly_pursuer(header: Json, seen: Json, me: Json) -> Json:
    ships = [look(header, me, ship, 0) for ship in seen["ships"] if ship["alive"]]
    if not ships:
        return {}
    prey = min(ships, key=lambda ship: abs(ship.way))
    lunges = abs(prey.way) < LUNGE_RANGE and me["lunge_in"] == 0
    way = prey.way + prey.vel * header["physics"]["lunge"]["wind_up"]
    if not lunges:
        way += escape([look(header, me, rock, rock["radius"]) for rock in seen["rocks"]]) * 200
    draw = [line(me, way, "#ffc247"), {"circle": me["pos"], "radius": LUNGE_RANGE}]
    return {"steer": [way.real, way.imag], "fire": lunges, "draw": draw}


def fly(header: Json, seen: Json) -> Json:
    for pursuer in seen["pursuers"]:
        if pursuer["pilot"] == header["you"]:
            return fly_pursuer(header, seen, pursuer)
    for ship in seen["ships"]:
        if ship["id"] == header["you"] and ship["alive"]:
            return fly_ship(header, seen, ship)
    return {}


if __name__ == "__main__":
    header = json.loads(sys.stdin.readline())
    for text in sys.stdin:
        print(json.dumps(fly(header, json.loads(text))), flush=True)
