"""Whether a model's answer really differs from the recorded one. Spelling, ids and order are not differences."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from playhead._providers.answers import Answer
from playhead._values import encodable

Code = Literal["other_tool", "other_arguments", "different_text"]

MEASURED_CHARACTERS = 100_000
"""How much of two texts is weighed to say how far they differ. Whether they differ is decided on all of it."""
_MOST_NAMED = 5
_MOST_QUOTED_CHARACTERS = 60
_MOST_WEIGHED_CALLS = 20
# Chinese and Japanese put no space between words, so each character stands for one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|-?\d+(?:[.,]\d+)+|-\d+|[^\W{_UNSPACED}]+")
_WORD_OR_MARK = re.compile(rf"{_WORD.pattern}|\S")
_ABSENT = object()
_TOO_DEEP = "a deeply nested value"


class Divergence(NamedTuple):
    code: Code
    message: str


def divergences(recorded: Answer, other: Answer) -> list[Divergence]:
    """Tools first, then arguments, then text. Empty if the two answers are the same."""
    before, now = _arguments_by_tool(recorded), _arguments_by_tool(other)
    found = []
    if _counts(before) != _counts(now):
        message = f"Calls {_tools(_counts(now))}, where the recording calls {_tools(_counts(before))}."
        found.append(Divergence("other_tool", message))
    for name, recorded_calls in before.items():
        if changes := _listed(_changes_in_calls(recorded_calls, now.get(name, [])), "; "):
            found.append(Divergence("other_arguments", f"Calls {_short(name)} with other arguments: {changes}."))
    if how := _text_change(recorded["text"], other["text"]):
        found.append(Divergence("different_text", how))
    return found


def _arguments_by_tool(answer: Answer) -> dict[str, list[object]]:
    by_tool = defaultdict(list)
    for call in answer["tool_calls"]:
        by_tool[call["name"]].append(_decoded(call["arguments"]))
    return dict(by_tool)


def _decoded(arguments: object) -> object:
    if isinstance(arguments, str):
        structure = _structure(arguments.strip() or "{}")
        return arguments if structure is None else structure
    return {} if arguments is None else arguments


def _structure(text: str) -> object:
    """The object or list that the text spells, if it does."""
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _counts(by_tool: dict[str, list[object]]) -> dict[str, int]:
    return {name: len(calls) for name, calls in by_tool.items()}


def _tools(counts: dict[str, int]) -> str:
    named = (_short(name) + (f" {count} times" if count > 1 else "") for name, count in counts.items())
    return _listed(named, ", ") or "no tool"


def _changes_in_calls(before: list[object], now: list[object]) -> Iterator[str]:
    """Parallel calls come in any order, so equal ones pair off first, and each of the rest with its nearest."""
    left = _without(now, before)
    for recorded in _without(before, now):
        if not left:
            return
        distances = [len(list(islice(_changes(recorded, one), _MOST_NAMED))) for one in left[:_MOST_WEIGHED_CALLS]]
        yield from _changes(recorded, left.pop(distances.index(min(distances))))


def _without(calls: list[object], others: list[object]) -> list[object]:
    unpaired = Counter(map(_spelled, others))
    rest = []
    for call in calls:
        unpaired[spelling := _spelled(call)] -= 1
        if unpaired[spelling] < 0 or spelling == _TOO_DEEP:
            rest.append(call)
    return rest


def _changes(recorded: object, other: object) -> Iterator[str]:
    # With a stack of its own, since arguments may nest as deep as the JSON parser goes.
    pending = [("", recorded, other)]
    while pending:
        path, before, now = pending.pop()
        if isinstance(before, dict) and isinstance(now, dict):
            keys = reversed(before | now)
            pending += [(_within(path, key), before.get(key, _ABSENT), now.get(key, _ABSENT)) for key in keys]
        elif isinstance(before, list) and isinstance(now, list):
            positions = reversed(range(max(len(before), len(now))))
            pending += [(f"{path}[{index}]", _item(before, index), _item(now, index)) for index in positions]
        elif before != now or isinstance(before, bool) != isinstance(now, bool):
            yield f"{_short(path) or 'the whole'} is {_quoted(now)}, was {_quoted(before)}"


def _within(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)


def _item(items: list[object], index: int) -> object:
    return items[index] if index < len(items) else _ABSENT


def _text_change(before: str, now: str) -> str | None:
    if before.split() == now.split():
        return None
    if not before.strip() or not now.strip():
        return (
            "Has text, where the recording has none." if now.strip() else "Has no text, where the recording has some."
        )
    if (recorded := _structure(before)) is not None and (other := _structure(now)) is not None:
        changes = _listed(_changes(recorded, other), "; ")
        return f"Different JSON: {changes}." if changes else None
    if max(len(before), len(now)) > MEASURED_CHARACTERS:
        overlap = _overlap(before[:MEASURED_CHARACTERS], now[:MEASURED_CHARACTERS])
        return f"Different text. In the first {MEASURED_CHARACTERS:,} characters: {overlap or 'the same words.'}"
    if _WORD_OR_MARK.findall(before) == _WORD_OR_MARK.findall(now):
        return None
    return f"Different text: {_overlap(before, now) or 'the same words, in another order, case or punctuation.'}"


def _overlap(before: str, now: str) -> str | None:
    """One changed word can reverse an answer, so the words are named as well as counted."""
    recorded, other = Counter(_WORD.findall(before.casefold())), Counter(_WORD.findall(now.casefold()))
    if recorded == other:
        return None
    shared = 200 * (recorded & other).total() // (recorded.total() + other.total())
    sides = (("New", other - recorded), ("Gone", recorded - other))
    named = [f"{side}: {_listed(map(_short, _figures_first(words)), ', ')}." for side, words in sides if words]
    return " ".join([f"{shared}% of the words are shared.", *named])


def _figures_first(words: Iterable[str]) -> list[str]:
    return sorted(words, key=lambda word: not word[-1].isdigit())


def _listed(items: Iterable[str], separator: str) -> str:
    first = list(islice(items, _MOST_NAMED + 1))
    return separator.join(first[:_MOST_NAMED]) + (" and more" if len(first) > _MOST_NAMED else "")


def _spelled(value: object) -> str:
    try:
        return json.dumps(value, sort_keys=True, ensure_ascii=False)
    except RecursionError:
        return _TOO_DEEP


def _quoted(value: object) -> str:
    return "absent" if value is _ABSENT else _short(_spelled(value))


def _short(text: str) -> str:
    return encodable(text if len(text) <= _MOST_QUOTED_CHARACTERS else text[: _MOST_QUOTED_CHARACTERS - 1] + "…")
