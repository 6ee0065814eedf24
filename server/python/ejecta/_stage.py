"""One world after another, as the single and the parallel environments play them."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from . import _native
from ._arguments import expect, pilot_names
from ._seeds import game_seed
from ._task import ABSENT, INFO, MODE_INFO, Observation, Task
from ._world import World


class Transition(NamedTuple):
    observation: Observation
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Stage:
    def __init__(self, task: Task, pilots: int) -> None:
        self.task = task
        self.pilots = pilot_names(pilots)
        self._world: World | None = None

    @property
    def has_begun(self) -> bool:
        return self._world is not None

    @property
    def world(self) -> World:
        if self._world is None:
            raise ResetNeeded("there is no world before the first reset()")
        return self._world

    def reset(self, seed: int | None, rng: np.random.Generator) -> None:
        if seed is None:
            seed = self._world._episode.next_seed if self._world else self.task.first_seed(rng)
        seed, task = game_seed(seed), self.task
        episode = _native.Episode(task.rules, seed, self.pilots, task.max_ticks, task.autopilots)
        self._world = World._of(episode)

    def restore(self, world: World) -> None:
        expect("world", world, World, "an ejecta.World")
        if len(world.ships) != len(self.pilots):
            raise ValueError(f"the world has {len(world.ships)} pilots, not {len(self.pilots)}")
        self._world = world.copy()

    def step(self, actions: list[Any]) -> list[Transition]:
        before = self._reports()
        self.world._hold(self.task.controls(actions, len(self.pilots)), self.task.frame_skip)
        return self.look(before)

    def look(self, before: list[list[int]] | None = None) -> list[Transition]:
        """How it stands for each pilot, with the reward since the reports `before`."""
        now = self._reports()
        return [
            Transition(seen, self.task.reward(old, new), bool(new[-2]), bool(new[-1]), _info(new))
            for seen, old, new in zip(self.observations(), before or now, now, strict=True)
        ]

    def observations(self) -> Observation:
        rows = np.empty((len(self.pilots), self.task.observation_size), np.float32)
        self.world._episode.sense(self.task.senses(), rows)
        return rows

    def _reports(self) -> list[list[int]]:
        return [self.world._episode.report(pilot) for pilot in range(len(self.pilots))]


def _info(report: list[int]) -> dict[str, Any]:
    values = zip(INFO + MODE_INFO, report, strict=False)
    return {name: value for name, value in values if value != ABSENT}
