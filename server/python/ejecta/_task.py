"""What every environment shares: its options, its spaces and its reward."""

import itertools
import math
import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    MAX_TICKS,
    MAX_TICKS_A_STEP,
    ConfigFile,
    Rules,
    Skill,
    expect,
    load_rules,
    named_autopilots,
    whole,
)
from ._seeds import draw
from ._world import CONTROLS

Observation = NDArray[np.float32]

TICKS_PER_SECOND = 60
POINTS_PER_REWARD = 100
RENDER_MODES = ["rgb_array"]
# For each version.
DEFAULT_SLOTS = (
    {"rocks": 12, "saucers": 2, "missiles": 4, "pursuers": 2, "ships": 3},
    {"rocks": 3, "saucers": 1, "missiles": 1, "pursuers": 1, "ships": 1}
    | {"impactors": 1, "pods": 1, "pickups": 1},
)
MAX_SLOTS = 1024

INFO = ("tick", "wave", "score", "lives", "deaths", "shots", "hits", "won")
# Each is ABSENT in a mode that lacks it.
MODE_INFO = ("earth", "crew_lives", "pursuer")
ABSENT = -1
# In a mode with sides, points and losses are leads over the rivals' mean, times `scale`.
REPORT = (*INFO, *MODE_INFO, "points", "losses", "scale", "terminated", "truncated")
TICK, POINTS, LOSSES, SCALE = map(REPORT.index, ("tick", "points", "losses", "scale"))

_STEERING = itertools.product((0, 1), (0, 1, -1), (0, 1, -1))
DISCRETE_ACTIONS = np.array(
    [(thrust, turn, fire, 0) for fire, thrust, turn in _STEERING] + [(0, 0, 0, 1)], np.float64
)


class Options(TypedDict, total=False):
    """The keywords of every environment. Each is optional."""

    rules: Rules | None
    config: ConfigFile | None
    frame_skip: int
    max_ticks: int
    actions: Literal["discrete", "continuous"]
    slots: Mapping[str, int] | None
    death_penalty: float
    render_mode: str | None
    version: Literal[0, 1]
    autopilots: Sequence[Skill]


class Task:
    """Checked options. It holds nothing native, so it can be pickled."""

    # A pickle of the first release has neither.
    version = 0
    autopilots: Sequence[tuple[str, str]] = ()

    def __init__(
        self,
        render_modes: list[str] = RENDER_MODES,
        /,
        *,
        rules: Rules | None = None,
        config: ConfigFile | None = None,
        frame_skip: int = 4,
        max_ticks: int = _native.DEFAULT_TICKS,
        actions: str = "discrete",
        slots: Mapping[str, int] | None = None,
        death_penalty: float = 1.0,
        render_mode: str | None = None,
        version: int = 0,
        autopilots: Sequence[str] = (),
        **unknown: object,
    ) -> None:
        if unknown:
            options = ", ".join(Options.__annotations__)
            raise TypeError(f"unknown option {min(unknown)!r}: expected {options}")
        if actions not in ("discrete", "continuous"):
            raise ValueError(f"actions must be 'discrete' or 'continuous', not {actions!r}")
        if render_mode not in (None, *render_modes):
            raise ValueError(f"render_mode must be None or in {render_modes}, not {render_mode!r}")
        expect("death_penalty", death_penalty, Real, "a number")
        if not math.isfinite(death_penalty):
            raise ValueError(f"death_penalty must be finite, not {death_penalty}")
        if slots is not None:
            expect("slots", slots, Mapping, "a mapping such as {'rocks': 8}")
        self.version = whole("version", version, 0, len(DEFAULT_SLOTS) - 1)
        usual = DEFAULT_SLOTS[self.version]
        counts = {**usual, **(slots or {})}
        if kinds := counts.keys() - usual:
            raise ValueError(f"no slots for {kinds.pop()!r}: expected {', '.join(usual)}")

        self.rules, self.config_seed = load_rules(rules, config)
        self.frame_skip = whole("frame_skip", frame_skip, 1, MAX_TICKS_A_STEP)
        self.max_ticks = whole("max_ticks", max_ticks, 1, MAX_TICKS)
        self.discrete = actions == "discrete"
        self.slots = [whole(f"slots[{kind!r}]", n, 0, MAX_SLOTS) for kind, n in counts.items()]
        self.death_penalty = float(death_penalty)
        self.render_mode = render_mode
        self.autopilots = named_autopilots(autopilots)
        self.observation_size = self.senses().size

    def senses(self) -> _native.Senses:
        return _native.Senses(self.version, self.slots)

    def metadata(self) -> dict[str, Any]:
        return {"render_fps": TICKS_PER_SECOND / self.frame_skip}

    def observation_space(self, ships: int = 1) -> spaces.Space[Any]:
        shape = (ships * self.observation_size,)
        return spaces.Box(-_native.BOUND, _native.BOUND, shape, np.float32)

    def action_space(self) -> spaces.Space[Any]:
        if self.discrete:
            return spaces.Discrete(len(DISCRETE_ACTIONS))
        return spaces.Box(-1, 1, (len(CONTROLS),), np.float32)

    def first_seed(self, rng: np.random.Generator) -> int:
        """For a first reset that names none."""
        if self.config_seed is not None:
            return self.config_seed
        return draw(rng)

    def renders(self) -> bool:
        """For a call of `render`."""
        if self.render_mode is None:
            warnings.warn("render() does nothing: pass render_mode='rgb_array'", stacklevel=3)
        return self.render_mode is not None

    def controls(self, actions: Any, ships: int) -> NDArray[np.float64]:
        """A row of controls for each ship's action."""
        batch = np.asarray(actions)
        shape = (ships,) if self.discrete else (ships, len(CONTROLS))
        if batch.shape != shape or batch.dtype.kind not in ("iu" if self.discrete else "biuf"):
            raise ValueError(f"expected {ships} of {self.action_space()}, not {actions!r}")
        if not self.discrete:
            return batch.astype(np.float64)
        if batch.min() < 0 or batch.max() >= len(DISCRETE_ACTIONS):
            raise ValueError(f"an action is from 0 to {len(DISCRETE_ACTIONS) - 1}, not {actions!r}")
        return DISCRETE_ACTIONS.take(batch, axis=0)

    def reward(self, before: Any, after: Any) -> Any:
        """From two reports, whose items may be numbers or arrays."""
        points, deaths = after[POINTS] - before[POINTS], after[LOSSES] - before[LOSSES]
        return (points / POINTS_PER_REWARD - deaths * self.death_penalty) / after[SCALE]
