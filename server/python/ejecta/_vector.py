"""The vector environment, whose worlds are all stepped in one native call."""

import operator
from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _native
from ._arguments import MAX_TICKS, expect, pilot_names, warn_of_options, whole
from ._history import History
from ._seeds import draw, game_seed, nth
from ._task import ABSENT, INFO, MODE_INFO, RENDER_MODES, REPORT, TICK, Observation, Options, Task
from ._world import World

MAX_ENVS = 65_536
_MASKS = [f"_{name}" for name in INFO]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """`gymnasium.make_vec("Ejecta-v0", n)` makes it. An ended world resets on its next step."""

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}
    _has_new_rng = False

    def __init__(
        self, num_envs: int = 1, *, max_episode_steps: int | None = None, **options: Unpack[Options]
    ) -> None:
        self._task = task = Task(**options)
        self._last_step_from = MAX_TICKS
        if max_episode_steps not in (None, -1):
            steps = whole("max_episode_steps", max_episode_steps, 1, MAX_TICKS)
            task.max_ticks = min(task.max_ticks, steps * task.frame_skip)
            self._last_step_from = min((steps - 1) * task.frame_skip, MAX_TICKS)
        self.num_envs = whole("num_envs", num_envs, 1, MAX_ENVS)
        self.metadata = self.metadata | task.metadata()
        self.render_mode = task.render_mode
        self.single_observation_space = task.observation_space()
        self.single_action_space = task.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._senses = task.senses()
        self._launched: _native.Fleet | None = None
        self._reports = np.zeros((len(REPORT), self.num_envs), np.int64)
        self._history = History(self.num_envs, task)

    @property
    def np_random(self) -> np.random.Generator:
        """Once it is set, the next `reset` with no seed draws one from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, rng: np.random.Generator) -> None:
        self._np_random, self._np_random_seed, self._has_new_rng = rng, -1, True

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """One seed gives the worlds `seed`, `seed + 1` and so on; a list gives each its own."""
        warn_of_options(options, "reset_mask")
        mask = (options or {}).get("reset_mask")
        mask = np.ones(self.num_envs, bool) if mask is None else self._masked(mask)
        is_first = self._launched is None and mask.all()
        if seed is None and is_first and not self._has_new_rng:
            seed = self._task.config_seed
        seeds = self._seeds(seed)
        if None in seeds and (is_first or self._has_new_rng):
            rng = self.np_random
            first = draw(rng) if self._has_new_rng else self._task.first_seed(rng)
            seeds = [nth(first, n) if own is None else own for n, own in enumerate(seeds)]
        if is_first:
            self._launch([own for own in seeds if own is not None])
        else:
            for index in np.flatnonzero(mask).tolist():
                self._fleet.restart(index, seeds[index])
        self._has_new_rng = False
        self._history.restart(mask)
        return self._read(mask)

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        controls = self._task.controls(actions, self.num_envs)
        self._fleet.step(controls, self._task.frame_skip)
        before = self._reports
        observations, infos = self._read()
        rewards = self._task.reward(before, self._reports)
        restarted = self._reports[TICK] == 0
        rewards[restarted] = 0
        self._history.add(controls, restarted)
        terminated, truncated = self._reports[-2:] != 0
        # Gymnasium's time limit truncates its last step even if that terminates too.
        truncated |= self._reports[TICK] > self._last_step_from
        return observations, rewards, terminated, truncated, infos

    def copy_world(self, index: int) -> World:
        """A copy of the round that one environment is playing."""
        index = whole("index", index, 0, self.num_envs - 1)
        return World._of(self._fleet.copy(index), self._history.of(index))

    def restore(self, worlds: Sequence[World | None]) -> tuple[Observation, dict[str, Any]]:
        """Each environment plays on from a copy of its world, or with None from where it is."""
        expect("worlds", worlds, Sequence, "a list with a World or None for each environment")
        given = {index: world for index, world in enumerate(worlds) if world is not None}
        for world in given.values():
            expect("a world", world, World, "an ejecta.World or None")
        if len(worlds) != self.num_envs or any(len(w.ships) != 1 for w in given.values()):
            raise ValueError(f"expected {self.num_envs} worlds of one pilot each")
        for index, world in given.items():
            self._fleet.restore(index, world._episode)
            self._history.restore(index, world)
        return self._read()

    def render(self) -> tuple[Any, ...] | None:
        if not self._task.renders():
            return None
        episodes = map(self._fleet.copy, range(self.num_envs))
        return tuple(World._of(episode).render() for episode in episodes)

    def __getstate__(self) -> dict[str, Any]:
        worlds = [self.copy_world(index) for index in range(self.num_envs) if self._launched]
        return self.__dict__ | {"_senses": None, "_history": None, "_launched": worlds}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _launched=None)
        self._senses, self._history = self._task.senses(), History(self.num_envs, self._task)
        if worlds := state["_launched"]:
            self._launch([world.seed for world in worlds])
            self.restore(worlds)

    def _launch(self, seeds: list[int]) -> None:
        (pilot,), task = pilot_names(1), self._task
        self._launched = _native.Fleet(task.rules, seeds, pilot, task.max_ticks, task.autopilots)

    @property
    def _fleet(self) -> _native.Fleet:
        if self._launched is None:
            raise ResetNeeded("there are no worlds before the first reset()")
        return self._launched

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence | np.ndarray):
            first = game_seed(seed)
            super().reset(seed=operator.index(seed))
            return [nth(first, index) for index in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"expected {self.num_envs} seeds, not {len(seed)}")
        return [None if own is None else game_seed(own) for own in seed]

    def _masked(self, mask: Any) -> NDArray[np.bool_]:
        flags = np.asarray(mask)
        if flags.shape != (self.num_envs,) or flags.dtype != bool:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {mask!r}")
        return flags

    def _read(self, mask: Any = True) -> tuple[Observation, dict[str, Any]]:
        observations = np.empty((self.num_envs, self._task.observation_size), np.float32)
        reports = np.empty((self.num_envs, len(REPORT)), np.int64)
        self._fleet.read(self._senses, observations, reports)
        self._reports = reports.T
        # Gymnasium pairs each key with a mask of the environments that have it.
        infos = dict(zip(INFO, self._reports.copy(), strict=False))
        infos.update(zip(_MASKS, np.full((len(INFO), self.num_envs), mask), strict=True))
        for name, values in zip(MODE_INFO, self._reports[len(INFO) :], strict=False):
            if values.max() > ABSENT:
                infos |= {name: values.clip(0), f"_{name}": (values > ABSENT) & mask}
        return observations, infos


def sb3_vec_env(num_envs: int = 1, **options: Unpack[Options]) -> Any:
    """A `VectorEnv` as Stable-Baselines3's `VecEnv`. Here `version` is 1 by default."""
    try:
        from ._sb3 import Sb3VecEnv
    except ImportError as error:
        raise ImportError("sb3_vec_env needs the package's `sb3` extra") from error
    options.setdefault("version", 1)
    return Sb3VecEnv(VectorEnv(num_envs, **options))
