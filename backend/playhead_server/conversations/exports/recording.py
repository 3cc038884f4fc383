"""A conversation, interpreted, through the SDK's renderers. One step's payload is held at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from playhead._render.outline import Fields, Outline
from playhead._replay.bundle import write_bundle
from playhead._replay.document import render_json
from playhead_server.conversations.annotations.models import AnnotationKind
from playhead_server.conversations.annotations.reading import annotations_of, show
from playhead_server.conversations.annotations.serializers import NoteSerializer, ScoreSerializer, TagSerializer
from playhead_server.conversations.exports.limits import gathered
from playhead_server.conversations.exports.otlp import export_otlp
from playhead_server.conversations.inspection.chat import chat_of
from playhead_server.conversations.inspection.findings import findings_of
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.conversations.models import Conversation
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.payloads import event_detail, event_fields
from playhead_server.conversations.serializers import ConversationSerializer, TurnSerializer
from playhead_server.conversations.summaries import summarise
from playhead_server.conversations.timeline import Step, turns_of
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.tenancy.keyrings import keyring_of

_ANNOTATIONS = {
    AnnotationKind.NOTE: NoteSerializer,
    AnnotationKind.TAG: TagSerializer,
    AnnotationKind.SCORE: ScoreSerializer,
}


def export_json(conversation: Conversation) -> bytes:
    head, steps, keyring = _read(conversation)
    return gathered(render_json(head, _details(keyring, steps)))


def export_rendered(render: Callable[[Outline, Iterable[Fields]], Iterator[str]], conversation: Conversation) -> bytes:
    head, steps, keyring = _read(conversation)
    shown = [step for step in steps if step.event.folded_into is None]
    return gathered(render(Outline(head, [event_fields(step) for step in steps]), _details(keyring, shown)))


def export_bundle(conversation: Conversation) -> bytes:
    # The head first: in a running conversation, the spans then include every step that a note is about.
    head, steps, keyring = _read(conversation)
    return write_bundle(
        _importable(head),
        partial(export_otlp, conversation, logs=False),
        partial(export_otlp, conversation, logs=True),
        lambda: gathered(render_json(head, _details(keyring, steps))),
    )


def _importable(head: dict[str, Any]) -> dict[str, Any]:
    """An import cannot bring back a turn without its spans, so what was said of its steps goes on the conversation."""
    lost = tuple(turn["trace_id"] for turn in head["turns"] if turn["payload_loss"])
    moved = {
        name: [item | {"event_id": None} if (item["event_id"] or "").startswith(lost) else item for item in head[name]]
        for name in ("notes", "scores")
    }
    return head | moved | {"turns": [turn for turn in head["turns"] if not turn["payload_loss"]]}


def _read(conversation: Conversation) -> tuple[dict[str, Any], list[Step], Keyring]:
    keyring = keyring_of(conversation.project.tenant_id)
    replay = Replay.of(conversation, keyring)
    [summary] = summarise([conversation], keyring)
    findings = findings_of(replay)
    head: dict[str, Any] = {
        "conversation": ConversationSerializer(summary).data,
        "turns": TurnSerializer(turns_of(conversation), many=True, context={"keyring": keyring}).data,
        "chat": list(chat_of(replay)),
        "findings": findings["results"],
        "findings_are_complete": findings["is_complete"],
    }
    for kind, shape in _ANNOTATIONS.items():
        listed = shape(show(keyring, list(bulk.load(annotations_of(conversation, kind)))), many=True).data
        # A file has no caller to own them.
        head[f"{kind}s"] = [{name: value for name, value in item.items() if name != "is_own"} for item in listed]
    return head, list(replay.events), keyring


def _details(keyring: Keyring, steps: list[Step]) -> Iterator[Fields]:
    originals = Originals(keyring, steps)
    return (event_detail(step, originals) for step in steps)
