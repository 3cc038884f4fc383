"""Conversations that their filters do not rule out, with the blobs that would have to be opened."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from playhead_server.conversations.models import Conversation, Trace
from playhead_server.conversations.search.wanted import Wanted
from playhead_server.db import bulk
from playhead_server.storage.filters import Need
from playhead_server.storage.holdings import Holding, locate


@dataclass
class Candidate:
    wanted: Wanted
    row: Conversation
    turns: dict[bytes, list[Holding]]
    """By trace id, the earliest first."""
    unread_because: str | None = None

    @cached_property
    def holdings(self) -> list[Holding]:
        return list(dict.fromkeys(holding for holdings in self.turns.values() for holding in holdings))

    @cached_property
    def for_text(self) -> list[Holding]:
        return [one for one in self.holdings if any(map(one.may_meet, self.wanted.clause_needs.values()))]

    @cached_property
    def for_pairs(self) -> list[Holding]:
        """All of each turn that may have them, since an event's own value overrules its turn's."""
        needs = self.wanted.pair_needs
        turns = (turn for turn in self.turns.values() if needs and all(_may_meet(turn, need) for need in needs))
        return list(dict.fromkeys(holding for turn in turns for holding in turn))

    @cached_property
    def to_open(self) -> set[Holding]:
        return {*self.for_text, *self.for_pairs}

    def may_meet(self, need: Need) -> bool:
        return _may_meet(self.holdings, need)

    def is_possible(self) -> bool:
        return all(map(self.may_meet, self.wanted.needs))


def as_candidates(wanted: Wanted, rows: Sequence[Conversation]) -> list[Candidate]:
    traces = Trace.objects.filter(conversation_id__in=[row.id for row in rows])
    listed = bulk.fetch(traces.order_by("start_ns", "otlp_id").values_list("conversation_id", "key", "otlp_id"))
    holdings = locate(traces.values("key"))
    turns: dict[UUID, dict[bytes, list[Holding]]] = defaultdict(dict)
    for conversation_id, key, trace_id in listed:
        turns[conversation_id][bytes(trace_id)] = holdings.get(key, [])
    return [Candidate(wanted, row, turns[row.id]) for row in rows]


def _may_meet(holdings: list[Holding], need: Need) -> bool:
    return any(holding.may_meet(need) for holding in holdings)
