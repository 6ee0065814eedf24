from collections.abc import Sequence
from os import PathLike
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "BOUND",
    "DEFAULT_TICKS",
    "FORMAT",
    "VERSION",
    "Episode",
    "Fleet",
    "Senses",
    "load_rules",
]

BOUND: float
DEFAULT_TICKS: int
FORMAT: int
VERSION: str

def load_rules(
    config: str | PathLike[str] | None, set: Sequence[str]
) -> tuple[str, int | None]: ...

@final
class Senses:
    def __new__(cls, version: int, slots: Sequence[int]) -> Self: ...
    @property
    def size(self) -> int: ...
    def read(
        self,
        line: str,
        arena: tuple[float, float],
        laser_range: float,
        you: int,
        into: NDArray[np.float32],
    ) -> None: ...

@final
class Episode:
    def __new__(
        cls,
        rules: str,
        seed: int,
        pilots: Sequence[str],
        max_ticks: int,
        autopilots: Sequence[tuple[str, str]] = ...,
        guess: tuple[str, Sequence[int], str | None] | None = None,
    ) -> Self: ...
    def arguments(self) -> tuple[Any, ...]: ...
    @property
    def seed(self) -> int: ...
    @property
    def next_seed(self) -> int: ...
    @property
    def ships(self) -> list[int]: ...
    @property
    def over(self) -> bool: ...
    def flies_pursuer(self, pilot: int) -> bool: ...
    def rules(self) -> str: ...
    def copy(self) -> Episode: ...
    def step(self, actions: NDArray[np.float64], ticks: int) -> None: ...
    def replay(self, steps: NDArray[np.float64]) -> bytes: ...
    def report(self, pilot: int) -> list[int]: ...
    def sense(self, senses: Senses, into: NDArray[np.float32]) -> None: ...
    def state(self) -> str: ...
    def summary(self) -> str: ...
    def render(self, pilot: int) -> tuple[int, int, bytes]: ...

@final
class Fleet:
    def __new__(
        cls,
        rules: str,
        seeds: Sequence[int],
        pilot: str,
        max_ticks: int,
        autopilots: Sequence[tuple[str, str]],
    ) -> Self: ...
    def step(self, actions: NDArray[np.float64], ticks: int) -> None: ...
    def read(
        self, senses: Senses, observations: NDArray[np.float32], reports: NDArray[np.int64]
    ) -> None: ...
    def restart(self, index: int, seed: int | None) -> None: ...
    def copy(self, index: int) -> Episode: ...
    def restore(self, index: int, episode: Episode) -> None: ...
