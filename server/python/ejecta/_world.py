"""One round, for search and for looking inside an environment."""

import json
import math
import struct
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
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
    Skill,
    check_header,
    expect,
    load_rules,
    named_autopilots,
    pilot_names,
    skill,
    whole,
)

CONTROLS = ("thrust", "turn", "fire", "hyperspace")
KEYS = (*CONTROLS, "steer", "draw")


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
        autopilots: Sequence[Skill] = (),
    ) -> None:
        rules_json, config_seed = load_rules(rules, config)
        self._episode = _native.Episode(
            rules_json,
            (config_seed or 0) if seed is None else whole("seed", seed, 0, MAX_SEED),
            pilot_names(pilots),
            whole("max_ticks", max_ticks, 1, MAX_TICKS),
            named_autopilots(autopilots),
        )
        self._steps = bytearray()

    @classmethod
    def from_observation(
        cls,
        header: Mapping[str, Any],
        observation: Mapping[str, Any],
        *,
        seed: int = 0,
        ships: Sequence[int] | None = None,
        others: Skill | None = None,
    ) -> Self:
        """A world that could have given a bot this observation. The header's seed is not read.

        `seed` draws whatever the observation does not tell. `step` takes an answer for each of
        `ships`: by default the header's `you`, or else all. The autopilot flies the rest at the
        skill `others`, or they drift.
        """
        check_header(header)
        expect("observation", observation, Mapping, "a parsed line of the trace")
        if ships is None:
            ships = [header["you"]] if "you" in header else _ship_ids(observation)
        expect("ships", ships, Sequence, "a list of ship ids")
        ids = [whole("a ship's id", ship, 0, MAX_SEED) for ship in ships]
        if not 0 < len(ids) == len(set(ids)):
            raise ValueError(f"ships must be one or more different ids, not {ships!r}")
        line = json.dumps(dict(observation), allow_nan=False)
        guess = line, ids, None if others is None else skill("others", others)
        rules, seed = json.dumps(header["rules"]), whole("seed", seed, 0, MAX_SEED)
        return cls._of(_native.Episode(rules, seed, [], MAX_TICKS, [], guess))

    @classmethod
    def _of(cls, episode: _native.Episode, steps: bytes | bytearray = b"") -> Self:
        world = cls.__new__(cls)
        world._episode, world._steps = episode, bytearray(steps)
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
        if len(answers) == len(self.ships):
            answers = tuple(map(self._steered, range(len(answers)), answers))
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

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Plays the round so far again, and writes it as a replay, in place of any such file."""
        steps = np.frombuffer(bytes(self._steps), "<f8").astype(np.float64)
        Path(path).write_bytes(self._episode.replay(steps))

    def copy(self) -> Self:
        """An independent world with the same future, random numbers and enemies' plans included."""
        return self._of(self._episode.copy(), self._steps)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """A seed gives one game, so a pickle holds how to play it again."""
        start = self._episode.arguments()
        return {"start": start, "steps": bytes(self._steps), "digest": self.summary()["digest"]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._episode, self._steps = _native.Episode(*state["start"]), bytearray()
        width = len(self.ships) * len(CONTROLS) + 1
        for step in np.frombuffer(state["steps"], "<f8").reshape(-1, width):
            self._hold(step[:-1].astype(np.float64), int(step[-1]))
        if self.summary()["digest"] != state["digest"]:
            raise ValueError("this world was pickled by a version of Ejecta that plays differently")

    def _steered(self, pilot: int, answer: Mapping[str, Any]) -> Mapping[str, Any]:
        """A step has two axes, for whatever the pilot flies as it begins."""
        if "steer" not in answer:
            return answer
        try:
            x, y = map(float, answer["steer"])
        except (TypeError, ValueError):
            raise ValueError(f"steer must be two numbers, not {answer['steer']!r}") from None
        if not self._episode.flies_pursuer(pilot):
            return answer
        length = max(1.0, math.hypot(x, y))
        return {**answer, "turn": -x / length, "thrust": y / length}


def _ship_ids(observation: Mapping[str, Any]) -> list[int]:
    try:
        return [ship["id"] for ship in observation["ships"]]
    except (KeyError, TypeError):
        raise ValueError("not an observation: it has no list of ships with ids") from None


def _parse(text: str) -> dict[str, Any]:
    parsed: dict[str, Any] = json.loads(text)
    return parsed
