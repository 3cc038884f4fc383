"""Text as words: case-folded, normalised UTF-8, with everything between them turned into spaces."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse, pairwise

_SYMBOLS = "\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
# Where spaces do not end words: Thai, Lao, Tibetan, Burmese, Khmer, Korean, Japanese and Chinese, and emoji.
_UNSPACED = (
    "\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u3007\u3040-\u30fa\u30fc-\u31ff\u3400-\u9fff\uac00-\ud7ff"
    f"\uf900-\ufaff\U00020000-\U0003ffff{_SYMBOLS}"
)
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_is_symbol = re.compile(f"[{_SYMBOLS}]").match
# Soft hyphens, joiners, marks of direction, variation selectors, and the optional vowels of Hebrew and Arabic.
_INVISIBLE = re.compile(
    "[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670]"
)
_MAYBE_BETWEEN_WORDS = re.compile(r"[^\w ]|_")
_SLICE_BYTES = 64 * 1024
_ASCII = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    caseless = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    # A Turkish İ leaves its dot behind.
    return unicodedata.normalize("NFKC", caseless.replace("i\u0307", "i"))


def spelling(text: str) -> bytes:
    """Split it to get the words. A run of an unspaced script is one word."""
    rough = _rough_spelling(text)
    return rough if rough.isascii() else _fine_spelling(rough).encode()


def is_unspaced(word: str) -> bool:
    return _UNSPACED_RUN.match(word) is not None


def terms_in(texts: Iterable[str]) -> set[bytes]:
    """Words, and the characters and pairs of characters of unspaced ones. Each distinct word is looked at once."""
    rough = _rough_spelling(" ".join(texts))
    terms = _distinct_words(rough)
    if rough.isascii():
        return terms
    unfinished = list(filterfalse(bytes.isascii, terms))
    terms.difference_update(unfinished)
    pieces = _UNSPACED_RUN.split(_fine_spelling(b" ".join(unfinished)))
    terms.update(" ".join(pieces[::2]).encode().split())
    runs = " ".join(pieces[1::2])
    terms.update(gram.encode() for gram in {*runs, *map(str.__add__, runs, runs[1:])} if " " not in gram)
    return terms


def terms_needed_for(word: str) -> list[bytes]:
    """Of those that `terms_in` gives for any text with this word."""
    if len(word) > 1 and is_unspaced(word):
        return [(first + second).encode() for first, second in pairwise(word)]
    return [word.encode()]


def _distinct_words(spelt: bytes) -> set[bytes]:
    """A slice at a time, since a list of words takes ten times the memory of its text."""
    words: set[bytes] = set()
    start = 0
    while (end := spelt.find(b" ", start + _SLICE_BYTES)) >= 0:
        words.update(spelt[start:end].split())
        start = end
    words.update(spelt[start:].split())
    return words


def _rough_spelling(text: str) -> bytes:
    return text.encode(errors="replace").translate(_ASCII)


def _fine_spelling(rough: bytes) -> str:
    # Before normalising too, which would join ™ to its word as letters.
    text = _spaced(folded(_spaced(_INVISIBLE.sub("", rough.decode()))))
    return " ".join(_UNSPACED_RUN.split(text))


def _spaced(text: str) -> str:
    return _MAYBE_BETWEEN_WORDS.sub(lambda found: _kept_or_space(found[0]), text)


@lru_cache(4096)
def _kept_or_space(character: str) -> str:
    return character if unicodedata.category(character)[0] == "M" or _is_symbol(character) else " "
