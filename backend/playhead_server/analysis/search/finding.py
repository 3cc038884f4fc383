"""Find where each clause of a query first appears among spans and log records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.analysis.attributes import short_values
from playhead_server.analysis.search import fields
from playhead_server.analysis.search.fields import Field
from playhead_server.analysis.search.query import Clause
from playhead_server.analysis.search.texts import new_texts
from playhead_server.analysis.search.words import spelling
from playhead_server.otlp.spans import Record

# Conventions name their keys alike, which is enough to label a snippet and to tell when its text appeared.
_PARTS = {
    "setup": re.compile(r"tool.definitions|tools_names|\.tools\b|\.functions\.|_parameters$"),
    "name": re.compile(f"^{fields.NAME}$"),
    "error": re.compile(rf"^(?:{fields.ERROR}$|exception\.|error\.)"),
    "attributes": re.compile(r"token|mime_type|model|\.id$|_id$"),
    "output": re.compile("output|completion|result|response|documents|choice|final", re.IGNORECASE),
    "input": re.compile("input|prompt|arg|query|request|message|instructions|content", re.IGNORECASE),
}
_KNOWN_AT_THE_END = ("output", "error")
_ENDING, _STARTING = 0, 1


class Hit(NamedTuple):
    clause: Clause
    trace_id: bytes
    span_id: bytes
    part: str
    text: str


class Finder:
    """Give it one conversation's records, the earlier ones first, until nothing is `missing`."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.missing = list(clauses)
        self.hits: list[Hit] = []

    def read(self, records: Iterable[Record]) -> None:
        seen: set[str] = set()
        for record, (key, value) in _in_order_of_appearance(records):
            if pairs := [clause for clause in self.missing if clause.pair]:
                for text in short_values(key, value):
                    term = fields.pair_term(key, text)
                    self._found([one for one in pairs if one.pair == term], record, "attributes", f"{key} = {text}")
            if type(value) is str and value in seen:
                continue
            for text in new_texts(value, seen):
                spelt = spelling(text)
                if clauses := [clause for clause in self.missing if clause.occurs_in(text, spelt)]:
                    part = "attributes" if _part(key) == "setup" else _part(key)
                    is_labelled = part == "attributes" and not key.startswith("=")
                    self._found(clauses, record, part, f"{key} = {text}" if is_labelled else text)
            if not self.missing:
                return

    def _found(self, clauses: list[Clause], record: Record, part: str, text: str) -> None:
        for clause in clauses:
            if clause in self.missing:
                self.missing.remove(clause)
                self.hits.append(Hit(clause, record.trace_id, record.span_id, part, text))


def _in_order_of_appearance(records: Iterable[Record]) -> Iterator[tuple[Record, Field]]:
    """A step's input appears when it starts and its output when it ends, so an answer leads to the call that wrote it,
    not to the agent around it or to a later call that resent it."""
    moments = []
    for record in records:
        parsed = fields.parse(record)
        if isinstance(parsed, Span):
            start, end = parsed.start_time_unix_nano, max(parsed.end_time_unix_nano, parsed.start_time_unix_nano + 1)
            is_child = bool(parsed.parent_span_id)
            moments.append(((start, _STARTING, -end, is_child, record.span_id), record, parsed))
            moments.append(((end, _ENDING, -start, not is_child, record.span_id), record, parsed))
        else:
            time = parsed.time_unix_nano or parsed.observed_time_unix_nano
            moments.append(((time, _STARTING, 0, True, record.span_id), record, parsed))  # type: ignore[arg-type]
    moments.sort(key=itemgetter(0))
    later: dict[int, list[Field]] = {}
    origins: dict[bytes, Record] = {}
    # The tools on offer are the same in every conversation, so what was said with them comes first.
    setup: list[tuple[Record, Field]] = []
    for (_, edge, *_), record, parsed in moments:
        origins.setdefault(record.origin, record)
        if edge == _ENDING:
            now = later.pop(id(parsed))
        else:
            now = fields.fields_of(parsed)
            if isinstance(parsed, Span):
                later[id(parsed)] = [field for field in now if _part(field[0]) in _KNOWN_AT_THE_END]
                now = [field for field in now if _part(field[0]) not in _KNOWN_AT_THE_END]
        for field in now:
            if _part(field[0]) == "setup":
                setup.append((record, field))
            else:
                yield record, field
    yield from setup
    for origin, record in origins.items():
        yield from ((record, field) for field in fields.resource_fields(origin))


def _part(key: str) -> str:
    return _part_by_key(key[:100])


@lru_cache(4096)
def _part_by_key(key: str) -> str:
    return next((part for part, pattern in _PARTS.items() if pattern.search(key)), "attributes")
