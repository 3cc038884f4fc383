"""Pure: what is known of a set of events. Every field can be added and subtracted."""

from collections.abc import Iterable, Sequence
from enum import IntFlag
from functools import reduce
from typing import Any, NamedTuple, Protocol

from playhead_server.dialects.prices import NANO
from playhead_server.metrics.histogram import EMPTY, Histogram


class Counts(IntFlag):
    """What an event adds. A second report of a model call adds no event, but its usage may be the one that counts."""

    EVENT = 1
    USAGE = 2
    COST = 4


_EVENT, _USAGE, _COST = map(int, Counts)


class Tallied(Protocol):
    failed: Any
    duration_ns: Any
    first_token_ns: Any
    input_tokens: Any
    cached_tokens: Any
    output_tokens: Any
    cost: Any


class Tally(NamedTuple):
    events: int = 0
    errors: int = 0
    with_usage: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    with_cost: int = 0
    cost: int = 0
    durations: Histogram = EMPTY
    first_tokens: Histogram = EMPTY

    @classmethod
    def of(cls, entries: Sequence[tuple[Tallied, int]]) -> "Tally":
        """From events, each with its `Counts`."""
        events = [event for event, counts in entries if counts & _EVENT]
        used = [event for event, counts in entries if counts & _USAGE]
        costs = [event.cost for event, counts in entries if counts & _COST and event.cost is not None]
        return cls(
            len(events),
            sum([event.failed for event in events]),
            len(used),
            sum([event.input_tokens or 0 for event in used]),
            sum([event.cached_tokens or 0 for event in used]),
            sum([event.output_tokens or 0 for event in used]),
            len(costs),
            sum(costs),
            Histogram.of([event.duration_ns for event in events if event.duration_ns is not None]),
            Histogram.of([event.first_token_ns for event in events if event.first_token_ns is not None]),
        )

    def negated(self) -> "Tally":
        numbers = (-number for number in self[:-2])
        return Tally._make((*numbers, self.durations.negated(), self.first_tokens.negated()))

    def measures(self) -> dict[str, Any]:
        """As the API shows them."""
        durations, first_tokens = self.durations.cumulative(), self.first_tokens.cumulative()
        return {
            "count": self.events,
            "errors": self.errors,
            "p50_ms": durations.quantile_ms(0.5),
            "p95_ms": durations.quantile_ms(0.95),
            "p99_ms": durations.quantile_ms(0.99),
            "first_token_p50_ms": first_tokens.quantile_ms(0.5),
            "first_token_p95_ms": first_tokens.quantile_ms(0.95),
            "input_tokens": self.input_tokens if self.with_usage else None,
            "cached_tokens": self.cached_tokens if self.with_usage else None,
            "output_tokens": self.output_tokens if self.with_usage else None,
            "cost_usd": self.cost / NANO if self.with_cost else None,
        }


NOTHING = Tally()


def total(tallies: Iterable[Tally]) -> Tally:
    some = [tally for tally in tallies if tally is not NOTHING]
    if len(some) < 2:
        return some[0] if some else NOTHING
    *numbers, durations, first_tokens = zip(*some, strict=True)
    return Tally._make((*map(sum, numbers), reduce(Histogram.plus, durations), reduce(Histogram.plus, first_tokens)))
