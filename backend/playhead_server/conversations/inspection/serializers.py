from typing import Any

from rest_framework import serializers as s

from playhead_server.analysis.clues import Source
from playhead_server.api.fields import FreeTextField
from playhead_server.conversations.inspection.find import MAX_TEXT_LENGTH
from playhead_server.conversations.serializers import PayloadLossSerializer

SOURCES = [source.value for source in Source]
_CHANGES = ["added", "changed", "kept"]


class SectionSerializer(s.Serializer[Any]):
    source = s.ChoiceField(SOURCES)  # type: ignore[assignment]
    text = s.CharField(help_text="Joined, the sections of a part are exactly its text.")
    event_id = s.CharField(allow_null=True, help_text="The event that produced the text, if one is known.")
    label = s.CharField(allow_null=True, help_text="A document's id, a memory's key or a tool's name.")  # type: ignore[assignment]
    message = s.IntegerField(help_text="The index of its message.")
    part = s.IntegerField(help_text="The index of its part within that message.")
    type = s.CharField(help_text="Of that part. A tool call reads `name(arguments)`, and media are only described.")
    role = s.ChoiceField(["system", "user", "assistant", "tool"])
    tokens = s.IntegerField(help_text="An estimate.")


class ContextSectionSerializer(SectionSerializer):
    change = s.ChoiceField(_CHANGES, help_text="Since the previous call.")
    previous_text = s.CharField(allow_null=True)


class ShareSerializer(s.Serializer[Any]):
    source = s.ChoiceField(SOURCES)  # type: ignore[assignment]
    tokens = s.IntegerField(help_text="An estimate. Tool definitions count as system.")
    share = s.FloatField()


class ToolDefinitionsSerializer(s.Serializer[Any]):
    text = s.CharField(help_text="One to a line.")
    tokens = s.IntegerField()
    change = s.ChoiceField(_CHANGES)
    previous_text = s.CharField(allow_null=True)


class ContextSerializer(s.Serializer[Any]):
    sections = ContextSectionSerializer(many=True, help_text="Empty for an event that is no model call.")
    removed = SectionSerializer(many=True, help_text="Sections of the previous call that this one lacks.")
    previous_event_id = s.CharField(allow_null=True)
    shares = ShareSerializer(many=True)
    payload_loss = PayloadLossSerializer(allow_null=True, help_text="Of the turn.")
    tool_definitions = ToolDefinitionsSerializer(allow_null=True)


class DocumentUseSerializer(s.Serializer[Any]):
    use = s.ChoiceField(["whole", "cut", "unused", "unknown"])
    event_id = s.CharField(allow_null=True, help_text="The first model call that was sent the most of it.")


class MemoryWriteSerializer(s.Serializer[Any]):
    conversation_id = s.CharField()
    event_id = s.CharField()
    time = s.DateTimeField()
    is_same_content = s.BooleanField()
    is_other_end_user = s.BooleanField()


class MemoryLinkSerializer(s.Serializer[Any]):
    key = s.CharField(allow_null=True)
    content = s.JSONField(allow_null=True)
    write = MemoryWriteSerializer(allow_null=True, help_text="The latest earlier write of this memory.")


class StateChangeSerializer(s.Serializer[Any]):
    before = s.JSONField(allow_null=True)
    after = s.JSONField(allow_null=True)
    before_event_id = s.CharField(allow_null=True)


class LinksSerializer(s.Serializer[Any]):
    documents = DocumentUseSerializer(many=True, help_text="One for each of a retrieval's documents.")
    memories = MemoryLinkSerializer(many=True)
    payload_loss = PayloadLossSerializer(allow_null=True, help_text="Of the turn.")
    previous_value = s.JSONField(allow_null=True, help_text="What a memory held before this write or delete.")
    state = StateChangeSerializer(allow_null=True, help_text="For a snapshot, or a node of a graph.")


class FindingSerializer(s.Serializer[Any]):
    code = s.CharField()
    title = s.CharField()
    message = s.CharField()
    event_ids = s.ListField(child=s.CharField())
    tokens = s.IntegerField(allow_null=True)
    cost_usd = s.FloatField(allow_null=True)


class FindingsSerializer(s.Serializer[Any]):
    results = FindingSerializer(many=True)
    next = s.CharField(allow_null=True)
    steps_read = s.IntegerField()
    is_complete = s.BooleanField()


class WordsSerializer(s.Serializer[Any]):
    parts = s.ListField(child=s.DictField(), help_text="As in a message.")
    event_id = s.CharField(help_text="The step that holds or produced them.")


class ChatTurnSerializer(s.Serializer[Any]):
    trace_id = s.CharField()
    question = WordsSerializer(allow_null=True)
    answer = WordsSerializer(allow_null=True)
    failed = s.BooleanField()
    paused = s.BooleanField(help_text="A graph stopped at an interrupt. The answer is then what it asked, if anything.")
    payload_loss = PayloadLossSerializer(allow_null=True, help_text="Of the turn.")


class FindSerializer(s.Serializer[Any]):
    text = FreeTextField(help_text="Case and the amount of white space are ignored.")

    def validate_text(self, text: str) -> str:
        if not text.strip() or len(text) > MAX_TEXT_LENGTH:
            raise s.ValidationError(f"Give 1 to {MAX_TEXT_LENGTH} characters, not all of them spaces.")
        return text


class HitSerializer(s.Serializer[Any]):
    event_id = s.CharField()
    field = s.ChoiceField(["name", "input", "output", "error", "attributes"])
    before = s.CharField()
    match = s.CharField()
    after = s.CharField()
    is_repeat = s.BooleanField(help_text="The text is only in history that the model call before this one had too.")
