"""Turn drawn rows into samples, with only the values that could explain the selection."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from playhead_server.explain.candidates import IDENTITY_KEYS, holds_an_id, is_a_payload, may_explain, restates_status
from playhead_server.explain.drawing import Row
from playhead_server.explain.samples import Sample
from playhead_server.explain.turns import TurnReader
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

_LABELS = ("model", "service", "environment", "release")
# An attribute may equal a shorter id by chance.
_SHORTEST_TELLING_ID = 4


def operation_of(row: Row) -> tuple[str, str]:
    """`chat gpt-4o` and `chat gpt-4o-mini` are one operation here, or the model could never be the finding."""
    return row.kind, row.name.partition(" ")[0] if row.model and row.kind == "llm.call" else row.name


class Describer:
    def __init__(self, project: Project, selection: Mapping[str, Any]) -> None:
        self._required = [text.split("=", 1) for text in selection.get("attribute", ())]
        self._identity_keys = IDENTITY_KEYS.union(project.conversation_attributes, project.user_attributes)
        self._is_by_status = "status" in selection
        needed = self._identity_keys.union(key for key, _ in self._required)
        self.reader = TurnReader(keyring_of(project.tenant_id), lambda key: key in needed or may_explain(key))

    def samples(self, rows: Iterable[Row]) -> Iterator[Sample]:
        """Of those that the reader could read, and that have the selection's attributes."""
        for row in rows:
            turn = self.reader.turns.get(row.trace_id)
            if turn is None or (own := turn.spans.get(row.span_id)) is None:
                continue
            values = dict(turn.values) | own
            if all(value in values.get(key, ()) for key, value in self._required):
                labels = {name: value for name in _LABELS if (value := getattr(row, name))}
                borrowed = values.keys() - own.keys()
                yield Sample(
                    turn.conversation_id, row.trace_id, operation_of(row), self._telling(values), labels, borrowed
                )

    def _telling(self, values: Mapping[str, set[str]]) -> dict[str, set[str]]:
        named = self._identity_keys.intersection(values)
        identities = {value for key in named for value in values[key] if len(value) >= _SHORTEST_TELLING_ID}
        kept = {
            key: {value for value in some - identities if not self._is_idle(key, value)}
            for key, some in values.items()
            if key not in named and may_explain(key)
        }
        return {key: some for key, some in kept.items() if some}

    def _is_idle(self, key: str, value: str) -> bool:
        return holds_an_id(value) or is_a_payload(key, value) or (self._is_by_status and restates_status(key, value))
