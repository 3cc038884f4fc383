"""A page of the list, by any filters."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from playhead_server.conversations.filters import CONTENT_FILTERS, Position, find_conversations, position_of
from playhead_server.conversations.matches import slowest_matches
from playhead_server.conversations.search.scanning import scan
from playhead_server.conversations.search.wanted import Wanted
from playhead_server.conversations.selection import event_conditions
from playhead_server.conversations.summaries import Summary, summarise
from playhead_server.crypto.keyring import Keyring
from playhead_server.tenancy.access import Standing
from playhead_server.tenancy.models import Project
from playhead_server.tenancy.roles import READ_PAYLOADS


class Page(NamedTuple):
    summaries: list[Summary]
    reached: Position | None
    """Where the next page starts, if there may be one."""
    unsearched: Counter[str]


def content_filters(filters: Mapping[str, Any], standing: Standing) -> list[str]:
    """The names of those that look at what was said or by whom, which the caller must then be allowed to read."""
    if used := [name for name in CONTENT_FILTERS if filters.get(name)]:
        standing.require(READ_PAYLOADS)
    return used


def list_page(
    project: Project, keyring: Keyring | None, filters: Mapping[str, Any], after: Position | None, limit: int
) -> Page:
    unsearched: Counter[str] = Counter()
    found = find_conversations(project, filters, after, limit)
    if keyring is not None and (filters.get("q") or filters.get("attribute")):
        wanted = Wanted(project, keyring, filters)
        rows, matches, reached = scan(wanted, found, after, limit)
        unsearched = wanted.unsearched
    else:
        rows = list(found[: limit + 1])
        rows, reached = rows[:limit], position_of(rows[limit - 1]) if len(rows) > limit else None
        conditions = event_conditions(filters)
        matches = slowest_matches([row.id for row in rows], conditions) if conditions else {}
    summaries = summarise(rows, keyring)
    for summary in summaries:
        summary.match = matches.get(summary.row.id)
    return Page(summaries, reached, unsearched)
