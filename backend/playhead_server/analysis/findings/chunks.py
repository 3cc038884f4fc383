"""What became of retrieved chunks: whether each reached a prompt, and whether two that did say nearly the same."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from playhead._render.labels import counted
from playhead_server.analysis.clues import Clue, document_clues
from playhead_server.analysis.findings.base import Finding, Seen
from playhead_server.analysis.matching import find_in_each
from playhead_server.analysis.skeletons import shingles, skeleton
from playhead_server.dialects.types import Kind

Use = Literal["whole", "cut", "unused", "unknown"]

# A chunk is looked for in this many model calls, in its own turn and the next.
MOST_CALLS = 1000
LEAST_OVERLAP = 0.6
_MOST_RECENT = 2000
_MOST_COMPARED = 60
_LEAST_SHINGLES = 30
_MOST_NAMED = 5
_SAMPLED = 40
_LEAST_TRACES = 0.3


@dataclass(eq=False)
class Chunk:
    clue: Clue
    rank: int
    turn: int
    calls_seen: int = 0
    may_have_been_missed: bool = False
    was_filtered_out: bool = False
    bytes_found: int = 0
    prompt_id: str | None = None

    @property
    def use(self) -> Use:
        if self.bytes_found and self.bytes_found == len(self.clue.skeleton):
            return "whole"
        if self.may_have_been_missed or not 0 < self.calls_seen < MOST_CALLS or not self.clue.skeleton:
            return "unknown"
        return "cut" if self.bytes_found else "unused"

    @property
    def is_awaited(self) -> bool:
        return self.bytes_found < len(self.clue.skeleton) and self.calls_seen < MOST_CALLS

    @property
    def name(self) -> str:
        return f"#{self.rank} ({self.clue.label[:80]})" if self.clue.label else f"#{self.rank}"

    @cached_property
    def shingles(self) -> set[bytes]:
        return shingles(self.clue.skeleton)


class ChunkUse:
    def __init__(self) -> None:
        self.retrievals: dict[str, list[Chunk]] = {}
        self._recent: list[Chunk] = []
        self._alike: list[Finding] = []
        self._skeletons: dict[str, bytes] = {}

    def see(self, step: Seen) -> None:
        if step.kind not in (Kind.QUERY_EXECUTE, Kind.LLM_CALL):
            return
        self._recent = [chunk for chunk in self._recent[-_MOST_RECENT:] if chunk.turn >= step.turn - 1]
        if step.kind == Kind.QUERY_EXECUTE:
            self._see_retrieval(step)
        elif awaited := [one for one in self._recent if one.is_awaited and one.clue.event_id not in step.within]:
            self._see_prompt(step, awaited)

    def _see_retrieval(self, step: Seen) -> None:
        clues = document_clues(step.id, step.content.documents)
        found = {clue.skeleton for clue in clues}
        previous = self.retrievals[self._recent[-1].clue.event_id] if self._recent else []
        if found and not any(one.calls_seen for one in previous) and found <= {one.clue.skeleton for one in previous}:
            # A reranker, or a wrapper of the same search. Its results are the ones that were meant for the prompt.
            for chunk in previous:
                chunk.was_filtered_out = True
        self.retrievals[step.id] = [Chunk(clue, rank, step.turn) for rank, clue in enumerate(clues, 1)]
        self._recent += self.retrievals[step.id]

    def _see_prompt(self, step: Seen, awaited: list[Chunk]) -> None:
        texts, known = [piece.text for message in step.prompt for piece in message], self._skeletons
        self._skeletons = {text: known[text] if text in known else skeleton(text) for text in texts}
        prompt = b"\0".join(map(self._skeletons.__getitem__, texts))
        # What the last prompt had has been searched already, unless a chunk is new.
        is_rerun = all(chunk.calls_seen for chunk in awaited)
        searched = b"\0".join(self._skeletons[text] for text in texts if text not in known) if is_rerun else prompt
        lengths, unclaimed = self._lengths(searched, awaited)
        arrived = []
        for chunk in awaited:
            chunk.calls_seen += 1
            length = lengths.get(chunk.clue.skeleton, 0)
            is_hidden = not (step.prompt and step.prompt_is_whole) or (not length and _has_traces(chunk, unclaimed))
            chunk.may_have_been_missed |= is_hidden
            if length > chunk.bytes_found:
                arrived += [chunk] if chunk.prompt_id is None and not chunk.was_filtered_out else []
                chunk.bytes_found, chunk.prompt_id = length, step.id
        if arrived:
            present = [one for one in self._recent if one.clue.skeleton in prompt and one not in arrived]
            earlier = [one for one in present if one.prompt_id and not one.was_filtered_out]
            self._alike += _near_duplicates(step.id, prompt, arrived[:_MOST_COMPARED], earlier[-_MOST_COMPARED:])

    def _lengths(self, prompt: bytes, awaited: list[Chunk]) -> tuple[dict[bytes, int], bytearray]:
        """How much of each skeleton the prompt has, and the prompt without those."""
        whole = {chunk.clue.skeleton: len(chunk.clue.skeleton) for chunk in awaited if chunk.clue.skeleton in prompt}
        parts: dict[bytes, int] = Counter()
        unclaimed = bytearray(prompt)
        if any(chunk.clue.skeleton not in whole for chunk in awaited):
            # With every recent chunk, so that text which belongs to one is not taken for the start of another.
            for match in find_in_each([prompt], [chunk.clue for chunk in self._recent])[0]:
                parts[match.clue.skeleton] += match.end - match.start
                unclaimed[match.start : match.end] = bytes(match.end - match.start)
        return dict(parts) | whole, unclaimed

    def findings(self) -> Iterator[Finding]:
        yield from self._alike
        for event_id, retrieved in self.retrievals.items():
            chunks = [chunk for chunk in retrieved if not chunk.was_filtered_out]
            if cut := [chunk for chunk in chunks if chunk.use == "cut"]:
                share = sum(one.bytes_found for one in cut) / sum(len(one.clue.skeleton) for one in cut)
                yield Finding(
                    "chunk_cut",
                    f"{counted(len(cut), 'retrieved chunk')} cut short",
                    f"Only about {min(share, 0.99):.0%} of {_names(cut)} reached the model.",
                    list(dict.fromkeys([event_id, *filter(None, (chunk.prompt_id for chunk in cut))])),
                )
            if unused := [chunk for chunk in chunks if chunk.use == "unused"]:
                yield Finding(
                    "chunk_unused",
                    f"{len(unused):,} of {counted(len(chunks), 'retrieved chunk')} never used",
                    f"No prompt that followed had the text of {_names(unused)}.",
                    [event_id],
                )


def _has_traces(chunk: Chunk, prompt: bytearray) -> bool:
    """Many short runs of it are there, as when its lines were numbered or its markup was stripped."""
    bones = chunk.clue.skeleton
    runs = [bones[at : at + 12] for at in range(0, len(bones) - 11, max(len(bones) // _SAMPLED, 3))]
    return bool(runs) and sum(run in prompt for run in runs) >= _LEAST_TRACES * len(runs)


def _near_duplicates(prompt_id: str, prompt: bytes, arrived: list[Chunk], earlier: list[Chunk]) -> Iterator[Finding]:
    pairs = [
        (overlap, one, other)
        for at, other in enumerate(arrived)
        for one in (*earlier, *arrived[:at])
        if (overlap := _overlap(one, other, prompt)) >= LEAST_OVERLAP
    ]
    if pairs:
        overlap, one, other = max(pairs, key=lambda pair: pair[0])
        more = f" {counted(len(pairs) - 1, 'more pair')} overlap too." if len(pairs) > 1 else ""
        remark = (
            f"The text of chunk {other.name} is in the prompt twice, and is paid for twice."
            if one.clue.skeleton == other.clue.skeleton
            else f"Chunks {one.name} and {other.name} share {overlap:.0%} of their text. "
            "Where they differ, the model has to guess which holds."
        )
        retrievals = [chunk.clue.event_id for _, *both in pairs for chunk in both]
        yield Finding(
            "near_duplicate_chunks",
            "Near-duplicate chunks in one prompt",
            remark + more,
            [*dict.fromkeys(retrievals), prompt_id],
        )


def _overlap(one: Chunk, other: Chunk, prompt: bytes) -> float:
    shorter, longer = sorted((one.clue.skeleton, other.clue.skeleton), key=len)
    # One copy in the prompt is no duplicate, however many results had it.
    if shorter in longer and prompt.count(shorter) < 2:
        return 0
    return len(one.shingles & other.shingles) / max(min(len(one.shingles), len(other.shingles)), _LEAST_SHINGLES)


def _names(chunks: Sequence[Chunk]) -> str:
    rest = f" and {len(chunks) - _MOST_NAMED:,} more" if len(chunks) > _MOST_NAMED else ""
    return ("chunk " if len(chunks) == 1 else "chunks ") + ", ".join(one.name for one in chunks[:_MOST_NAMED]) + rest
