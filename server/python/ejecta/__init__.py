"""Ejecta's world in this process: Gymnasium, vector and PettingZoo environments."""

import gymnasium

from ._env import Env
from ._evaluate import Result, evaluate
from ._exec import answer_exec
from ._native import VERSION
from ._parallel import ParallelEnv
from ._task import Options
from ._vector import VectorEnv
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
]
__version__ = VERSION

parallel_env = ParallelEnv

gymnasium.register("Ejecta-v0", entry_point="ejecta:Env", vector_entry_point="ejecta:VectorEnv")
