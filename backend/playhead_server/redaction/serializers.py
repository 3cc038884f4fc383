from typing import Any

from rest_framework import serializers

from playhead_server.analysis.redaction.patterns import BadPattern, compile_pattern
from playhead_server.analysis.redaction.rules import Pattern, Rules

MAX_PATTERNS = 50
MAX_PATTERN_LENGTH = 1000
MAX_ATTRIBUTES = 100
MAX_PREVIEW_LENGTH = 100_000


class _StrictSerializer(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt rule that was ignored would redact nothing.
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError({unknown[0][:50]: [f"Unknown field. Known: {', '.join(self.fields)}."]})
        return super().to_internal_value(data)


class RedactionPatternSerializer(_StrictSerializer):
    name = serializers.RegexField(
        r"^[\w -]+$",
        max_length=40,
        help_text="Shown in the replacement.",
        error_messages={"invalid": "Use only letters, digits, spaces, - and _."},
    )
    pattern = serializers.CharField(max_length=MAX_PATTERN_LENGTH, trim_whitespace=False, help_text="In RE2 syntax.")

    def validate_pattern(self, pattern: str) -> str:
        try:
            compile_pattern(pattern)
        except BadPattern as error:
            raise serializers.ValidationError(str(error)) from None
        return pattern


class RedactionRulesSerializer(_StrictSerializer):
    email = serializers.BooleanField(default=False)
    phone = serializers.BooleanField(default=False)
    card = serializers.BooleanField(default=False)
    api_key = serializers.BooleanField(default=False)
    patterns = serializers.ListField(child=RedactionPatternSerializer(), default=list, max_length=MAX_PATTERNS)
    attributes = serializers.ListField(
        child=serializers.CharField(max_length=200),
        default=list,
        max_length=MAX_ATTRIBUTES,
        help_text="Names of attributes, and of keys in JSON. * stands for anything.",
    )

    def to_internal_value(self, data: Any) -> Any:
        # The field would compile every pattern before it counted them.
        if isinstance(data, dict) and isinstance(sent := data.get("patterns"), list) and len(sent) > MAX_PATTERNS:
            raise serializers.ValidationError({"patterns": [f"A project can have {MAX_PATTERNS} patterns at most."]})
        return super().to_internal_value(data)


def rules_from(sent: dict[str, Any]) -> Rules:
    lists: dict[str, Any] = {
        "patterns": tuple(Pattern(**own) for own in sent["patterns"]),
        "attributes": tuple(sent["attributes"]),
    }
    return Rules(**sent | lists)


class RedactionTrialSerializer(serializers.Serializer[Any]):
    rules = RedactionRulesSerializer(required=False, help_text="Left out: the saved rules.")
    text = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=MAX_PREVIEW_LENGTH,
        help_text="Left out: the project's latest spans.",
    )


class RedactionExcerptSerializer(serializers.Serializer[Any]):
    place = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()


class RedactionPreviewSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(allow_null=True, help_text="The text that was sent, redacted.")
    spans = serializers.IntegerField(help_text="How many spans and log records were tried.")
    changed_spans = serializers.IntegerField()
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Replacements, by the name in them.")
    excerpts = RedactionExcerptSerializer(many=True)
