"""Pure: find steps by their number, id or words."""

from collections.abc import Iterator

from playhead._render.outline import Fields
from playhead._replay.recording import Recording

_SEARCHED = ("name", "model", "tool_name", "input", "output", "input_messages", "output_messages", "documents", "error")


def index_named(recording: Recording, name: str) -> int:
    """`name` is a step's number or an event's id."""
    name, total = name.strip(), len(recording.steps)
    if entry := recording._outline.by_id.get(name):
        return entry.number - 1
    if name.isdecimal() and len(name) < 20 and 1 <= int(name) <= total:
        return int(name) - 1
    raise ValueError(f"There is no step {name!r}. Give a number from 1 to {total}, or an event's id.")


def mentions(event: Fields, words: str) -> bool:
    """Anywhere in its payload, whatever the case."""
    wanted = words.casefold()
    return any(wanted in text.casefold() for name in _SEARCHED for text in _texts(event.get(name)))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)
