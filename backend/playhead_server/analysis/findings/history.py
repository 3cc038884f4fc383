"""Messages that one model call was sent and the next was not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playhead._render.labels import counted
from playhead_server.analysis.findings.base import Finding, Seen, quoted
from playhead_server.analysis.matching import LEAST_WHOLE
from playhead_server.analysis.pieces import Piece, pieces_of
from playhead_server.analysis.skeletons import skeleton

_THREADS_IN_A_LANE = 4
_INSTRUCTIONS_COMPARED = 60
_MOST_COMPARED = 50


class _Call(NamedTuple):
    id: str
    turn: int
    instructions: str
    history: Sequence[Piece]
    answer: Sequence[Piece]
    pasted_answers: Sequence[tuple[str, bytes]] = ()


class _Drop(NamedTuple):
    before_id: str
    after_id: str
    messages: int
    first: str


class DroppedHistory:
    def __init__(self) -> None:
        # An agent may interleave calls for several purposes, such as routing and answering.
        self._threads: dict[str, list[_Call]] = defaultdict(list)
        self._drops: list[_Drop] = []
        self._last: _Call | None = None
        self._closing: _Call | None = None
        self._remembers = False

    def see(self, step: Seen) -> None:
        if not step.prompt:
            return
        if not step.prompt_is_whole:
            self._threads.pop(step.lane, None)
            self._last = self._closing = None
            return
        pieces = [piece for message in step.prompt for piece in message]
        instructions = next((_opening(piece.text) for piece in pieces if piece.role == "system"), "")
        answer = [piece for message in pieces_of(step.content.output_messages) for piece in message]
        call = _Call(step.id, step.turn, instructions, _dialogue(pieces), _dialogue(answer))
        if self._last and self._last.turn != call.turn:
            self._end_turn()
        self._last = call
        # A turn that is given anything of the turn before has not forgotten it altogether.
        if self._closing and not self._remembers:
            earlier = [*self._closing.history, *self._closing.answer]
            self._remembers = len(_missing(earlier, pieces)) < len(earlier)
        self._follow(self._threads[step.lane], call, pieces)

    def _follow(self, threads: list[_Call], call: _Call, pieces: Sequence[Piece]) -> None:
        before = next((one for one in reversed(threads) if _continues(call, one)), None)
        if before is not None:
            threads.remove(before)
            # Between turns, many agents keep only what was said.
            expected = [one for one in before.history if before.turn == call.turn or one.type == "text"]
            if lost := _missing(expected, pieces):
                self._drops.append(_Drop(before.id, call.id, len(lost), lost[0].text[:400]))
        elif before := next((one for one in reversed(threads) if one.instructions == call.instructions), None):
            call = self._follow_transcript(before, call, pieces)
        threads[:] = [*threads, call][-_THREADS_IN_A_LANE:]

    def _follow_transcript(self, before: _Call, call: _Call, pieces: Sequence[Piece]) -> _Call:
        """Where the history is pasted into one message, the model's own answers show how much of it is there."""
        prompt = b"\0".join(skeleton(piece.text) for piece in pieces[:_MOST_COMPARED])
        answers = [(text, bones) for _, _, text, _ in before.answer if len(bones := skeleton(text)) >= LEAST_WHOLE]
        if not (kept := [answer for answer in answers if answer[1] in prompt]):
            return call
        if lost := [text for text, bones in before.pasted_answers if bones not in prompt]:
            self._drops.append(_Drop(before.id, call.id, len(lost), lost[0][:400]))
        still = [answer for answer in before.pasted_answers if answer[1] in prompt]
        return call._replace(pasted_answers=[*still, *kept][:_MOST_COMPARED])

    def _end_turn(self) -> None:
        before, after = self._closing, self._last
        if before and after and before.history and not self._remembers and before.instructions == after.instructions:
            self._drops.append(_Drop(before.id, after.id, len(before.history), before.history[0].text[:400]))
        self._closing, self._remembers = after, False

    def findings(self) -> Iterator[Finding]:
        self._end_turn()
        if self._drops:
            first, others = self._drops[0], len(self._drops) - 1
            again = f" It happened {counted(others, 'more time')}." if others else ""
            yield Finding(
                "history_dropped",
                "History dropped",
                f"A model call went without {counted(first.messages, 'message')} that an earlier call was sent, "
                f"starting with {quoted(first.first)}.{again}",
                list(dict.fromkeys([*(drop.after_id for drop in self._drops), first.before_id])),
            )


def _opening(instructions: str) -> str:
    """Without digits, since many begin with the time."""
    return re.sub(r"\d", "", instructions[: 4 * _INSTRUCTIONS_COMPARED])[:_INSTRUCTIONS_COMPARED]


def _dialogue(pieces: Sequence[Piece]) -> list[Piece]:
    # Providers drop earlier reasoning by design.
    return [piece for piece in pieces if piece.role != "system" and piece.type != "reasoning" and piece.text]


def _continues(call: _Call, before: _Call) -> bool:
    """It has the earlier call's answer, or a later message of its history. Calls that fan out share only a start."""
    texts = {piece.text for piece in call.history}
    has_answer = any(piece in call.history for piece in before.answer)
    if call.instructions != before.instructions:
        return has_answer and call.turn != before.turn
    is_long = call.turn == before.turn and any(piece.role == "tool" for piece in before.history)
    return any(piece.text in texts for piece in before.answer) or (is_long and before.history[-1].text in texts)


def _missing(expected: Sequence[Piece], prompt: Sequence[Piece]) -> list[Piece]:
    """A message is still there if it was pasted into another, or lost only the documents pasted into it."""
    texts = {piece.text for piece in prompt}
    absent = [piece for piece in expected if piece.text not in texts]
    if not absent:
        return []
    known = {piece.text for piece in expected}
    new = [(piece.role, skeleton(piece.text)) for piece in prompt if piece.text not in known][:_MOST_COMPARED]

    def is_reworded(piece: Piece) -> bool:
        bones = skeleton(piece.text)
        return any(
            (len(bones) >= LEAST_WHOLE and bones in other)
            or (role == piece.role and len(other) >= LEAST_WHOLE and other in bones)
            for role, other in new
        )

    return [piece for piece in absent if not is_reworded(piece)]
