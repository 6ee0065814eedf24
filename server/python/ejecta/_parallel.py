"""The PettingZoo environment."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from ._arguments import expect, warn_of_options
from ._stage import Stage, Transition
from ._task import RENDER_MODES, Observation, Options, Task
from ._window import Window
from ._world import World

Infos = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv[str, Observation, Any]):
    """Several ships in one round. A pilot out of lives stays, since a new wave brings it back."""

    metadata = {"name": "ejecta_v0", "render_modes": ["human", *RENDER_MODES]}
    _window: Window | None = None

    def __init__(self, pilots: int = 2, **options: Unpack[Options]) -> None:
        task = Task(["human", *RENDER_MODES], **options)
        self._stage = Stage(task, pilots)
        self.metadata = self.metadata | task.metadata() | {"name": f"ejecta_v{task.version}"}
        self.render_mode = task.render_mode
        self.possible_agents = list(self._stage.pilots)
        self.agents: list[str] = []
        self.observation_spaces = {name: task.observation_space() for name in self.possible_agents}
        self.action_spaces = {name: task.action_space() for name in self.possible_agents}
        self.state_space = task.observation_space(pilots)

    @property
    def world(self) -> World:
        """The round in play. `world.state()` gives all of it, and `world.copy()` saves it."""
        return self._stage.world

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        warn_of_options(options)
        self._stage.reset(seed, np.random.default_rng())
        return self._first_look()

    def restore(self, world: World) -> tuple[dict[str, Observation], Infos]:
        """Plays on from a copy of `world`, and returns what `reset` does."""
        self._stage.restore(world)
        return self._first_look()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        expect("actions", actions, Mapping, "a mapping from each agent to its action")
        if self.world.over and not actions:
            return {}, {}, {}, {}, {}
        if actions.keys() != set(self.possible_agents):
            raise ValueError(f"expected actions for {self.possible_agents}, not {list(actions)}")
        transitions = self._stage.step([actions[name] for name in self.possible_agents])
        observations, rewards, terminations, truncations, infos = self._by_agent(transitions)
        return observations, rewards, terminations, truncations, infos

    def state(self) -> Observation:
        """Every pilot's observation, end to end."""
        return self._stage.observations().ravel()

    def render(self) -> NDArray[np.uint8] | None:
        if not self._stage.task.renders():
            return None
        if self.render_mode != "human":
            return self.world.render()
        self._window = self._window or Window()
        self._window.show(self.world.render(), self._stage.task.metadata()["render_fps"])
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_window": None}

    def _first_look(self) -> tuple[dict[str, Observation], Infos]:
        observations, *_, infos = self._by_agent(self._stage.look())
        return observations, infos

    def _by_agent(self, transitions: list[Transition]) -> list[dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        self.agents = [] if self.world.over else list(self.possible_agents)
        columns = zip(*transitions, strict=True)
        return [dict(zip(self.possible_agents, column, strict=True)) for column in columns]
