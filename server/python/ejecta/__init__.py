"""Ejecta's world in this process: Gymnasium, vector and PettingZoo environments.

The names in `__all__` are the whole API. Whatever begins with an underscore changes freely.
"""

import gymnasium as _gymnasium

from . import _native
from ._env import Env
from ._evaluate import Result, evaluate
from ._exec import answer_exec
from ._parallel import ParallelEnv
from ._task import Options
from ._vector import VectorEnv, sb3_vec_env
from ._world import World

__all__ = [
    "Env",
    "Options",
    "ParallelEnv",
    "Result",
    "VectorEnv",
    "World",
    "answer_exec",
    "evaluate",
    "parallel_env",
    "sb3_vec_env",
]
__version__ = _native.VERSION

parallel_env = ParallelEnv

_gymnasium.register("Ejecta-v0", entry_point="ejecta:Env", vector_entry_point="ejecta:VectorEnv")
_gymnasium.register(
    "Ejecta-v1",
    entry_point="ejecta:Env",
    vector_entry_point="ejecta:VectorEnv",
    kwargs={"version": 1},
)
