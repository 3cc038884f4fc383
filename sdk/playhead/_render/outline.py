"""A conversation's numbered steps, with what is attached to each. It needs no payloads, so these can stream past."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

Fields = Mapping[str, Any]

NANO = 10**9
TOKEN_FIELDS = ("input_tokens", "cached_tokens", "output_tokens")


@dataclass(slots=True)
class Entry:
    """One step."""

    number: int
    turn: int
    event: Fields
    elapsed_ms: float
    usage: dict[str, int] = field(default_factory=dict)
    """What it adds to the conversation's totals, by token field and as `nanodollars`. Unknowns are absent."""


class Outline:
    def __init__(self, head: Fields, events: Sequence[Fields]) -> None:
        """`head` is the JSON export without its events."""
        self.head = head
        self.entries = _entries([event for event in events if not event.get("folded_into")])
        self.by_id = {entry.event["id"]: entry for entry in self.entries}
        for event in events:
            # The report that is counted is not always the one that is shown.
            if entry := self.by_id.get(event.get("folded_into") or event["id"]):
                self.by_id[event["id"]] = entry
                for name, amount in _counted(event).items():
                    entry.usage[name] = entry.usage.get(name, 0) + amount
        self.notes = self._by_number(head["notes"])
        self.scores = self._by_number(head["scores"])

    def numbers_of(self, event_ids: Iterable[str | None]) -> list[int]:
        return sorted({self.by_id[key].number for key in event_ids if key in self.by_id})

    def with_own_notes(self) -> Self:
        """A copy to which notes can be added."""
        own = copy.copy(self)
        own.head = {**self.head, "notes": list(self.head["notes"])}
        own.notes = self._by_number(self.head["notes"])
        return own

    def add_note(self, entry: Entry, note: Fields) -> None:
        self.head["notes"].append(note)
        self.notes.setdefault(entry.number, []).append(note)

    def _by_number(self, items: Iterable[Fields]) -> dict[int, list[Fields]]:
        found = defaultdict(list)
        for item in items:
            for number in self.numbers_of([item.get("event_id")]):
                found[number].append(item)
        return dict(found)


def moment_of(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _entries(steps: Sequence[Fields]) -> list[Entry]:
    starts = [moment_of(step["start_time"]) for step in steps]
    first = min(starts, default=datetime.min.replace(tzinfo=UTC))
    turns: dict[str, int] = {}
    return [
        Entry(number, turns.setdefault(step["trace_id"], len(turns) + 1), step, (start - first).total_seconds() * 1000)
        for number, (step, start) in enumerate(zip(steps, starts, strict=True), 1)
    ]


def _counted(event: Fields) -> dict[str, int]:
    counted = {name: event[name] for name in TOKEN_FIELDS if event.get("usage_counts") and event.get(name) is not None}
    if event.get("cost_counts") and event.get("cost_usd") is not None:
        counted["nanodollars"] = round(event["cost_usd"] * NANO)
    return counted
