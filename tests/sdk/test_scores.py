import re

import pytest
from opentelemetry.sdk.trace import SpanLimits, TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF

import playhead


def scores_in(receiver):
    found = [span.events["gen_ai.evaluation.result"] for span in receiver.spans if span.name == "score"]
    return [{key.removeprefix("gen_ai.evaluation."): value for key, value in score.items()} for score in found]


def test_a_score_is_below_its_step_and_feedback_in_its_conversation(sent):
    with playhead.conversation("ticket-81"):
        with playhead.trace_span("answer"):
            playhead.record_score("groundedness", 0, label="weak", comment="No source.")
        playhead.record_feedback(True)

    score, answer, feedback = (receiver := sent()).spans
    assert scores_in(receiver) == [
        {"name": "groundedness", "score.value": 0, "score.label": "weak", "explanation": "No source."},
        {"name": "feedback", "score.value": 1},
    ]
    assert (score.parent_id, feedback.parent_id, feedback.conversation) == (answer.id, b"", "ticket-81")


def test_a_mask_sees_a_scores_words_and_leaves_it_a_score(configure, receiver):
    configure(mask=lambda path, text: re.sub(r"ana@example.com|\d|result", "*", text))

    with playhead.conversation("ticket"):
        playhead.record_score("tone", 0.5, label="ana@example.com", comment="Call 555.")

    assert playhead.force_flush()
    assert scores_in(receiver) == [{"name": "tone", "score.value": 0.5, "score.label": "*", "explanation": "Call ***."}]


def test_the_applications_sampler_and_limits_do_not_touch_a_score(configure, receiver):
    configure(tracer_provider=TracerProvider(ALWAYS_OFF, span_limits=SpanLimits(max_events=0), shutdown_on_exit=False))

    with playhead.conversation("ticket"):
        playhead.record_feedback(False)

    assert playhead.force_flush()
    assert scores_in(receiver) == [{"name": "feedback", "score.value": 0}]


@pytest.mark.parametrize(
    "record",
    [
        lambda: playhead.record_score("tone", float("nan")),
        lambda: playhead.record_score("tone", "good"),
        lambda: playhead.record_score("tone"),
        lambda: playhead.record_score(" ", 1),
        lambda: playhead.record_feedback("bad"),
    ],
)
def test_a_score_that_makes_no_sense_is_dropped_with_a_warning(sent, caplog, record):
    with playhead.conversation("ticket"):
        record()

    assert sent().spans == []
    assert "Playhead dropped" in caplog.text


def test_a_score_outside_any_conversation_is_kept_with_a_warning(sent, caplog):
    playhead.record_score("tone", 1)

    assert sent().names == ["score"]
    assert "a score about nothing" in caplog.text
