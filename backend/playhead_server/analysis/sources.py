"""Divide a prompt into sections by where its text came from, going only by the text of earlier events."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from playhead_server.analysis.clues import Clue, Source
from playhead_server.analysis.matching import Match, find_in_each
from playhead_server.analysis.pieces import Piece, Pieces
from playhead_server.analysis.short_texts import find_short, short_clues
from playhead_server.analysis.skeletons import Positions, skeleton, widened

_OPEN = ("system", "user")
_FETCHED = (Source.RETRIEVAL, Source.MEMORY)
# What may be pasted into a message of each role. A tool's result that echoes the question is still the tool's.
_PASTED = {
    "system": (Source.USER, Source.ASSISTANT, Source.TOOL),
    "user": (Source.USER, Source.ASSISTANT, Source.TOOL),
    "assistant": (Source.ASSISTANT, Source.TOOL),
    "tool": (Source.TOOL,),
}
# Shorter than this, a match must stand apart from the words around it, and cannot overrule the user's own.
_SHORT = 32


class Section(NamedTuple):
    message: int
    part: int
    role: str
    type: str
    source: Source
    text: str
    event_id: str | None
    label: str | None


class _Stretch(NamedTuple):
    start: int
    end: int
    clue: Clue | None


def sections_of(prompt: Sequence[Pieces], clues: Sequence[Clue]) -> list[Section]:
    """`clues` are given oldest first. Joined, the sections of a part are its text."""
    places = [(message, part) for message, pieces in enumerate(prompt) for part in range(len(pieces))]
    pieces = [piece for message in prompt for piece in message]
    skeletons = [skeleton(piece.text) for piece in pieces]
    owners = _owners(pieces, skeletons, clues)
    placed = set(owners)
    clues = [clue._replace(is_placed=True) if clue in placed else clue for clue in clues]
    pasted = _pasted(pieces, skeletons, owners, clues)
    # A model that quotes a document is still speaking for itself.
    is_quoting = [piece.role == "assistant" and owner is not None for piece, owner in zip(pieces, owners, strict=True)]
    searched = [b"" if skip else bones for skip, bones in zip(is_quoting, skeletons, strict=True)]
    fetched = find_in_each(searched, [clue for clue in clues if clue.source in _FETCHED])
    painter, sections = _Painter(clues), []
    for place, piece, owner, base, over in zip(places, pieces, owners, pasted, fetched, strict=True):
        for start, end, clue in painter.stretches(piece, owner, base, over):
            source, event_id, label = (clue.source, clue.event_id, clue.label) if clue else (piece.role, None, None)
            text = piece.text[start:end]
            sections.append(Section(*place, piece.role, piece.type, Source(source), text, event_id, label))
    return sections


def _owners(pieces: Sequence[Piece], skeletons: Sequence[bytes], clues: Sequence[Clue]) -> list[Clue | None]:
    """For each piece, the event that produced all of it, in the role that it has here."""

    def keys(role: str, call_id: str | None, text: str, bones: bytes) -> list[Hashable]:
        words = bones or text
        return (
            [(role, call_id, words), (role, call_id, None), (role, None, words)] if call_id else [(role, None, words)]
        )

    producers: dict[Hashable, list[Clue]] = defaultdict(list)
    for clue in clues:
        if not clue.is_stand_in:
            for key in keys(clue.source, clue.call_id, clue.text, clue.skeleton):
                producers[key].append(clue)
    owners: list[Clue | None] = []
    # From the end, so that ten equal results lead to ten calls even if the oldest have been dropped.
    for piece, bones in zip(reversed(pieces), reversed(skeletons), strict=True):
        known = (producers[key] for key in keys(piece.role, piece.call_id, piece.text, bones) if key in producers)
        found = next(known, None) if piece.text or piece.call_id else None
        owners.append(None if found is None else found.pop() if len(found) > 1 else found[0])
    return owners[::-1]


def _pasted(
    pieces: Sequence[Piece], skeletons: Sequence[bytes], owners: Sequence[Clue | None], clues: Sequence[Clue]
) -> list[list[Match]]:
    found: list[list[Match]] = [[] for _ in pieces]
    for role, sources in _PASTED.items():
        wanted = [at for at, piece in enumerate(pieces) if piece.role == role and owners[at] is None]
        if wanted:
            fitting = [clue for clue in clues if clue.source in sources]
            for at, matches in zip(wanted, find_in_each([skeletons[at] for at in wanted], fitting), strict=True):
                found[at] = matches
    return found


class _Painter:
    def __init__(self, clues: Sequence[Clue]) -> None:
        self._ages = {clue.event_id: age for age, clue in enumerate(clues)}
        self._question = next((clue for clue in reversed(clues) if clue.source == Source.USER), None)
        self._short = short_clues(clues)

    def stretches(self, piece: Piece, owner: Clue | None, pasted: list[Match], fetched: list[Match]) -> list[_Stretch]:
        text, positions = piece.text, Positions(piece.text)
        if piece.role == "tool" and owner is None and pasted:
            # A result in a wrapper of the framework's.
            owner = max(pasted, key=lambda match: match.end - match.start).clue
            pasted = pasted if len(pasted) > 1 else []
        stretches = [_Stretch(0, len(text), owner)]
        # First, so that any longer match covers them.
        for found in find_short(text, piece.role, self._short) if owner is None and piece.role in _OPEN else ():
            stretches = _painted(stretches, _Stretch(*found))
        for match in (*pasted, *fetched):
            start, end = positions.start(match.start), positions.end(match.end)
            is_short = match.end - match.start < _SHORT
            is_stray = match.clue.source == Source.USER and piece.role != "user"
            if is_short and (is_stray or _is_within_a_word(text, start, end)):
                continue
            top = _Stretch(
                *(widened(text, start, end, match.clue.text) if match.is_whole else (start, end)), match.clue
            )
            if piece.role != "user" or not self._is_the_users(top, stretches, owner, is_short=is_short):
                stretches = _painted(stretches, top)
        return _without_blanks(text, stretches)

    def _is_the_users(self, top: _Stretch, stretches: list[_Stretch], owner: Clue | None, *, is_short: bool) -> bool:
        """A memory of what the user said does not make their own message, or their question, the memory's."""
        return top.clue is not None and any(
            under.clue is not None
            and under.clue in (owner, self._question)
            and under.start <= top.start
            and top.end <= under.end
            and (is_short or self._ages[under.clue.event_id] < self._ages[top.clue.event_id])
            for under in stretches
        )


def _is_within_a_word(text: str, start: int, end: int) -> bool:
    # A letter after a backslash is an escaped line break.
    before = "" if text[max(start - 2, 0) : start].startswith("\\") else text[max(start - 1, 0) : start]
    return any(neighbour.isascii() and neighbour.isalnum() for neighbour in (before, text[end : end + 1]))


def _painted(stretches: list[_Stretch], top: _Stretch) -> list[_Stretch]:
    before = [one._replace(end=min(one.end, top.start)) for one in stretches if one.start < top.start]
    after = [one._replace(start=max(one.start, top.end)) for one in stretches if one.end > top.end]
    return [*before, top, *after] if top.end > top.start else stretches


def _without_blanks(text: str, stretches: list[_Stretch]) -> list[_Stretch]:
    """The space between two pasted texts goes with the first."""
    kept: list[_Stretch] = []
    for stretch in stretches:
        if kept and not text[stretch.start : stretch.end].strip():
            kept[-1] = kept[-1]._replace(end=stretch.end)
        elif kept and not text[kept[-1].start : kept[-1].end].strip():
            kept[-1] = stretch._replace(start=kept[-1].start)
        else:
            kept.append(stretch)
    return kept
