"""The Gymnasium environment."""

import warnings
from typing import Any, Unpack

import gymnasium
import numpy as np

from ._arguments import warn_of_options
from ._seeds import draw, nth, place_in_vector
from ._stage import Stage
from ._task import RENDER_MODES, Observation, Options, Task
from ._world import World


class Env(gymnasium.Env[Observation, Any]):
    """One ship for one round. `gymnasium.make` makes it, as "Ejecta-v0" or "Ejecta-v1"."""

    metadata = {"render_modes": RENDER_MODES}
    _has_new_rng = False

    def __init__(self, **options: Unpack[Options]) -> None:
        task = Task(**options)
        self._stage = Stage(task, pilots=1)
        self.metadata = self.metadata | task.metadata()
        self.render_mode = task.render_mode
        self.observation_space = task.observation_space()
        self.action_space = task.action_space()

    @property
    def np_random(self) -> np.random.Generator:
        """Once it is set, the next `reset` with no seed draws one from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, rng: np.random.Generator) -> None:
        self._np_random, self._np_random_seed, self._has_new_rng = rng, -1, True

    @property
    def world(self) -> World:
        """The round in play. `world.state()` gives all of it, and `world.copy()` saves it."""
        return self._stage.world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        warn_of_options(options)
        config_seed = self._stage.task.config_seed
        if seed is None and not (self._has_new_rng or self._stage.has_begun or config_seed is None):
            seed = nth(config_seed, place_in_vector(self))
        super().reset(seed=seed)
        if seed is None and self._has_new_rng:
            seed = draw(self.np_random)
        self._has_new_rng = False
        self._stage.reset(seed, self.np_random)
        return self._first_look()

    def restore(self, world: World) -> tuple[Observation, dict[str, Any]]:
        """Plays on from a copy of `world`, and returns what `reset` does."""
        self._stage.restore(world)
        return self._first_look()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self.world.over:
            warnings.warn("step() changes nothing once the episode is over: reset()", stacklevel=2)
        observation, reward, terminated, truncated, info = self._stage.step([action])[0]
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return self.world.render() if self._stage.task.renders() else None

    def _first_look(self) -> tuple[Observation, dict[str, Any]]:
        (look,) = self._stage.look()
        return look.observation, look.info
