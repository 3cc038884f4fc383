"""Turn the evaluations in spans and log records into scores."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b

import msgspec

from playhead_server.conversations import ids
from playhead_server.conversations.annotations.bodies import Body, new_annotation
from playhead_server.conversations.annotations.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind, Source
from playhead_server.conversations.readings import Reader, Reading
from playhead_server.dialects.evaluations import SDK_SCOPE, Evaluation
from playhead_server.otlp.spans import RawLog
from playhead_server.otlp.values import Origin


def scores_of(reader: Reader, reading: Reading, evaluations: list[Evaluation]) -> Iterator[Annotation]:
    """Each is filed under its trace's key, until `following` finds the conversation."""
    raw = reading.raw
    source = Source.SDK if Origin.parse(raw.origin).scope_name == SDK_SCOPE else Source.EVALUATION
    seen: Counter[Evaluation] = Counter()
    for evaluation in evaluations:
        repeat = raw.repeat if isinstance(raw, RawLog) else seen[evaluation]
        seen[evaluation] += 1
        # Only of what was sent, so that it is the same in any order and on any server.
        sent = msgspec.json.encode([raw.trace_id, raw.span_id, source.value, evaluation, repeat])
        body = Body(
            origin_id=blake2b(sent, digest_size=16).hexdigest(),
            name=evaluation.name.strip()[:MAX_NAME_LENGTH],
            label=evaluation.label and evaluation.label[:MAX_NAME_LENGTH],
            text=evaluation.comment and evaluation.comment[:MAX_TEXT_LENGTH],
        )
        trace_key = ids.trace_key(reader.keyring, reader.project_id, evaluation.trace_id)
        yield new_annotation(
            reader.keyring,
            reader.project_id,
            AnnotationKind.SCORE,
            body,
            conversation_id=trace_key,
            trace_key=trace_key,
            span_id=None if evaluation.span_id is None else ids.span_number(evaluation.span_id),
            source=source.value,
            created_ns=evaluation.time_ns if 0 < evaluation.time_ns < 2**63 else reading.time_ns,
            value=evaluation.value,
        )
