"""Go through conversations in the list's order, until a page is full or its time is spent."""

from collections.abc import Iterator
from time import monotonic
from uuid import UUID

from django.db.models import QuerySet

from playhead_server.conversations.filters import Position, following, position_of
from playhead_server.conversations.matches import Match
from playhead_server.conversations.models import Conversation, Trace
from playhead_server.conversations.search.candidates import Candidate, as_candidates
from playhead_server.conversations.search.confirming import Confirmed, confirm_each
from playhead_server.conversations.search.results import matches_of
from playhead_server.conversations.search.wanted import Wanted
from playhead_server.db.batches import batched
from playhead_server.storage.filters import Need, traces_that_may_meet

SECONDS_A_PAGE = 0.8
# Conversations whose filters are fetched together.
BATCH = 200
# Conversations whose filters the database tests in one query.
STRETCH = 100_000
_RARE_SHARE = 0.05

_Batch = tuple[list[Candidate], Position | None]
"""With the position up to which it leaves out nothing that could match, or None at the end."""


def scan(
    wanted: Wanted, found: QuerySet[Conversation], after: Position | None, limit: int
) -> tuple[list[Conversation], dict[UUID, Match], Position | None]:
    """However short the time, it gets past one conversation."""
    deadline = monotonic() + SECONDS_A_PAGE
    rows: list[Conversation] = []
    confirmed: dict[UUID, Confirmed] = {}
    reached = None
    for row, outcome, reached in _outcomes(wanted, found, after):  # noqa: B007
        if row and outcome:
            rows.append(row)
            confirmed[row.id] = outcome
        if len(rows) == limit or monotonic() > deadline:
            break
    return rows, matches_of(wanted, confirmed), reached


def _outcomes(
    wanted: Wanted, found: QuerySet[Conversation], after: Position | None
) -> Iterator[tuple[Conversation | None, Confirmed | None, Position | None]]:
    """Yields at each point where the scan could stop, with the position from which to go on."""
    for candidates, reached in _batches(wanted, found, after):
        possible = [candidate for candidate in candidates if candidate.is_possible()]
        for candidate, outcome in confirm_each(wanted, possible):
            yield candidate.row, outcome, reached if candidate is possible[-1] else position_of(candidate.row)
        if not possible:
            yield None, None, reached


def _batches(wanted: Wanted, found: QuerySet[Conversation], after: Position | None) -> Iterator[_Batch]:
    """Something common is soon found by looking at every conversation. Once a part proves rare, it picks them."""
    while True:
        rows = list(following(found, after)[:BATCH])
        candidates = as_candidates(wanted, rows)
        after = position_of(rows[-1]) if len(rows) == BATCH else None
        yield candidates, after
        if after is not None and (rare := _rare_need(wanted, candidates)):
            shortlist, end = _shortlist(wanted, rare, after)
            for some in batched(shortlist, BATCH):
                rows = list(following(found, after).filter(id__in=[key for _, key in some]))
                after = some[-1]
                yield as_candidates(wanted, rows), end if after == shortlist[-1] else after
            if not shortlist:
                yield [], end
            after = end
        if after is None:
            return


def _rare_need(wanted: Wanted, sample: list[Candidate]) -> Need | None:
    sealed = [candidate for candidate in sample if candidate.row.hot_since is None]
    passed, rarest = min((sum(candidate.may_meet(need) for candidate in sealed), need) for need in wanted.needs)
    return rarest if passed < _RARE_SHARE * len(sealed) else None


def _shortlist(wanted: Wanted, need: Need, after: Position) -> tuple[list[Position], Position | None]:
    """Those in the next stretch that may meet the need, and where the stretch ends."""
    stretch = following(Conversation.objects.filter(project=wanted.project), after)
    end = next(iter(stretch.order_by("-end_ns", "-id").values_list("end_ns", "id")[STRETCH - 1 : STRETCH]), None)
    stretch = stretch if end is None else stretch.filter(end_ns__gte=end[0])
    # The hot ones first: one that is sealed between these two queries is then listed twice, rather than missed.
    listed = set(stretch.filter(hot_since__isnull=False).values_list("end_ns", "id"))
    traces = Trace.objects.filter(key__in=traces_that_may_meet(wanted.project.id, need))
    listed.update(stretch.filter(id__in=traces.values("conversation_id")).values_list("end_ns", "id"))
    return sorted((position for position in listed if end is None or position >= end), reverse=True), end
