from collections import Counter
from collections.abc import Mapping
from typing import Any

from playhead_server.analysis.search.fields import pair_term
from playhead_server.analysis.search.query import Clause
from playhead_server.conversations.selection import event_conditions
from playhead_server.crypto.keyring import Keyring
from playhead_server.storage.filters import need_of
from playhead_server.storage.holdings import Outage
from playhead_server.tenancy.models import Project


class Wanted:
    """What a search asks of the payloads, and what a blob's filter must pass for each part of that."""

    def __init__(self, project: Project, keyring: Keyring, filters: Mapping[str, Any]) -> None:
        self.project, self.keyring = project, keyring
        self.clauses: list[Clause] = filters.get("q", [])
        self.pairs: list[tuple[str, str]] = [text.partition("=")[::2] for text in filters.get("attribute", [])]
        self.clause_needs = {clause: need_of(keyring, clause.ways()) for clause in self.clauses}
        self.pair_needs = [need_of(keyring, [[pair_term(*pair)]]) for pair in self.pairs]
        self.needs = [*self.clause_needs.values(), *self.pair_needs]
        self.conditions = event_conditions(filters)
        # Someone who searches a time range is after the text, not the slowest step of that time.
        self.opens_at_text = not (self.pairs or event_conditions(_without_times(filters)))
        self.outage = Outage()
        self.unsearched: Counter[str] = Counter()
        """How many conversations might match but could not be read, by cause."""


def _without_times(filters: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in filters.items() if name not in ("from", "to")}
