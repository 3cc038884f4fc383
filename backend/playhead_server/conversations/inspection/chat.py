"""Each turn as the end user saw it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from playhead_server.analysis.chat import answer_in, as_it_is, is_a_cut_repr, question_in
from playhead_server.analysis.interrupts import RAISED, asked_in_exception, asked_in_output
from playhead_server.analysis.skeletons import skeleton
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.conversations.losses import describe_loss
from playhead_server.conversations.timeline import Step
from playhead_server.dialects.types import Content, Kind, Part

_STEPS_TRIED = 5


def chat_of(replay: Replay) -> Iterator[dict[str, Any]]:
    for _, turn in groupby(replay.steps, key=lambda step: step.trace.id):
        steps = list(turn)
        roots = [step for step in steps if step.event.parent_span_id is None]
        pause = _pause(replay, steps)
        yield {
            "trace_id": steps[0].trace.otlp_id.hex(),
            "question": _question(replay, [*_openers(steps)[:_STEPS_TRIED], *_calls(steps)[:1]]),
            "answer": _words(*pause) if pause else answer_of(replay, steps),
            "paused": pause is not None,
            "failed": any(step.event.failed for step in roots),
            "payload_loss": describe_loss(steps[0].trace.payload_loss),
        }


def _openers(turn: Sequence[Step]) -> list[Step]:
    return [step for step in turn if step.may_open_a_turn and step.event.has_content]


def _calls(turn: Sequence[Step]) -> list[Step]:
    return [step for step in turn if step.event.kind == Kind.LLM_CALL and step.event.has_content]


def _question(replay: Replay, candidates: Sequence[Step]) -> dict[str, Any] | None:
    said = (_words(question_in(replay.content(step)), step) for step in candidates)
    return next(filter(None, said), None)


def outermost_of(replay: Replay, turn: Sequence[Step]) -> Step | None:
    openers = _openers(turn)
    enclosing = {step.id for step in openers}
    return next(
        (step for step in reversed(openers) if not any(one.id in enclosing for one in replay.ancestors(step))), None
    )


def answer_of(replay: Replay, turn: Sequence[Step]) -> dict[str, Any] | None:
    """What the outermost agent returned, else what the model said last."""
    outermost, calls = outermost_of(replay, turn), _calls(turn)
    returned = replay.content(outermost) if outermost else Content()
    if is_a_cut_repr(returned.output):
        returned = Content()
    latest = [(_said_by(replay, step), step) for step in calls[: -_STEPS_TRIED - 1 : -1]]
    if outermost and (parts := answer_in(returned)):
        # It leads to the model call that wrote it, since that is where to ask why.
        own = _skeleton(parts)
        writers = (step for said, step in latest if (bones := _skeleton(said)) and (bones in own or own in bones))
        return _words(parts, next(writers, outermost) if own else outermost)
    if outermost and outermost.event.failed:
        return None
    if outermost and (whole := as_it_is(returned)):
        # Of an unknown shape. A model's answer that is somewhere in it reads better than all of it.
        held = (_words(said, step) for said, step in latest if (bones := _skeleton(said)) and bones in _skeleton(whole))
        return next(held, None) or _words(whole, outermost)
    return _words(*latest[0]) if latest else None


def _pause(replay: Replay, turn: Sequence[Step]) -> tuple[list[Part], Step] | None:
    """What a graph that stopped at an interrupt asked, else what its model said last. It returns only its state."""
    outermost = outermost_of(replay, turn)
    returned = replay.content(outermost).output if outermost else None
    if outermost is None or outermost.event.failed or isinstance(returned, str):
        return None
    asked, asker = asked_in_output(returned), outermost
    for step in (turn[-1], *replay.ancestors(turn[-1])):
        # Asked of the bytes, so that other turns are not parsed.
        if asked is None and RAISED.encode() in replay.originals.raw(step)[0].body:
            asked, asker = asked_in_exception(replay.originals.view(step)), step
    if asked == [] and (calls := _calls(turn)):
        return _said_by(replay, calls[-1]), calls[-1]
    return None if asked is None else (asked, asker)


def _said_by(replay: Replay, call: Step) -> list[Part]:
    return answer_in(Content(output_messages=replay.originals.answer(call)))


def _words(parts: list[Part], step: Step) -> dict[str, Any] | None:
    return {"parts": parts, "event_id": step.id} if parts else None


def _skeleton(parts: list[Part]) -> bytes:
    return b"".join(skeleton(part["content"]) for part in parts if part["type"] == "text")
