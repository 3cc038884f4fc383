"""The shapes of notes, tags and scores in the API."""

from typing import Any

from rest_framework import serializers as s

from playhead_server.api.fields import FiniteFloatField, FreeTextField, NanosecondTimeField
from playhead_server.conversations.annotations import limits
from playhead_server.conversations.annotations.bodies import body_of
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind, Source


class WordsField(FreeTextField):
    """Text that is stored encrypted, and so may hold any character."""

    def __init__(self, max_length: int, **kwargs: Any) -> None:
        self.longest = max_length
        super().__init__(max_length=max_length, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if len(text) > self.longest:
            raise s.ValidationError(f"This is {len(text):,} characters long. The limit is {self.longest:,}.")
        if not (text.strip() or self.allow_blank):
            self.fail("blank")
        return text


def _event_id() -> s.RegexField:
    return s.RegexField(
        r"^[0-9a-f]{48}$",
        required=False,
        allow_null=True,
        error_messages={"invalid": "Give the id of an event, which is 48 hex digits."},
        help_text="Without it, it is about the whole conversation.",
    )


class NoteEditSerializer(s.Serializer[Any]):
    text = WordsField(limits.MAX_TEXT_LENGTH)


class NewNoteSerializer(NoteEditSerializer):
    event_id = _event_id()


class NewTagSerializer(s.Serializer[Any]):
    name = WordsField(limits.MAX_TAG_LENGTH)

    def validate_name(self, name: str) -> str:
        return " ".join(name.split())


class NewScoreSerializer(s.Serializer[Any]):
    """It needs a value, a label or a comment. Feedback is the score named `feedback`: 1 is good, 0 is bad."""

    name = WordsField(limits.MAX_NAME_LENGTH)
    value = FiniteFloatField(required=False, allow_null=True)
    label = WordsField(limits.MAX_NAME_LENGTH, required=False, allow_null=True, allow_blank=True)  # type: ignore[assignment]
    comment = WordsField(limits.MAX_TEXT_LENGTH, required=False, allow_null=True, allow_blank=True)
    event_id = _event_id()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        words = {key: (attrs.get(key) or "").strip() or None for key in ("name", "label", "comment")}
        if attrs.get("value") is None and not (words["label"] or words["comment"]):
            raise s.ValidationError("A score needs a value, a label or a comment.")
        return {"value": None} | attrs | words


class TagSerializer(s.Serializer[Any]):
    id = s.CharField(source="row.id")
    name = s.CharField(source="body.name")


class ProjectTagSerializer(s.Serializer[Any]):
    name = s.SerializerMethodField()
    conversations = s.IntegerField(help_text="How many have it.")

    def get_name(self, tag: Annotation) -> str:
        return body_of(self.context["keyring"], tag).name or ""


class _AuthoredSerializer(s.Serializer[Any]):
    id = s.CharField(source="row.id")
    event_id = s.CharField(allow_null=True, help_text="Its step. Null where it is about the whole conversation.")
    author = s.CharField(source="body.author", allow_null=True)
    is_own = s.BooleanField(help_text="Whether the caller wrote it.")
    source = s.ChoiceField(Source.choices, source="row.source")  # type: ignore[assignment]
    created_at = NanosecondTimeField(source="row.created_ns")
    origin_id = s.CharField(source="body.origin_id", help_text="The same in every copy that an import makes.")


class NoteSerializer(_AuthoredSerializer):
    text = s.CharField(source="body.text")
    edited_at = NanosecondTimeField(source="row.edited_ns", allow_null=True)


class ScoreSerializer(_AuthoredSerializer):
    name = s.CharField(source="body.name")
    value = s.FloatField(source="row.value", allow_null=True)
    label = s.CharField(source="body.label", allow_null=True)  # type: ignore[assignment]
    comment = s.CharField(source="body.text", allow_null=True)


class _ImportedSerializer(s.Serializer[Any]):
    """As it was listed. Other fields are ignored."""

    id = WordsField(100)
    origin_id = WordsField(100, required=False)
    author = WordsField(limits.MAX_AUTHOR_LENGTH, required=False, allow_null=True)
    source = WordsField(100, required=False)  # type: ignore[assignment]
    created_at = NanosecondTimeField(required=False)


class ImportedNoteSerializer(_ImportedSerializer, NewNoteSerializer):
    edited_at = NanosecondTimeField(required=False, allow_null=True)


class ImportedScoreSerializer(_ImportedSerializer, NewScoreSerializer):
    pass


def _listed(item: s.Serializer[Any], kind: AnnotationKind) -> s.ListSerializer[Any]:
    return s.ListSerializer(child=item, required=False, max_length=limits.MOST_IN_A_CONVERSATION[kind])


class AnnotationImportSerializer(s.Serializer[Any]):
    trace_id = s.RegexField(
        r"^[0-9a-fA-F]{32}$",
        error_messages={"invalid": "A trace id is 32 hex digits."},
        help_text="Any trace of the conversation.",
    )
    notes = _listed(ImportedNoteSerializer(), AnnotationKind.NOTE)
    tags = _listed(NewTagSerializer(), AnnotationKind.TAG)
    scores = _listed(ImportedScoreSerializer(), AnnotationKind.SCORE)


class RestoredSerializer(s.Serializer[Any]):
    """How many were new."""

    notes = s.IntegerField()
    tags = s.IntegerField()
    scores = s.IntegerField()
