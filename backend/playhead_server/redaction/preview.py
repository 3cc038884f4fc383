"""What some rules would change. Nothing is stored."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from playhead_server.analysis.redaction.records import Change
from playhead_server.analysis.redaction.rules import Rules
from playhead_server.conversations.models import Trace
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.otlp.spans import Record
from playhead_server.redaction.rule_sets import redactor_for
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.storage.reading import read_traces
from playhead_server.tenancy.models import Project

MAX_TURNS = 20
MAX_RECORDS = 500
MAX_BYTES = 4 * 1024 * 1024
MAX_SECONDS = 2
MAX_EXCERPTS = 20
_LEAD, _LENGTH = 30, 110


@dataclass(frozen=True)
class Excerpt:
    place: str
    before: str
    after: str


@dataclass
class Sample:
    spans: int = 0
    changed_spans: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    excerpts: list[Excerpt] = field(default_factory=list)


def preview_latest(keyring: Keyring, project: Project, rules: Rules) -> Sample:
    redactor, sample = redactor_for(keyring, project, rules), Sample()
    by_rules: dict[frozenset[str], dict[str, Excerpt]] = {}
    for record in islice(_latest(keyring, project), MAX_RECORDS):
        changes = redactor.redact(record)[1]
        sample.spans += 1
        sample.changed_spans += bool(changes)
        for change in changes:
            sample.counts.update(change.after.rules)
            if len(alike := by_rules.setdefault(frozenset(change.after.rules), {})) < MAX_EXCERPTS:
                excerpt = _excerpt(change)
                alike.setdefault(excerpt.before, excerpt)
    # In turns, so that a rule which matches often does not crowd out the others.
    ranked = [pair for alike in by_rules.values() for pair in enumerate(alike.values())]
    sample.excerpts = [excerpt for _, excerpt in sorted(ranked, key=lambda pair: pair[0])[:MAX_EXCERPTS]]
    return sample


def _latest(keyring: Keyring, project: Project) -> Iterator[Record]:
    traces = Trace.objects.filter(project=project, payload_loss=None).order_by("-received_at")
    room, deadline = MAX_BYTES, time.monotonic() + MAX_SECONDS
    for key, otlp_id in traces.values_list("key", "otlp_id")[:MAX_TURNS]:
        records: list[Record] = []
        try:
            with suppress(Unreadable):
                records = read_traces(keyring, {key: bytes(otlp_id)})
        except StoreTrouble:
            return  # the older ones are cold too
        for record in records:
            if len(record.body) <= room:
                room -= len(record.body)
                yield record
            if time.monotonic() > deadline:
                return


def _excerpt(change: Change) -> Excerpt:
    pairs = enumerate(zip(change.before, change.after.text, strict=False))
    start = max(next((place for place, (old, new) in pairs if old != new), 0) - _LEAD, 0)
    before, after = (
        "…" * (start > 0) + text[start : start + _LENGTH] + "…" * (len(text) > start + _LENGTH)
        for text in (change.before, change.after.text)
    )
    return Excerpt(change.place[:_LENGTH], before, after)
