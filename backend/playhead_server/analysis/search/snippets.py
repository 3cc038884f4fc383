"""The text around a match, with every match in it marked."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from playhead_server.analysis.search.query import Clause
from playhead_server.analysis.search.words import is_unspaced, spelling

_BEFORE, _AFTER, _LONGEST_MATCH = 50, 110, 300
_LONGEST_CUT_WORD = 20
_CHUNK = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")
_SPACES = re.compile(r"\s+")

_Range = tuple[int, int]


class Part(NamedTuple):
    text: str
    is_match: bool


class Highlighter:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._patterns = {clause: _pattern(clause) for clause in clauses}

    def snippet(self, text: str, clause: Clause) -> tuple[list[Part], set[Clause]]:
        """Around the first match of `clause`. Also gives the clauses that it shows."""
        first, last = next(self._matches(text, clause, 0, len(text)), None) or _by_spelling(text, clause)
        last = min(last, first + _LONGEST_MATCH)
        start, end = _window(text, first, last)
        marks, shown = [(first, last)], {clause}
        for other in self._patterns:
            for mark in self._matches(text, other, start, end):
                marks.append(mark)
                shown.add(other)
        parts, done = [Part("…" if start else "", False)], start
        for mark_start, mark_end in sorted(marks):
            if mark_end > done:
                parts += Part(text[done:mark_start], False), Part(text[max(mark_start, done) : mark_end], True)
                done = mark_end
        parts.append(Part(text[done:end] + ("…" if end < len(text) else ""), False))
        return _tidied(parts), shown

    def _matches(self, text: str, clause: Clause, start: int, end: int) -> Iterator[_Range]:
        for match in self._patterns[clause].finditer(text, start, end):
            if not any(_is_within_a_word(text, edge) for edge in match.span()):
                yield match.span()


def _pattern(clause: Clause) -> re.Pattern[str]:
    first, *others = map(re.escape, clause.words)
    # An emoji is a word here, but not to a regular expression.
    return re.compile(first + "".join(rf"(?:(?!{word})[\W_])*+{word}" for word in others), re.IGNORECASE)


def _is_within_a_word(text: str, edge: int) -> bool:
    around = text[edge - 1 : edge + 1] if edge else ""
    return len(around) == 2 and around.isalnum() and not any(map(is_unspaced, around))


def _by_spelling(text: str, clause: Clause) -> _Range:
    """For a match that is written otherwise, such as Straße for STRASSE. It is marked in whole words."""
    chunks = list(_CHUNK.finditer(text))
    spelt = [b"".join(word + b" " for word in spelling(chunk[0]).split()) for chunk in chunks]
    at = (b" " + b"".join(spelt)).find(clause.needle)
    if at < 0:
        return 0, len(text)
    ends = list(accumulate(map(len, spelt)))
    first = at - (not clause.needle.startswith(b" "))
    last = first + len(clause.needle.strip()) - 1
    return chunks[bisect_right(ends, first)].start(), chunks[bisect_right(ends, last)].end()


def _window(text: str, first: int, last: int) -> _Range:
    start, end = max(first - _BEFORE, 0), min(last + _AFTER, len(text))
    if start and (space := text.find(" ", start, start + _LONGEST_CUT_WORD)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_CUT_WORD, end)) >= 0:
        end = space
    return start, end


def _tidied(parts: list[Part]) -> list[Part]:
    joined: list[Part] = []
    for text, is_match in (part for part in parts if part.text):
        earlier = joined.pop().text if joined and joined[-1].is_match == is_match else ""
        # JSON can hold half of a surrogate pair, which UTF-8 cannot.
        joined.append(Part(_SPACES.sub(" ", earlier + text).encode(errors="replace").decode(), is_match))
    return joined
