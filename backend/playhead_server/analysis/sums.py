from collections.abc import Iterable


def known_sum(values: Iterable[int | None]) -> int | None:
    """Unknown is not zero: with no known value, the sum is unknown too."""
    known = [value for value in values if value is not None]
    return sum(known) if known else None
