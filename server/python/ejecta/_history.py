"""What a vector's worlds were told to do, from which any of them can be pickled."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from ._task import Task
from ._world import CONTROLS, World, pack_steps

HUNDREDTHS = 100


class History:
    """Holds the steps since the oldest round began, in 4 bytes for each world and step."""

    def __init__(self, worlds: int, task: Task) -> None:
        self._task = task
        self._steps: deque[NDArray[np.int8]] = deque()
        self._counts = np.zeros(worlds, np.int64)
        self._earlier = np.full(worlds, b"", object)

    def add(self, controls: NDArray[np.float64], restarted: NDArray[np.bool_]) -> None:
        # The world rounds a stick in just this way, so nothing is lost.
        step = np.rint(controls.clip(-1, 1) * HUNDREDTHS).astype(np.int8)
        step[:, 2:] = controls[:, 2:] > 0
        self._steps.append(step)
        self._counts += 1
        if restarted.any():
            self.restart(restarted)

    def restart(self, which: NDArray[np.bool_]) -> None:
        self._counts[which], self._earlier[which] = 0, b""
        for _ in range(len(self._steps) - self._counts.max()):
            self._steps.popleft()

    def restore(self, index: int, world: World) -> None:
        self._counts[index], self._earlier[index] = 0, bytes(world._steps)

    def of(self, index: int) -> bytes:
        own = list(self._steps)[len(self._steps) - self._counts[index] :]
        rows = np.array([step[index] for step in own]).reshape(-1, len(CONTROLS)) / HUNDREDTHS
        return bytes(self._earlier[index]) + pack_steps(rows, self._task.frame_skip)
