"""A project's own patterns, on RE2."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

MAX_PROGRAM_SIZE = 5000
_PROBES = (b"", b"a", b" ", b"a 1.\n")
_WHOLE_SEARCHES = 100
_WINDOW = 4096


class BadPattern(ValueError):
    pass


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> Any:
    import re2  # few projects need it

    options = re2.Options()
    options.log_errors = False  # a pattern may name a person
    options.never_capture = True
    options.max_mem = 2 * 1024 * 1024
    try:
        compiled = re2.compile(pattern.encode(), options)  # type: ignore[no-untyped-call]
    except re2.error as error:
        if any(opening in pattern for opening in ("(?=", "(?!", "(?<=", "(?<!")):
            raise BadPattern("RE2 has no look-ahead or look-behind. Try \\b, or match the context too.") from None
        cause = error.args[0]
        raise BadPattern(
            f"This is not RE2 syntax: {cause.decode(errors='replace') if isinstance(cause, bytes) else cause}."
        ) from None
    if compiled.programsize > MAX_PROGRAM_SIZE:
        raise BadPattern("This pattern is too complex. Use smaller repeat counts, or split it up.")
    if "\\C" in pattern.replace("\\\\", ""):
        raise BadPattern("\\C can match half a character. Use a dot.")
    if any(found.start() == found.end() for probe in _PROBES for found in compiled.finditer(probe)):
        raise BadPattern("This pattern matches the empty string. Use + where you have * or ?.")
    return compiled


def find_pattern(compiled: Any, text: str) -> Iterator[tuple[int, int]]:
    data = text.encode(errors="replace")
    passed = characters = 0
    for start, end in _matches(compiled, data):
        first = characters + len(data[passed:start].decode(errors="ignore"))
        passed, characters = end, first + len(data[start:end].decode(errors="ignore"))
        yield first, characters


def _matches(compiled: Any, data: bytes) -> Iterator[tuple[int, int]]:
    position = searches = 0
    while position < len(data):
        # One search is linear, but each may read to the end, as for `a*b|a`. So many matches are sought nearby first.
        found = compiled.search(data, position, position + _WINDOW) if searches > _WHOLE_SEARCHES else None
        if found is None or found.end() > position + _WINDOW // 2:
            found = compiled.search(data, position)
        if found is None:
            return
        if found.end() > found.start():
            yield found.span()
        position, searches = max(found.end(), position + 1), searches + 1
