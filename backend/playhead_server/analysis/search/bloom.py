"""Bloom filters of terms under a keyed hash.

A term's ten bits lie in one block of 512, so that adding or testing it is a single operation on an integer. About one
filter in a thousand then passes a term that it does not hold.
"""

from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b

VERSION = 1
BLOCK_BYTES = 64
PASSES_EVERYTHING = b"\xff" * BLOCK_BYTES
_TERMS_A_BLOCK = BLOCK_BYTES * 8 // 16
_MOST_REMEMBERED = 50_000
_LONGEST_REMEMBERED = 80
_LOW = [1 << bit for bit in range(256)]
_HIGH = [1 << bit for bit in range(256, 512)]

Probe = tuple[int, int]
"""A number that picks the block, and the bits within it."""


class Hasher(dict[bytes, Probe]):
    """Gives each term's probe under one key, and remembers recent ones, since most words are common."""

    def __init__(self, key: bytes) -> None:
        self._keyed = blake2b(key=key, digest_size=13)

    def __missing__(self, term: bytes) -> Probe:
        state = self._keyed.copy()
        state.update(term)
        d, low, high = state.digest(), _LOW, _HIGH
        bits = low[d[0]] | low[d[1]] | low[d[2]] | low[d[3]] | low[d[4]]
        bits |= high[d[5]] | high[d[6]] | high[d[7]] | high[d[8]] | high[d[9]]
        probe = int.from_bytes(d[10:]), bits
        if len(term) <= _LONGEST_REMEMBERED:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[term] = probe
        return probe


def build(terms: Collection[bytes], hasher: Hasher) -> bytes:
    count = len(terms) // _TERMS_A_BLOCK + 1
    blocks = [0] * count
    for place, bits in map(hasher.__getitem__, terms):
        blocks[place % count] |= bits
    return b"".join([block.to_bytes(BLOCK_BYTES) for block in blocks])


def may_hold(bloom: bytes, probes: Iterable[Probe]) -> bool:
    count = len(bloom) // BLOCK_BYTES
    for place, bits in probes:
        start = place % count * BLOCK_BYTES
        if int.from_bytes(bloom[start : start + BLOCK_BYTES]) & bits != bits:
            return False
    return True


def single_bits(probe: Probe) -> Iterator[tuple[int, int]]:
    """Each as the offset of a byte within the block, and a mask."""
    for offset, byte in enumerate(probe[1].to_bytes(BLOCK_BYTES)):
        yield from ((offset, 1 << bit) for bit in range(8) if byte >> bit & 1)
