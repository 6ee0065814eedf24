"""A bot that turns to the nearest rock or saucer, keeps it in range and shoots it.

ejecta play --exec "python3 server/examples/sentry.py"
"""

import cmath
import json
import math
import sys
from typing import Any

Json = dict[str, Any]

FULL_TURN_AT = 0.25  # radians of error
CRUISING_SPEED = 80


def offset(arena: Json, start: list[float], end: list[float]) -> complex:
    """The shortest way from one place to another, which may cross an edge of the arena."""
    x = math.remainder(end[0] - start[0], arena["width"])
    y = math.remainder(end[1] - start[1], arena["height"])
    return complex(x, y)


def fly(rules: Json, you: int, seen: Json) -> Json:
    ship = next((ship for ship in seen["ships"] if ship["id"] == you), None)
    targets = seen["rocks"] + seen["saucers"]
    if ship is None or not targets:
        return {}

    def way_to(thing: Json) -> complex:
        return offset(rules["arena"], ship["pos"], thing["pos"])

    # Dividing by the nose turns a vector so that the real axis points ahead.
    nose = cmath.rect(1, math.radians(ship["heading"]))
    target = min(targets, key=lambda thing: abs(way_to(thing)))
    distance, error = cmath.polar(way_to(target) / nose)
    speed = (complex(*ship["vel"]) / nose).real
    in_range = distance < rules["laser"]["range"]
    wanted_speed = 0 if in_range else CRUISING_SPEED
    return {
        "thrust": (wanted_speed - speed) / CRUISING_SPEED,
        "turn": error / FULL_TURN_AT,
        "fire": in_range and abs(error) * distance < target["radius"],
    }


if __name__ == "__main__":
    header = json.loads(sys.stdin.readline())
    for line in sys.stdin:
        print(json.dumps(fly(header["rules"], header["you"], json.loads(line))), flush=True)
