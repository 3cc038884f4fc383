"""Find clues inside skeletons: whole ones first, and then excerpts in what those leave."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from playhead_server.analysis.clues import Clue

# In bytes of skeleton. Anything shorter turns up by chance.
LEAST_WHOLE = 8
_LEAST_END = 32
_LEAST_EXCERPT = 72
_PROBE = 24
_MOST_PROBES = 16
_MOST_TRIES = 8
_MOST_EXCERPTS = 4
_MOST_COPIES = 1000
# About a second of searching. The oldest clues are the ones left out.
_MOST_BYTES_SEARCHED = 2 * 10**9
# No skeleton has this, so it parts them and blanks what has been claimed.
_BLANK = b"\0"
_USED = b"\1"


class Match(NamedTuple):
    start: int
    end: int
    clue: Clue
    is_whole: bool


class _Excerpt(NamedTuple):
    start: int
    offset: int
    """Where it starts in the needle."""
    length: int


def find_in_each(skeletons: Sequence[bytes], clues: Sequence[Clue]) -> list[list[Match]]:
    """For each skeleton, matches that do not overlap, in order. `clues` are given oldest first."""
    found: list[list[Match]] = [[] for _ in skeletons]
    index = base = 0
    for match in _find(_BLANK.join(skeletons), clues):
        while match.start > base + len(skeletons[index]):
            base, index = base + len(skeletons[index]) + len(_BLANK), index + 1
        found[index].append(match._replace(start=match.start - base, end=match.end - base))
    return found


def _find(haystack: bytes, clues: Sequence[Clue]) -> list[Match]:
    alike: dict[bytes, list[Clue]] = defaultdict(list)
    for clue in clues:
        if len(clue.skeleton) >= LEAST_WHOLE:
            alike[clue.skeleton].append(clue)
    affordable = _MOST_BYTES_SEARCHED // (len(haystack) + 1) + 1
    needles = list(alike)[-affordable:]
    free, matches, missing = bytearray(haystack), [], []

    def claim(start: int, end: int, clue: Clue) -> None:
        free[start:end] = _BLANK * (end - start)
        matches.append(Match(start, end, clue, end - start == len(clue.skeleton)))

    for needle in sorted(needles, key=len, reverse=True):
        candidates = [clue for clue in alike[needle] if not clue.is_stand_in] or alike[needle]
        starts = list(_occurrences(free, needle, _MOST_COPIES))
        # The last copy is the latest event's, the one before it the event's before, and so on.
        for back, start in enumerate(reversed(starts), 1):
            claim(start, start + len(needle), candidates[-min(back, len(candidates))])
        if not (starts or candidates[-1].is_stand_in or candidates[-1].is_placed):
            missing.append(candidates[-1])
    wholes = _BLANK.join({match.clue.skeleton for match in matches})
    excerpts = [
        (found.length, clue)
        for clue in missing[: affordable // _MOST_PROBES + 1]
        if (found := _excerpt(free, clue.skeleton, wholes))
    ]
    for _, clue in sorted(excerpts, key=itemgetter(0), reverse=True):
        # Again, since a longer excerpt may have taken its place. A text may also be cut in the middle.
        rest = bytearray(clue.skeleton)
        for _ in range(_MOST_EXCERPTS):
            if not (found := _excerpt(free, bytes(rest), wholes)):
                break
            claim(found.start, found.start + found.length, clue)
            rest[found.offset : found.offset + found.length] = _USED * found.length
    return sorted(matches, key=lambda match: match.start)


def _occurrences(haystack: bytearray, needle: bytes, most: int) -> Iterator[int]:
    start = 0
    for _ in range(most):
        if (start := haystack.find(needle, start)) < 0:
            return
        yield start
        start += len(needle)


def _excerpt(haystack: bytearray, needle: bytes, wholes: bytes) -> _Excerpt | None:
    """The longest stretch of the needle that a few probes can find, unless it is only a heading that others share."""
    best, last = None, len(needle) - _PROBE
    for offset in [*range(0, last, max(_PROBE * 2, len(needle) // _MOST_PROBES)), last] if last >= 0 else []:
        for at in _occurrences(haystack, needle[offset : offset + _PROBE], _MOST_TRIES):
            before = _shared(bytes(haystack[max(at - offset, 0) : at])[::-1], needle[:offset][::-1])
            after = _shared(bytes(haystack[at : at + len(needle) - offset]), needle[offset:])
            least = _LEAST_END if before == offset or offset + after == len(needle) else _LEAST_EXCERPT
            is_longer = before + after >= max(least, best.length + 1 if best else 0)
            if is_longer and needle[offset - before : offset + after] not in wholes:
                best = _Excerpt(at - before, offset - before, before + after)
    return best


def _shared(one: bytes, other: bytes) -> int:
    """The length of their common start."""
    length = min(len(one), len(other))
    differences = int.from_bytes(one[:length]) ^ int.from_bytes(other[:length])
    return length - (differences.bit_length() + 7) // 8
