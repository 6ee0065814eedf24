"""Which game a reset starts."""

import inspect
import operator
from typing import Any

import gymnasium
import numpy as np

from ._arguments import MAX_SEED, whole


def draw(rng: np.random.Generator) -> int:
    return int(rng.integers(MAX_SEED // 2))


def game_seed(seed: Any) -> int:
    """Gymnasium's own seeds have 128 bits. One stands for the first game its generator draws."""
    if hasattr(seed, "__index__") and operator.index(seed) > MAX_SEED:
        return draw(np.random.default_rng(seed))
    return whole("seed", seed, 0, MAX_SEED)


def nth(first_seed: int, index: int) -> int:
    return (first_seed + index) & MAX_SEED


def place_in_vector(env: object) -> int:
    """The index of `env` in the Gymnasium vector that is resetting it, or 0.

    Gymnasium tells an environment nothing of this, so it is read from the calls that led here.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__", "").startswith("gymnasium.vector."):
            if isinstance(vector := frame.f_locals.get("self"), gymnasium.vector.SyncVectorEnv):
                return next((n for n, own in enumerate(vector.envs) if own.unwrapped is env), 0)
            if frame.f_code.co_name == "_async_worker":
                return int(frame.f_locals["index"])
    return 0
