"""Pure: a time range in buckets, and the fewest rollups that cover each. Times are nanoseconds since 1970."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from playhead_server.dialects.prices import NANO
from playhead_server.metrics.models import RESOLUTIONS

MINUTE, HOUR, DAY = 60 * NANO, 3600 * NANO, 86_400 * NANO
MAX_BUCKETS = 2000
_USUAL_BUCKETS = 150
_STEPS = (MINUTE, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 6 * HOUR, 12 * HOUR, DAY)


@dataclass(frozen=True)
class Period:
    """From `start` up to `end`. Its first and last buckets may be cut short."""

    start: int
    end: int
    step: int
    origin: int

    @classmethod
    def of(cls, start: int, end: int, step: int | None = None) -> "Period":
        """Given a step, buckets count from the minute of `start`, so that they can follow any time zone's days."""
        if step is not None:
            return cls(start, end, step, start - start % (MINUTE if step % MINUTE == 0 else NANO))
        least = -(-(end - start) // _USUAL_BUCKETS)
        step = next((step for step in _STEPS if step >= least), -(-least // DAY) * DAY)
        return cls(start, end, step, start - start % min(step, DAY))

    @classmethod
    def whole(cls, start: int, end: int) -> "Period":
        return cls(start, end, max(end - start, 1), start)

    def before(self) -> "Period":
        """The period of the same length that ends where this one starts."""
        length = self.end - self.start
        return replace(self, start=self.start - length, end=self.start, origin=self.origin - length)

    @property
    def starts(self) -> range:
        return range(self.origin, self.end, self.step)

    def bounds(self, bucket: int) -> tuple[int, int]:
        start = self.starts[bucket]
        return max(start, self.start), min(start + self.step, self.end)

    def bucket_of(self, moment: int) -> int:
        return (moment - self.origin) // self.step


def whole_minutes(times: range) -> tuple[int, int]:
    """The start of the first minute that they touch, and the end of the last."""
    return times.start // MINUTE * MINUTE, -(-times.stop // MINUTE) * MINUTE


@dataclass
class Cover:
    rollups: dict[int, list[range]] = field(default_factory=lambda: {seconds: [] for seconds in RESOLUTIONS})
    """For each resolution, the starts that are needed, in seconds."""
    remainders: list[range] = field(default_factory=list)
    """Parts of minutes, which only event rows can give."""


def cover(period: Period) -> Cover:
    found = Cover()
    for bucket in range(len(period.starts)):
        for seconds, start, end in _divided(*period.bounds(bucket), len(RESOLUTIONS) - 1):
            ranges = found.rollups[seconds] if seconds else found.remainders
            wanted = range(start // NANO, end // NANO, seconds) if seconds else range(start, end)
            if ranges and ranges[-1].stop == wanted.start:
                wanted = range(ranges.pop().start, wanted.stop, wanted.step)
            ranges.append(wanted)
    return found


def _divided(start: int, end: int, level: int) -> Iterator[tuple[int, int, int]]:
    if start >= end:
        return
    if level < 0:
        yield 0, start, end
        return
    size = RESOLUTIONS[level] * NANO
    first, last = -(-start // size) * size, end // size * size
    if first >= last:
        yield from _divided(start, end, level - 1)
        return
    yield from _divided(start, first, level - 1)
    yield RESOLUTIONS[level], first, last
    yield from _divided(last, end, level - 1)
