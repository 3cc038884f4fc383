"""A query is words, "phrases" and key=value, all of which must occur."""

import re
from dataclasses import dataclass
from functools import cached_property

from playhead_server.analysis.search.fields import pair_term
from playhead_server.analysis.search.words import folded, is_unspaced, spelling, terms_needed_for

MAX_QUERY_LENGTH = 1000
MAX_CLAUSES = 32
_QUOTES = str.maketrans("“”„", '"""')
_CLAUSE = re.compile(r'(?P<key>[^\s"=]+=)?(?:"(?P<quoted>[^"]*)"?|(?P<bare>[^\s"]+))')
_AROUND_EQUALS = re.compile(r"""["']?\s?=\s?["']?""")


class BadQuery(ValueError):
    pass


@dataclass(frozen=True)
class Clause:
    """Words that follow each other in one text. With a `pair`, an attribute too, and a text only if it has the `=`."""

    words: tuple[str, ...]
    pair: bytes | None = None

    @cached_property
    def needle(self) -> bytes:
        """Within words joined by single spaces. An unspaced word at either end may be part of a longer run."""
        before, after = ("" if is_unspaced(word) else " " for word in (self.words[0], self.words[-1]))
        return (before + " ".join(self.words) + after).encode()

    @cached_property
    def _longest_word(self) -> bytes:
        return max(self.words, key=len).encode()

    def ways(self) -> list[list[bytes]]:
        """Wherever it occurs, all the terms of one of these lists do."""
        terms = list(dict.fromkeys(term for word in self.words for term in terms_needed_for(word)))
        return [terms] if self.pair is None else [[self.pair], terms]

    def occurs_in(self, text: str, spelt: bytes) -> bool:
        """`spelt` is the text's `spelling`."""
        if self._longest_word not in spelt or self.needle not in b" %b " % b" ".join(spelt.split()):
            return False
        return self.pair is None or self.pair in _AROUND_EQUALS.sub("=", folded(text)).encode(errors="replace")


def parse_query(text: str) -> list[Clause]:
    if len(text) > MAX_QUERY_LENGTH:
        raise BadQuery(f"A search can have up to {MAX_QUERY_LENGTH:,} characters. Use a part of the text.")
    clauses = []
    for found in _CLAUSE.finditer(text.translate(_QUOTES)):
        key, value = found["key"], found["quoted"] or found["bare"] or ""
        if words := tuple(word.decode() for word in spelling((key or "") + value).split()):
            clauses.append(Clause(words, pair_term(key[:-1], value) if key else None))
    if not clauses:
        raise BadQuery("There is nothing to search for. Give a word, a number, an emoji or key=value.")
    if len(set(clauses)) > MAX_CLAUSES:
        raise BadQuery(f"A search can have up to {MAX_CLAUSES} words. Put a longer passage in quotes.")
    return list(dict.fromkeys(clauses))
