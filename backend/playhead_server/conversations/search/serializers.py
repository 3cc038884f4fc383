from typing import Any

from rest_framework import serializers as s

from playhead_server.analysis.search.query import BadQuery, Clause, parse_query
from playhead_server.api.fields import FiniteFloatField, FreeTextField
from playhead_server.api.paging import PageQuerySerializer
from playhead_server.conversations.filters import BRANCH_CHOICES, SCORE_BOUNDS
from playhead_server.conversations.selection import SelectionSerializer, milliseconds_field

_MOST_USD = 10**9


class ConversationFilterSerializer(SelectionSerializer):
    """The fields of a selection, `from` to `attribute`, must all hold for one event."""

    q = FreeTextField(
        required=False, allow_blank=True, help_text='Words, "phrases" and key=value, all in the conversation.'
    )
    external_id = FreeTextField(required=False)
    user_id = FreeTextField(required=False)
    trace_id = s.RegexField(
        r"^[0-9a-fA-F]{32}$", required=False, error_messages={"invalid": "A trace id is 32 hex digits."}
    )
    tool = FreeTextField(required=False, help_text="The name of a tool that it called.")
    branches = s.ChoiceField(
        BRANCH_CHOICES, required=False, help_text="By default they are left out, except by `external_id` or `trace_id`."
    )
    has_errors = s.BooleanField(required=False)
    is_pinned = s.BooleanField(required=False)
    is_held = s.BooleanField(required=False, help_text="Whether it is under a legal hold.")
    is_failure = s.BooleanField(required=False, help_text="Whether it is marked as failed.")
    min_cost_usd = FiniteFloatField(min_value=0, max_value=_MOST_USD, required=False, help_text="Included.")
    max_cost_usd = FiniteFloatField(min_value=0, max_value=_MOST_USD, required=False, help_text="Included.")
    min_conversation_ms = milliseconds_field("The least `duration_ms` of the conversation, included.")
    max_conversation_ms = milliseconds_field("Its greatest, included.")
    tag = FreeTextField(required=False)
    score = FreeTextField(required=False, help_text="The name of a score that the conversation or a step of it has.")
    min_score = FiniteFloatField(required=False, help_text="The least value of that score, included.")
    max_score = FiniteFloatField(required=False, help_text="Its greatest value, included.")

    def validate_q(self, text: str) -> list[Clause]:
        try:
            return parse_query(text) if text.strip() else []
        except BadQuery as error:
            raise s.ValidationError(str(error)) from None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "score" not in attrs and attrs.keys() & SCORE_BOUNDS.keys():
            raise s.ValidationError("min_score and max_score need `score`, the name of the score.")
        return attrs


class ConversationQuerySerializer(ConversationFilterSerializer, PageQuerySerializer):
    pass
