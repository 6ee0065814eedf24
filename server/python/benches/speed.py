"""Ejecta's speed beside Kessler and the Atari emulator, in CPU time. See docs/python.md.

The contestants take turns, so that a busy spell of the machine falls on them all.
"""

import argparse
import json
import math
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ale_py
import gymnasium as gym
import kesslergame
import numpy as np

import ejecta

ROCKS = 30
TICKS_A_STEP = 4
FIRING_SHIP = 'place.ship=[{pos=[800,450],hold=["fire","left"],lives=1000000}]'
STEADY_FIELD = [f"rocks.count={ROCKS}", "rocks.refill=true", FIRING_SHIP]


def sim(server: str, keys: list[str], ticks: int, *flags: str) -> list[dict[str, Any]]:
    sets = [word for key in keys for word in ("--set", key)]
    command = [server, "sim", "--mode", "sandbox", "--seed", "1", "--ticks", str(ticks)]
    output = subprocess.check_output([*command, *sets, *flags])
    return [json.loads(line) for line in output.splitlines()]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sim_rate(server: str, keys: list[str], ticks: int) -> float:
    """Of the whole process, its start included."""
    start = children_cpu()
    (summary,) = sim(server, keys, ticks)
    return float(summary["ticks"]) / (children_cpu() - start)


def bouncing(rocks: int) -> list[str]:
    """As dense as 30 rocks in the default arena."""
    stretch = math.sqrt(rocks / ROCKS)
    arena = [f"arena.width={round(1600 * stretch)}", f"arena.height={round(900 * stretch)}"]
    return [*arena, f"rocks.count={rocks}", "rocks.collisions=bounce"]


class KesslerSpinner(kesslergame.KesslerController):
    name = "spinner"

    def __init__(self, counts_rocks: bool = False) -> None:
        self.steps = self.rocks = 0
        self.counts_rocks = counts_rocks

    def actions(self, ship_state: Any, game_state: Any) -> tuple[float, float, bool, bool]:
        self.steps += 1
        if self.counts_rocks:
            self.rocks += len(game_state.asteroids)
        return 0.0, 180.0, True, False


def kessler_rate(pilot: KesslerSpinner, games: int = 12) -> float:
    """Kessler cannot refill a field. In short games, its splits about make up for its losses."""
    settings = {"graphics_type": kesslergame.GraphicsType.NoGraphics, "frequency": 60}
    game = kesslergame.KesslerGame(settings | {"competition_safe_mode": False, "prints_on": False})
    start = time.process_time()
    for seed in range(games):
        dice = random.Random(seed)
        places = [(dice.uniform(0, 1600), dice.uniform(0, 900)) for _ in range(ROCKS)]
        rocks = [{"position": at, "size": dice.choice((1, 1, 2))} for at in places]
        scenario = kesslergame.Scenario(
            asteroid_states=rocks,
            ship_states=[{"position": (800, 450), "lives": 1000}],
            map_size=(1600, 900),
            seed=seed,
            time_limit=10,
        )
        game.run(scenario, [pilot])
    return pilot.steps / (time.process_time() - start)


def ale_rate(steps: int = 3000) -> float:
    env = gym.make("ALE/Asteroids-v5", obs_type="ram", frameskip=TICKS_A_STEP)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(steps)]
    start = time.process_time()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    return steps * TICKS_A_STEP / (time.process_time() - start)


def vector_rate(rules: dict[str, Any], steps: int) -> float:
    """With random actions. A step that resets a world is paid for, and counts no ticks."""
    envs = ejecta.VectorEnv(64, rules=rules, frame_skip=TICKS_A_STEP)
    ticks = np.zeros((steps + 1, envs.num_envs), np.int64)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = [envs.action_space.sample() for _ in range(steps)]
    start = time.process_time()
    for step, batch in enumerate(actions, start=1):
        ticks[step] = envs.step(batch)[4]["tick"]
    spent = time.process_time() - start
    return float(np.diff(ticks, axis=0).clip(min=0).sum()) / spent


def print_fields(server: str) -> None:
    """Shows that the two fields are alike."""
    trace = sim(server, STEADY_FIELD, 10_000, "--trace", "-")[1:-1]
    pilot = KesslerSpinner(counts_rocks=True)
    kessler_rate(pilot)
    ours = statistics.mean(len(line["rocks"]) for line in trace)
    print(f"mean rocks: sim {ours:.1f}, Kessler {pilot.rocks / pilot.steps:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="a release build of ejecta-server")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    if not kesslergame.kessler_game.__file__.endswith(".py"):
        sys.exit("this Kessler is compiled: install its pure-Python wheel")
    gym.register_envs(ale_py)

    contestants: dict[str, Callable[[], float]] = {
        "Kessler": lambda: kessler_rate(KesslerSpinner()),
        "sim": partial(sim_rate, args.server, STEADY_FIELD, 3_000_000),
        "300 bouncing": partial(sim_rate, args.server, bouncing(300), 20_000),
        "3,000 bouncing": partial(sim_rate, args.server, bouncing(3000), 2_000),
        "ALE": ale_rate,
        "vector, classic": partial(vector_rate, {"mode": "classic"}, 400),
        "vector, waves": partial(vector_rate, {"pursuer.count": 0}, 4000),
    }
    print(f"kesslergame {kesslergame.__version__}, ale-py {ale_py.__version__}")
    print_fields(args.server)
    rounds = [{name: run() for name, run in contestants.items()} for _ in range(args.rounds)]
    for name in contestants:
        print(f"{name:16}{statistics.median(rates[name] for rates in rounds):12,.0f} ticks/s")
    for faster, slower, target in [
        ("sim", "Kessler", "at least 300"),
        ("300 bouncing", "3,000 bouncing", "at most 15"),
        ("vector, classic", "ALE", "at least 2"),
        ("vector, waves", "ALE", "at least 60"),
    ]:
        ratios = sorted(rates[faster] / rates[slower] for rates in rounds)
        spread = f"{statistics.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        print(f"{faster} / {slower}: {spread}; the target is {target}")


if __name__ == "__main__":
    main()
