"""Record how good an answer was, with only an ingest key."""

import math
from typing import SupportsFloat

from opentelemetry import context, trace

from playhead import _scope, _wire
from playhead._problems import never_raises, problems
from playhead._step_recording import StepRecording, anyone_listens
from playhead._values import to_text


@never_raises
def record_score(
    name: str, value: SupportsFloat | None = None, *, label: str | None = None, comment: str | None = None
) -> None:
    """Score the current step or, outside one, the current conversation, with a value, a label or a comment."""
    if not anyone_listens():
        return
    try:
        number = None if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if number is not None and not math.isfinite(number):
        problems.warn("Playhead dropped a score: its value is not a finite number. Give a word as label=.")
    elif name is None or not to_text(name).strip() or (number is None and not (label or comment)):
        problems.warn("Playhead dropped a score: it needs a name, and a value, a label or a comment.")
    else:
        texts = {_wire.SCORE_NAME: name, _wire.SCORE_LABEL: label, _wire.SCORE_COMMENT: comment}
        fields = {key: to_text(text) for key, text in texts.items() if text is not None}
        _send({**fields, **({} if number is None else {_wire.SCORE_VALUE: number})})


@never_raises
def record_feedback(good: bool, *, comment: str | None = None) -> None:
    """Record the end user's verdict on the current step or conversation: the score `feedback`, 1 or 0."""
    # Not by truth: "bad" and -1 are true.
    if good in (True, False):
        record_score("feedback", float(good), comment=comment)
    else:
        problems.warn("Playhead dropped feedback: it must be True or False.")


def _send(fields: dict[str, str | float]) -> None:
    if not (_scope.identity_in(context.get_current()) or trace.get_current_span().get_span_context().is_valid):
        problems.warn("Playhead recorded a score about nothing: give it inside a step or a `conversation` block.")
    # Not under the score's name, since the service stores the names of steps unencrypted.
    recording = StepRecording("score", "span")
    recording.score = fields
    recording.start(context.get_current())
    recording.finish(None)
