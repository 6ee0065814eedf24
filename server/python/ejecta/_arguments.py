"""Checks of what callers pass, and the rules that it names."""

import json
import operator
import warnings
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, get_args

from . import _native

Rules = Mapping[str, Any]
ConfigFile = str | PathLike[str]
Skill = Literal["novice", "regular", "ace"]

MAX_SEED = 2**64 - 1
MAX_TICKS = 2**63 - 1
MAX_TICKS_A_STEP = 3600
MAX_PILOTS = 1024


def whole(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def expect(name: str, value: object, kind: type, example: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {example}, not {value!r}")


def warn_of_options(options: Mapping[str, Any] | None, *known: str) -> None:
    """For the `options` of a `reset`."""
    if ignored := [key for key in options or {} if key not in known]:
        message = (
            f"reset ignores the options {ignored}; give the rules when the environment is made"
        )
        warnings.warn(message, stacklevel=3)


def pilot_names(pilots: int) -> list[str]:
    return [f"pilot_{index}" for index in range(whole("pilots", pilots, 1, MAX_PILOTS))]


def skill(name: str, value: Any) -> str:
    if value not in get_args(Skill):
        raise ValueError(f"{name} must be one of {get_args(Skill)}, not {value!r}")
    return str(value)


def named_autopilots(skills: Sequence[str]) -> list[tuple[str, str]]:
    """The name and the skill of each. The names are those that `sim` gives."""
    if isinstance(skills, str) or not isinstance(skills, Sequence):
        raise TypeError(f"autopilots must be a list such as ['ace', 'novice'], not {skills!r}")
    whole("the number of autopilots", len(skills), 0, MAX_PILOTS)
    words = [skill("an autopilot", word) for word in skills]
    counts = [words[: index + 1].count(word) for index, word in enumerate(words)]
    return [(f"{it} {n}" if n > 1 else it, it) for it, n in zip(words, counts, strict=True)]


def check_header(header: Any) -> None:
    if not isinstance(header, Mapping) or header.get("format") != _native.FORMAT:
        raise ValueError(f"the header is not one of format {_native.FORMAT}")
    expect("the header's rules", header.get("rules"), Mapping, "a mapping")


def load_rules(rules: Rules | None, config: ConfigFile | None) -> tuple[str, int | None]:
    """The checked rules as JSON, and the seed if they name one."""
    if rules is not None:
        expect("rules", rules, Mapping, "a mapping such as {'mode': 'classic'}")
    return _native.load_rules(config, list(_pairs(rules or {}, "")))


def _pairs(rules: Rules, table: str) -> Iterator[str]:
    for key, value in rules.items():
        if isinstance(value, Mapping):
            yield from _pairs(value, f"{table}{key}.")
        else:
            yield f"{table}{key}={value if isinstance(value, str) else _toml(value)}"


def _toml(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        fields = (f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items())
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)
