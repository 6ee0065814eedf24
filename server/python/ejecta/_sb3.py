"""The vector environment in the form that Stable-Baselines3 takes. Importing this imports torch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from ._task import Observation
from ._vector import VectorEnv


class Sb3VecEnv(VecEnv):
    """It resets a world in the step that ends it, where Gymnasium does so in the next."""

    def __init__(self, envs: VectorEnv) -> None:
        self.envs = envs
        self._actions: Any = None
        self._returns = np.zeros(envs.num_envs)
        self._lengths = np.zeros(envs.num_envs, np.int64)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Observation:
        observations, infos = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        self._returns[:], self._lengths[:] = 0, 0
        self.reset_infos = self._rows(infos)
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, infos = self.envs.step(self._actions)
        ended, rows = terminated | truncated, self._rows(infos)
        self._returns += rewards
        self._lengths += 1
        for index in np.flatnonzero(ended):
            rows[index] |= {
                "terminal_observation": observations[index],
                "TimeLimit.truncated": not terminated[index],
                "episode": {"r": float(self._returns[index]), "l": int(self._lengths[index])},
            }
        if ended.any():
            self._returns[ended], self._lengths[ended] = 0, 0
            observations, _ = self.envs.reset(options={"reset_mask": ended})
        return observations, rewards.astype(np.float32), ended, rows

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> list[Any]:
        return list(self.envs.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError("the worlds are stepped together, and have no attributes to set")

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        raise NotImplementedError("the worlds are stepped together: call the methods of `.envs`")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    @staticmethod
    def _rows(infos: dict[str, Any]) -> list[dict[str, Any]]:
        columns = {name: column.tolist() for name, column in infos.items() if name[0] != "_"}
        rows = zip(*columns.values(), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]
