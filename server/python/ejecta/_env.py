"""The Gymnasium environment."""

from typing import Any, Unpack

import gymnasium

from ._stage import Stage
from ._task import RENDER_MODES, Observation, Options, Task
from ._world import World


class Env(gymnasium.Env[Observation, Any]):
    """One ship for one round. `gymnasium.make("Ejecta-v0")` makes it."""

    metadata = {"render_modes": RENDER_MODES}

    def __init__(self, **options: Unpack[Options]) -> None:
        task = Task(**options)
        self._stage = Stage(task, pilots=1)
        self.metadata = self.metadata | task.metadata()
        self.render_mode = task.render_mode
        self.observation_space = task.observation_space()
        self.action_space = task.action_space()

    @property
    def world(self) -> World:
        """The round in play. `world.state()` gives all of it, and `world.copy()` saves it."""
        return self._stage.world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._stage.reset(seed, self.np_random)
        return self._first_look()

    def restore(self, world: World) -> tuple[Observation, dict[str, Any]]:
        """Plays on from a copy of `world`, and returns what `reset` does."""
        self._stage.restore(world)
        return self._first_look()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self._stage.step([action])[0]
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return self._stage.render()

    def _first_look(self) -> tuple[Observation, dict[str, Any]]:
        (look,) = self._stage.look()
        return look.observation, look.info
