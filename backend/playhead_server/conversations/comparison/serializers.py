"""The shape of `Comparison.to_dict()`."""

from typing import Any

from rest_framework import serializers as s

from playhead_server.conversations.serializers import KINDS, STATUSES


class ComparedStepSerializer(s.Serializer[Any]):
    id = s.CharField()
    number = s.IntegerField(help_text="Among its conversation's steps, from 1.")
    turn = s.IntegerField(help_text="From 1.")
    depth = s.IntegerField(help_text="0 for a root.")
    kind = s.ChoiceField(KINDS)
    name = s.CharField(help_text="For a tool call, the tool's.")
    status = s.ChoiceField(STATUSES)
    model = s.CharField(allow_null=True)
    duration_ms = s.FloatField(allow_null=True)
    provenance = s.CharField(allow_null=True, help_text="Null outside a branch.")


class ComparedPairSerializer(s.Serializer[Any]):
    change = s.CharField(help_text="`same`, `changed`, `only_a` or `only_b`.")
    differences = s.ListField(child=s.CharField(), help_text="Which of `input`, `output`, `status` and `model` differ.")
    a = ComparedStepSerializer(allow_null=True)
    b = ComparedStepSerializer(allow_null=True)


class ComparedMeasureSerializer(s.Serializer[Any]):
    a = s.FloatField(allow_null=True)
    b = s.FloatField(allow_null=True)
    difference = s.FloatField(allow_null=True, help_text="B less A. Null if either is unknown.")


class ComparisonSerializer(s.Serializer[Any]):
    identical = s.BooleanField(help_text="Whether every pair is the same. The totals may still differ.")
    first_divergence = s.IntegerField(allow_null=True, help_text="An index into `pairs`.")
    kinds = s.DictField(child=ComparedMeasureSerializer(), help_text="How many steps there are of each kind.")
    duration_ms = ComparedMeasureSerializer()
    input_tokens = ComparedMeasureSerializer()
    cached_tokens = ComparedMeasureSerializer()
    output_tokens = ComparedMeasureSerializer()
    cost_usd = ComparedMeasureSerializer()
    errors = ComparedMeasureSerializer()  # type: ignore[assignment]  # DRF moves fields off the class
    pairs = ComparedPairSerializer(many=True, help_text="Every step once, in A's order.")
