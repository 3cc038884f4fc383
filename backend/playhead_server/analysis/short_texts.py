"""Find values too short for a skeleton to be evidence, such as "Berlin" or "18C", where they stand as a value."""

import re
from collections.abc import Iterator, Sequence

from playhead_server.analysis.clues import Clue, Source
from playhead_server.analysis.matching import LEAST_WHOLE

_MOST_CLUES = 50
_OPENS_A_VALUE = r"""(?:^|[:=>\[(\]•*-]|\d[.)])[ \t]*\\*["']?"""
_CLOSES_IT = r"""(?=[ \t]*(?:$|[;|<)\]}"'\\]|[.,](?!\d)))"""


def short_clues(clues: Sequence[Clue]) -> list[Clue]:
    sources = (Source.TOOL, Source.RETRIEVAL, Source.MEMORY)
    short = [one for one in clues if one.source in sources and 2 <= len(one.skeleton) < LEAST_WHOLE]
    return [one for one in short if not (one.is_stand_in or one.is_placed) and len(one.text) < 50][-_MOST_CLUES:]


def find_short(text: str, role: str, clues: Sequence[Clue]) -> Iterator[tuple[int, int, Clue]]:
    """The last place of each. Instructions are full of short words, so a tool's result is not looked for there."""
    for clue in clues:
        if clue.text in text and not (role == "system" and clue.source == Source.TOOL):
            places = re.finditer(f"{_OPENS_A_VALUE}({re.escape(clue.text)}){_CLOSES_IT}", text, re.MULTILINE)
            yield from ((*found.span(1), clue) for found in list(places)[-1:])
