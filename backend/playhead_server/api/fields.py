"""Stored integers in the units that the API speaks."""

import math
from datetime import UTC, datetime, timedelta
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_NS = 2**63 - 1
_LONGEST_PERIOD = 100 * 366 * 86_400


def nanoseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1) * 1000


def time_at(nanoseconds: int) -> datetime:
    return _EPOCH + timedelta(microseconds=nanoseconds // 1000)


def iso_time(nanoseconds: int) -> str:
    return time_at(nanoseconds).isoformat(timespec="microseconds").replace("+00:00", "Z")


@extend_schema_field(OpenApiTypes.DATETIME)
class NanosecondTimeField(serializers.Field[int, str, str, Any]):
    def to_representation(self, value: int) -> str:
        return iso_time(value)

    def to_internal_value(self, data: Any) -> int:
        try:
            moment = datetime.fromisoformat(data)
        except (TypeError, ValueError):
            raise serializers.ValidationError(
                "Give an ISO 8601 time, such as 2026-01-31T09:00:00Z. In a URL, write + as %2B."
            ) from None
        return min(max(nanoseconds(moment if moment.tzinfo else moment.replace(tzinfo=UTC)), 0), _LAST_NS)


@extend_schema_field(OpenApiTypes.DOUBLE)
class ScaledField(serializers.Field[int, float, float, Any]):
    """An integer of small units, shown as a number of large ones."""

    def __init__(self, per_unit: int, **kwargs: Any) -> None:
        self.per_unit = per_unit
        super().__init__(**kwargs)

    def to_representation(self, value: int) -> float:
        return value / self.per_unit


class FreeTextField(serializers.CharField):
    """Text that is only ever hashed, and so may hold any character and keeps its spaces."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(trim_whitespace=False, **kwargs)
        self.validators = []


class FiniteFloatField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if not math.isfinite(number):
            self.fail("invalid")
        return number


class PeriodField(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        said = "In seconds from when a turn was first received. 0 is at once, and null is never."
        super().__init__(min_value=0, max_value=_LONGEST_PERIOD, allow_null=True, help_text=said, **kwargs)
