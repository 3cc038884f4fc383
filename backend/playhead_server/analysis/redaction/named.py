"""Named attributes, and the values under such names in text that is not JSON."""

import fnmatch
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from playhead_server.analysis.redaction.rules import ATTRIBUTE, Hit

_KEY = re.compile(r"""(\\{0,7}["'])([^"'\\\n]{1,200}+)\1\s{0,20}:\s{0,20}|(?<![\w.])([\w.]{1,200}+)=(?=\\{0,7}["'])""")
_QUOTE = re.compile(r"""\\{0,7}["']""")
_QUOTE_OR_BRACKET = re.compile(r"""\\{0,7}["']|[][{}()]""")
_SLASHES_AND_QUOTE = re.compile(r"""(?<!\\)(\\*+)(["'])""")
_SCALAR = re.compile(r"[^\s,\]})\\]*")


def name_test(names: Sequence[str]) -> Callable[[str], bool]:
    if not names:
        return lambda _: False
    globs = (fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", name)) for name in names)
    expression = re.compile("|".join(globs), re.IGNORECASE)
    return lru_cache(maxsize=4096)(lambda key: expression.match(key) is not None)


def named_values(text: str, is_named: Callable[[str], bool]) -> Iterator[Hit]:
    position = 0
    while key := _KEY.search(text, position):
        start = position = key.end()
        if is_named(key[2] or key[3]) and (position := end_of_value(text, start)) > start:
            opening = _QUOTE.match(text, start)
            yield Hit(start, position, ATTRIBUTE, opening[0] if opening else key[1])


def end_of_value(text: str, start: int) -> int:
    """A value that was cut short runs to the end of the text."""
    if not _QUOTE_OR_BRACKET.match(text, start) or text[start] in ")]}":
        scalar = _SCALAR.match(text, start)
        return scalar.end() if scalar else start
    position, depth = start, 0
    while token := _QUOTE_OR_BRACKET.search(text, position):
        position = token.end()
        if token[0] in "[{(":
            depth += 1
        elif token[0] in "]})":
            depth -= 1
        else:
            position = _end_of_string(text, position, token[0])
        if depth == 0:
            return position
    return len(text)


def _end_of_string(text: str, position: int, opening: str) -> int:
    for found in _SLASHES_AND_QUOTE.finditer(text, position):
        # Each level of quoting doubles the backslashes that are part of the value.
        if found[2] == opening[-1] and len(found[1]) % (2 * len(opening)) == len(opening) - 1:
            return found.end()
    return len(text)
