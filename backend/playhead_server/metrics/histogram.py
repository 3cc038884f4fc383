"""Pure: counts of durations in logarithmic bins with a fixed base, which can be added and subtracted.

The counts are the 32-bit digits of one integer, so adding two histograms is a single addition.
"""

import math
import struct
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

# A bin is 1.09% wide, so its middle is within 0.55% of all that it holds.
BINS_A_DOUBLING = 64
_BITS = 32
_FIRST = struct.Struct("<H")


def bin_of(nanoseconds: float) -> int:
    return int(math.log2(nanoseconds) * BINS_A_DOUBLING) + 1 if nanoseconds >= 1 else 0


def lower_ms(number: float) -> float:
    """The shortest duration in a bin."""
    return float(2 ** ((number - 1) / BINS_A_DOUBLING)) / 10**6 if number >= 1 else 0


class Histogram(NamedTuple):
    first: int = 0
    """The bin that the lowest digit counts."""
    digits: int = 0

    @classmethod
    def of(cls, durations_ns: Iterable[int]) -> "Histogram":
        if not (counts := Counter(map(bin_of, durations_ns))):
            return EMPTY
        first = min(counts)
        return cls(first, sum([count << _BITS * (number - first) for number, count in counts.items()]))

    def plus(self, other: "Histogram") -> "Histogram":
        if not (self.digits and other.digits):
            return self if self.digits else other
        low, high = (self, other) if self.first <= other.first else (other, self)
        return Histogram(low.first, low.digits + (high.digits << _BITS * (high.first - low.first)))

    def negated(self) -> "Histogram":
        """Only for adding to a histogram that holds these durations."""
        return Histogram(self.first, -self.digits)

    def pack(self) -> bytes:
        if not self.digits:
            return b""
        # With zlib's usual tables, clearing them takes far longer than compressing these few bytes.
        packer = zlib.compressobj(1, wbits=10, memLevel=4)
        return _FIRST.pack(self.first) + packer.compress(self._bytes()) + packer.flush()

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "Histogram":
        if not packed:
            return EMPTY
        return cls(_FIRST.unpack_from(packed)[0], int.from_bytes(zlib.decompress(packed[_FIRST.size :]), "little"))

    def cumulative(self) -> "Cumulative":
        raw = self._bytes()
        return Cumulative(self.first, list(accumulate(struct.unpack(f"<{len(raw) // 4}I", raw))))

    def _bytes(self) -> bytes:
        return self.digits.to_bytes(-(-self.digits.bit_length() // _BITS) * 4, "little")


EMPTY = Histogram()


class Cumulative(NamedTuple):
    first: int
    totals: Sequence[int]

    @property
    def size(self) -> int:
        return self.totals[-1] if self.totals else 0

    def below(self, number: int) -> int:
        """How many lie in the bins before this one."""
        return self.totals[min(number - self.first, len(self.totals)) - 1] if self.totals and number > self.first else 0

    def quantile_bin(self, share: float) -> int:
        """By nearest rank."""
        return self.first + bisect_left(self.totals, max(math.ceil(self.size * share - 1e-9), 1))

    def quantile_ms(self, share: float) -> float | None:
        return lower_ms(self.quantile_bin(share) + 0.5) if self.totals else None
