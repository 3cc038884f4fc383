"""Decrypt candidates, to see whether they match and where."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from playhead._batches import batches
from playhead_server.analysis.search.finding import Finder, Hit
from playhead_server.analysis.search.pairs import Pairs
from playhead_server.conversations import ids
from playhead_server.conversations.matches import SLOWEST_FIRST, Match, as_matches, events_in
from playhead_server.conversations.search.candidates import Candidate, as_candidates
from playhead_server.conversations.search.wanted import Wanted
from playhead_server.crypto.envelope import Unreadable
from playhead_server.otlp.spans import Record
from playhead_server.storage.holdings import Holding, Moved, Shelf
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.storage.segments import SEGMENT_BYTES

logger = logging.getLogger(__name__)
_MOST_BYTES_AT_ONCE = 2 * SEGMENT_BYTES
_ATTEMPTS = 5


@dataclass
class Confirmed:
    hits: list[Hit]
    event: Match | None
    """With attributes, the slowest selected event for which they hold."""


def confirm_each(wanted: Wanted, candidates: Sequence[Candidate]) -> Iterator[tuple[Candidate, Confirmed | None]]:
    for group in batches(candidates, _weight, most_bytes=_MOST_BYTES_AT_ONCE):
        # One that is too large by itself fetches its blobs as it goes.
        fits = _weight(group[0]) <= _MOST_BYTES_AT_ONCE
        to_open = [holding for one in group for holding in one.to_open]
        shelf = Shelf(wanted.keyring, to_open, wanted.outage) if fits else None
        events = _selected_events(wanted, group)
        for candidate in group:
            yield candidate, _confirm_wherever(candidate, shelf, events[candidate.row.id])


def _confirm_wherever(candidate: Candidate, shelf: Shelf | None, events: list[Match]) -> Confirmed | None:
    for _ in range(_ATTEMPTS):
        try:
            confirmed = _confirm(candidate, shelf, events)
        except Moved:
            [candidate], shelf = as_candidates(candidate.wanted, [candidate.row]), None
        else:
            if confirmed is None and candidate.unread_because:
                candidate.wanted.unsearched[candidate.unread_because] += 1
            return confirmed
    raise Unreadable("The stored data is being rewritten. Try again.")


def _confirm(candidate: Candidate, shelf: Shelf | None, events: list[Match]) -> Confirmed | None:
    wanted, event = candidate.wanted, None
    if wanted.pairs:
        pairs = Pairs(wanted.pairs)
        for records in _read(candidate, candidate.for_pairs, shelf):
            pairs.read(records)
        event = next((one for one in events if pairs.hold_for(one.trace_id, ids.span_bytes(one.span_id))), None)
        if event is None:
            return None
    finder = Finder(wanted.clauses)
    for records in _read(candidate, candidate.for_text, shelf):
        finder.read(records)
        if not finder.missing:
            break
    return None if finder.missing else Confirmed(finder.hits, event)


def _read(candidate: Candidate, holdings: list[Holding], shelf: Shelf | None) -> Iterator[list[Record]]:
    for group in batches(holdings, lambda holding: holding.weight, most_bytes=_MOST_BYTES_AT_ONCE):
        source = shelf or Shelf(candidate.wanted.keyring, group, candidate.wanted.outage)
        records = (record for holding in group for record in _open(candidate, source, holding))
        # A segment may also hold a trace that has since moved to another conversation.
        yield [record for record in records if record.trace_id in candidate.turns]


def _open(candidate: Candidate, shelf: Shelf, holding: Holding) -> list[Record]:
    """What cannot be read does not stop the search of everything else."""
    try:
        return shelf.open(holding)
    except StoreTrouble as error:
        candidate.unread_because = candidate.wanted.outage.cause or str(error)
    except Unreadable:
        logger.warning("%s %s is damaged, and was left out of a search", holding.model.__name__, holding.id)
        candidate.unread_because = "Stored data is damaged or missing."
    return []


def _selected_events(wanted: Wanted, candidates: list[Candidate]) -> dict[UUID, list[Match]]:
    events = defaultdict(list)
    if wanted.pairs:
        selected = events_in([candidate.row.id for candidate in candidates]).filter(wanted.conditions)
        for event in as_matches(selected.order_by(*SLOWEST_FIRST)):
            events[event.conversation_id].append(event)
    return events


def _weight(candidate: Candidate) -> int:
    return sum(holding.weight for holding in candidate.to_open)
