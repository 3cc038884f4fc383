"""Pure: how strongly counts say that two shares differ."""

import math


def log_likelihood_ratio(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """For each side having a share of its own, against one share for both."""
    return _fit(hits, size) + _fit(other_hits, other_size) - _fit(hits + other_hits, size + other_size)


def _fit(hits: int, size: int) -> float:
    return sum(part * math.log(part / size) for part in (hits, size - hits) if part)
