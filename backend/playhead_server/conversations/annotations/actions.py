"""Add and change annotations. Call these under the project's lock, with what was fetched under it."""

import time
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from playhead_server.conversations.annotations.bodies import Body, body_of, encrypt_body, new_annotation
from playhead_server.conversations.annotations.limits import MOST_IN_A_CONVERSATION
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind, Source
from playhead_server.conversations.models import Conversation
from playhead_server.conversations.timeline import Step
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member


@dataclass(frozen=True)
class Writing:
    """Who annotates what, and by which way."""

    member: Member
    source: Source
    conversation: Conversation
    step: Step | None


def add_note(writing: Writing, text: str) -> Annotation:
    return _store(_new(writing, AnnotationKind.NOTE, text=text))


def edit_note(keyring: Keyring, note: Annotation, text: str) -> None:
    if (body := body_of(keyring, note)).text != text:
        note.encrypted_body, note.edited_ns = encrypt_body(keyring, note.id, replace(body, text=text)), time.time_ns()
        note.save(update_fields=["encrypted_body", "edited_ns"])


def add_tag(writing: Writing, name: str) -> tuple[Annotation, bool]:
    """The conversation's tag of that name, and whether it is new."""
    tag = _new(writing, AnnotationKind.TAG, name=name)
    earlier = Annotation.objects.filter(conversation=writing.conversation, name_hash=tag.name_hash).first()
    return (earlier, False) if earlier else (_store(tag), True)


def add_score(writing: Writing, name: str, value: float | None, label: str | None, comment: str | None) -> Annotation:
    """A person at the screen changes their mind; a program reports one result after another."""
    score = _new(writing, AnnotationKind.SCORE, name=name, label=label, text=comment)
    score.value = value
    if writing.source is Source.UI:
        same = ("conversation_id", "trace_key", "span_id", "name_hash", "author_id", "source")
        Annotation.objects.filter(**{column: getattr(score, column) for column in same}).delete()
    return _store(score)


def require_room(conversation_id: UUID, kind: AnnotationKind, wanted: int) -> None:
    held = Annotation.objects.filter(conversation_id=conversation_id, kind=kind)
    most = MOST_IN_A_CONVERSATION[kind]
    if held.exclude(source__in=[Source.SDK, Source.EVALUATION]).count() + wanted > most:
        raise ValidationError(f"A conversation holds at most {most:,} {kind}s. Delete some first.")


def _new(writing: Writing, kind: AnnotationKind, **words: Any) -> Annotation:
    member, step = writing.member, writing.step
    return new_annotation(
        keyring_of(member.tenant_id),
        writing.conversation.project_id,
        kind,
        Body(origin_id=uuid4().hex, author=member.user.email, **words),
        conversation_id=writing.conversation.id,
        trace_key=step and step.trace.key,
        span_id=step and step.event.span_id,
        source=writing.source.value,
        author_id=member.id,
        created_ns=time.time_ns(),
    )


def _store(row: Annotation) -> Annotation:
    require_room(row.conversation_id, AnnotationKind(row.kind), 1)
    bulk.insert([row])
    return row
