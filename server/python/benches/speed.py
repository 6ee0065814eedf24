"""Ejecta's speed beside compiled Kessler and ALE's vector environment. See docs/figures.md.

Rates are for each second of CPU time, over all threads.
The simulators take turns, so that a busy spell of the machine falls on them all.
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
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

import ale_py
import kesslergame
import numpy as np
from ale_py.vector_env import AtariVectorEnv

import ejecta

ROCKS = 30
BATCH = 64
FRAME_SKIP = 4
TURN_LEFT_AND_FIRE = 10
KESSLER_CORE = ["asteroid", "bullet", "collisions", "kessler_game", "math_utils", "ship"]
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


def require_compiled_kessler() -> None:
    """pip silently installs the much slower pure-Python wheel on any platform but Windows."""
    for name in KESSLER_CORE:
        file = str(sys.modules[f"kesslergame.{name}"].__file__)
        if not file.endswith(tuple(EXTENSION_SUFFIXES)):
            sys.exit(f"{file} is not compiled: docs/figures.md says how to compile Kessler")


def kessler_scenario(seed: int) -> kesslergame.Scenario:
    """Kessler cannot refill a field. In short games, its splits about make up for its losses."""
    rng = random.Random(seed)
    positions = [(rng.uniform(0, 1600), rng.uniform(0, 900)) for _ in range(ROCKS)]
    return kesslergame.Scenario(
        asteroid_states=[{"position": at, "size": rng.choice((1, 1, 2))} for at in positions],
        ship_states=[{"position": (800, 450), "lives": 1000}],
        map_size=(1600, 900),
        seed=seed,
        time_limit=10,
    )


def kessler_rate(pilot: KesslerSpinner, games: int = 150) -> float:
    game = kesslergame.KesslerGame(
        {
            "graphics_type": kesslergame.GraphicsType.NoGraphics,
            "frequency": 60.0,
            "competition_safe_mode": False,
            "prints_on": False,
        }
    )
    scenarios = [kessler_scenario(seed) for seed in range(games)]
    start = time.process_time()
    for scenario in scenarios:
        game.run(scenario, [pilot])
    return pilot.steps / (time.process_time() - start)


def env_rate(ticks: int = 100_000) -> float:
    """Like Kessler, and unlike `sim`, this gives Python an observation and a choice every tick."""
    rules = {"mode": "sandbox", "rocks.count": ROCKS, "rocks.refill": True, "ship.lives": 1_000_000}
    env = ejecta.Env(rules=rules, frame_skip=1, max_ticks=ticks)
    env.reset(seed=1)
    start = time.process_time()
    for _ in range(ticks):
        info = env.step(TURN_LEFT_AND_FIRE)[4]
    return float(info["tick"]) / (time.process_time() - start)


def ale_vector() -> AtariVectorEnv:
    """On one thread, like Ejecta's, with no frame stack, max-pooling or resizing to pay for."""
    return AtariVectorEnv(
        "asteroids",
        BATCH,
        num_threads=1,
        frameskip=FRAME_SKIP,
        stack_num=1,
        maxpool=False,
        img_height=210,
        img_width=160,
        noop_max=0,
        use_fire_reset=False,
    )


def vector_benchmark(envs: Any, counter: str, steps: int) -> Callable[[], float]:
    """Each run plays on from the last, with random actions.

    `counter` is the key of `info` that holds an episode's ticks. A step that resets a world is paid
    for, and counts no ticks.
    """
    envs.reset(seed=0)
    envs.action_space.seed(0)

    def rate() -> float:
        actions = [envs.action_space.sample() for _ in range(steps)]
        ticks = np.zeros((steps + 1, BATCH), np.int64)
        ticks[0] = envs.step(envs.action_space.sample())[4][counter]
        start = time.process_time()
        for step, batch in enumerate(actions, start=1):
            ticks[step] = envs.step(batch)[4][counter]
        spent = time.process_time() - start
        return float(np.diff(ticks, axis=0).clip(min=0).sum()) / spent

    return rate


def print_fields(server: str) -> None:
    """Shows that the two fields are alike."""
    trace = sim(server, STEADY_FIELD, 10_000, "--trace", "-")[1:-1]
    pilot = KesslerSpinner(counts_rocks=True)
    kessler_rate(pilot)
    ours = statistics.mean(len(line["rocks"]) for line in trace)
    print(f"mean rocks: sim {ours:.1f}, Kessler {pilot.rocks / pilot.steps:.1f}")


def median_and_range(values: list[float], form: str) -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="a release build of ejecta-server")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    require_compiled_kessler()

    vector = partial(ejecta.VectorEnv, BATCH, frame_skip=FRAME_SKIP)
    benchmarks: dict[str, Callable[[], float]] = {
        "Kessler": lambda: kessler_rate(KesslerSpinner()),
        "Env": env_rate,
        "sim": partial(sim_rate, args.server, STEADY_FIELD, 3_000_000),
        "300 bouncing": partial(sim_rate, args.server, bouncing(300), 20_000),
        "3,000 bouncing": partial(sim_rate, args.server, bouncing(3000), 2_000),
        "ALE": vector_benchmark(ale_vector(), "episode_frame_number", 60),
        "vector, classic": vector_benchmark(vector(rules={"mode": "classic"}), "tick", 600),
        "vector, waves": vector_benchmark(vector(rules={"pursuer.count": 0}), "tick", 4000),
    }
    print(f"kesslergame {kesslergame.__version__} (compiled), ale-py {ale_py.__version__}")
    print_fields(args.server)
    rounds = [{name: run() for name, run in benchmarks.items()} for _ in range(args.rounds)]
    for name in benchmarks:
        print(f"{name}: {median_and_range([rates[name] for rates in rounds], ',.0f')} ticks/s")
    for first, second in [
        ("Env", "Kessler"),
        ("sim", "Kessler"),
        ("300 bouncing", "3,000 bouncing"),
        ("vector, classic", "ALE"),
        ("vector, waves", "ALE"),
    ]:
        ratios = [rates[first] / rates[second] for rates in rounds]
        print(f"{first} / {second}: {median_and_range(ratios, '.1f')}")


if __name__ == "__main__":
    main()
