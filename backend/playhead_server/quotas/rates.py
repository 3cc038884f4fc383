"""A token bucket as one number: the time until which what was taken from it is being paid for.

Anything may be taken once that time has passed, and moves it on. So a request that is larger than the whole bucket
gets through like any other, and those after it wait. Times are of the wall clock, since machines share them.
"""

from dataclasses import dataclass

from django.db.models import Expression, F, Value
from django.db.models.functions import Greatest


@dataclass(frozen=True)
class Rate:
    per_second: int
    burst_seconds: int
    """How much a full bucket holds."""

    def after(self, paid_until: float, taken: int, now: float) -> float:
        return max(paid_until, now - self.burst_seconds) + taken / self.per_second

    def in_database(self, column: str, taken: int, now: float) -> Expression:
        """`after`, for an update that other processes may race with."""
        return Greatest(F(column), Value(now - self.burst_seconds)) + Value(taken / self.per_second)
