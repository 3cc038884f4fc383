"""Refuse a Replayer's bad arguments, by name."""

import math
import operator
from collections.abc import Callable, Iterable
from numbers import Real
from typing import TypeVar, get_args

from playhead import _wire

T = TypeVar("T")


def speed(given: float) -> float:
    if isinstance(given, bool) or not isinstance(given, Real):
        raise TypeError(f"The speed must be a number, not {given!r}.")
    if not 0 < given < math.inf:
        raise ValueError(f"The speed must be above 0 and finite, not {given!r}.")
    return float(given)


def kinds(given: Iterable[str | Iterable[str]], recorded: Iterable[str] = ()) -> set[str]:
    """A newer server may have `recorded` kinds that this version does not know."""
    groups = [item if isinstance(item, Iterable) and not isinstance(item, str) else [item] for item in given]
    named = [kind for group in groups for kind in group]
    known = list(dict.fromkeys([*get_args(_wire.Kind), *recorded]))
    if unknown := [kind for kind in named if kind not in known]:
        raise ValueError(f"There is no kind {unknown[0]!r}. The kinds: {', '.join(known)}.")
    return set(named)


def whole_number(given: int) -> int:
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        raise TypeError(f"An index is a whole number, not {given!r}.")
    return operator.index(given)


def function(given: Callable[[T], object], rule: str) -> Callable[[T], object]:
    if not callable(given):
        raise TypeError(f"{rule}, not {given!r}.")
    return given


def note_text(given: str) -> str:
    if not isinstance(given, str):
        raise TypeError(f"A note is text, not a {type(given).__name__}.")
    if not given.strip():
        raise ValueError("A note cannot be empty.")
    return given
