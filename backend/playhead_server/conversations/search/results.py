"""Turn what was confirmed into the step to open at, and snippets."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID

from django.db.models import Q

from playhead_server.analysis.search.finding import Hit
from playhead_server.analysis.search.query import Clause
from playhead_server.analysis.search.snippets import Highlighter
from playhead_server.conversations import ids
from playhead_server.conversations.matches import Match, Snippet, as_matches, events_in, slowest_matches
from playhead_server.conversations.search.confirming import Confirmed
from playhead_server.conversations.search.wanted import Wanted

MAX_SNIPPETS = 3


def matches_of(wanted: Wanted, confirmed: Mapping[UUID, Confirmed]) -> dict[UUID, Match]:
    steps = _Steps(confirmed)
    by_rows = not (wanted.opens_at_text or wanted.pairs)
    slowest = slowest_matches(list(confirmed), wanted.conditions) if by_rows else {}
    highlighter = Highlighter(wanted.clauses)
    matches = {}
    for key, found in confirmed.items():
        located = [(hit, step) for hit in found.hits if (step := steps.of(key, hit))]
        if opening := found.event or slowest.get(key) or next((step for _, step in located), None):
            matches[key] = replace(opening, snippets=_snippets(highlighter, located))
    return matches


class _Steps:
    def __init__(self, confirmed: Mapping[UUID, Confirmed]) -> None:
        hits = [(key, hit) for key, found in confirmed.items() for hit in found.hits]
        events = events_in(list({key for key, _ in hits}))
        named = events.filter(span_id__in={ids.span_number(hit.span_id) for _, hit in hits})
        self._by_id = {(event.trace_id, ids.span_bytes(event.span_id)): event for event in as_matches(named)}
        # A log record's span may never have arrived. It then leads to the conversation's slowest step.
        astray = {key for key, hit in hits if (hit.trace_id, hit.span_id) not in self._by_id}
        self._stand_ins = slowest_matches(list(astray), Q())

    def of(self, conversation_id: UUID, hit: Hit) -> Match | None:
        return self._by_id.get((hit.trace_id, hit.span_id)) or self._stand_ins.get(conversation_id)


def _snippets(highlighter: Highlighter, located: list[tuple[Hit, Match]]) -> list[Snippet]:
    snippets: list[Snippet] = []
    shown: set[Clause] = set()
    for hit, step in located:
        if hit.clause not in shown and len(snippets) < MAX_SNIPPETS:
            parts, clauses = highlighter.snippet(hit.text, hit.clause)
            snippets.append(Snippet(step.event_id, hit.part, parts))
            shown |= clauses
    return snippets
