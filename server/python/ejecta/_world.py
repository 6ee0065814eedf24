"""One round, for search and for looking inside an environment."""

import json
import math
import struct
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    MAX_SEED,
    MAX_TICKS,
    MAX_TICKS_A_STEP,
    ConfigFile,
    Rules,
    expect,
    load_rules,
    pilot_names,
    whole,
)

CONTROLS = ("thrust", "turn", "fire", "hyperspace")
KEYS = (*CONTROLS, "steer")


def pack_steps(rows: NDArray[np.float64], ticks: int) -> bytes:
    """Steps of one pilot, as `World` keeps them: the controls and then the ticks."""
    return np.column_stack([rows, np.full(len(rows), ticks)]).astype("<f8").tobytes()


class World:
    """The round that `ejecta-server sim` plays with the same rules, seed and answers."""

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        config: ConfigFile | None = None,
        seed: int | None = None,
        pilots: int = 1,
        max_ticks: int = _native.DEFAULT_TICKS,
    ) -> None:
        rules_json, config_seed = load_rules(rules, config)
        self._episode = _native.Episode(
            rules_json,
            (config_seed or 0) if seed is None else whole("seed", seed, 0, MAX_SEED),
            pilot_names(pilots),
            whole("max_ticks", max_ticks, 1, MAX_TICKS),
        )
        self._max_ticks, self._steps = max_ticks, bytearray()

    @classmethod
    def _of(cls, episode: _native.Episode, max_ticks: int, steps: bytes | bytearray = b"") -> Self:
        world = cls.__new__(cls)
        world._episode, world._max_ticks, world._steps = episode, max_ticks, bytearray(steps)
        return world

    def _hold(self, controls: NDArray[np.float64], ticks: int) -> None:
        self._episode.step(controls, ticks)
        self._steps += controls.astype("<f8", copy=False).tobytes() + struct.pack("<d", ticks)

    @property
    def seed(self) -> int:
        return self._episode.seed

    @property
    def ships(self) -> list[int]:
        """The id of each pilot's ship."""
        return self._episode.ships

    @property
    def over(self) -> bool:
        """Whether the round is decided, every pilot is out, or the ticks have run out."""
        return self._episode.over

    @property
    def rules(self) -> dict[str, Any]:
        """Shaped like the config file."""
        return _parse(self._episode.rules())

    def step(self, *answers: Mapping[str, Any], ticks: int = 1) -> None:
        """Holds an answer for each pilot, such as `{"turn": 1, "fire": True}`, for `ticks`."""
        for answer in answers:
            expect("an answer", answer, Mapping, "a mapping such as {'fire': True}")
            if unknown := answer.keys() - KEYS:
                raise ValueError(f"unknown control {unknown.pop()!r}: expected one of {KEYS}")
        if any("steer" in answer for answer in answers):
            hunting = {pursuer["pilot"] for pursuer in self.state()["pursuers"]}
            seats = {seat for seat, ship in enumerate(self.ships) if ship in hunting}
            answers = tuple(_steered(it) if at in seats else it for at, it in enumerate(answers))
        rows = [[float(answer.get(name, 0)) for name in CONTROLS] for answer in answers]
        self._hold(np.array(rows), whole("ticks", ticks, 1, MAX_TICKS_A_STEP))

    def state(self) -> dict[str, Any]:
        """Everything, as a line of the trace, with the events of the last step."""
        return _parse(self._episode.state())

    def summary(self) -> dict[str, Any]:
        """The last line that `ejecta-server sim` would print if it stopped here."""
        return _parse(self._episode.summary())

    def render(self, pilot: int = 0) -> NDArray[np.uint8]:
        """What that pilot's screen would show, at half size, as rows of RGB."""
        pilot = whole("pilot", pilot, 0, len(self.ships) - 1)
        height, width, pixels = self._episode.render(pilot)
        return np.frombuffer(bytearray(pixels), np.uint8).reshape(height, width, 3)

    def copy(self) -> Self:
        """An independent world with the same future, random numbers and enemies' plans included."""
        return self._of(self._episode.copy(), self._max_ticks, self._steps)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """A seed gives one game, so a pickle holds how to play it again."""
        start = (self._episode.rules(), self.seed, pilot_names(len(self.ships)), self._max_ticks)
        return {"start": start, "steps": bytes(self._steps), "digest": self.summary()["digest"]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        *_, pilots, self._max_ticks = state["start"]
        self._episode, self._steps = _native.Episode(*state["start"]), bytearray()
        for step in np.frombuffer(state["steps"], "<f8").reshape(
            -1, len(pilots) * len(CONTROLS) + 1
        ):
            self._hold(step[:-1].astype(np.float64), int(step[-1]))
        if self.summary()["digest"] != state["digest"]:
            raise ValueError("this world was pickled by a version of Ejecta that plays differently")


def _steered(answer: Mapping[str, Any]) -> Mapping[str, Any]:
    """A step has two axes, for whatever the pilot flies."""
    x, y = answer.get("steer", (0, 0))
    length = max(1.0, math.hypot(x, y))
    return {**answer, "turn": -x / length, "thrust": y / length}


def _parse(text: str) -> dict[str, Any]:
    parsed: dict[str, Any] = json.loads(text)
    return parsed
