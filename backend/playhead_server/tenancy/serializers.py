"""The shapes of tenants and projects in the API."""

from typing import Any, TypeVar

from rest_framework import serializers

from playhead_server.api.fields import FiniteFloatField, PeriodField
from playhead_server.tenancy.access import Standing
from playhead_server.tenancy.models import MAX_NAME_LENGTH, MAX_SLUG_LENGTH, Project, Tenant
from playhead_server.tenancy.roles import ABILITY_NAMES, Role

Row = TypeVar("Row", Tenant, Project)
_MAX_PRICE = 100_000


class NamedSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    slug = serializers.CharField()
    name = serializers.CharField()


class TenantSerializer(NamedSerializer):
    retention_seconds = PeriodField()
    metrics_retention_seconds = PeriodField()


class OwnTenantSerializer(TenantSerializer):
    role = serializers.ChoiceField(
        Role.choices, allow_null=True, help_text="The caller's. Null if limited to projects."
    )
    abilities = serializers.ListField(child=serializers.ChoiceField(ABILITY_NAMES), help_text="The caller's.")


class TenantPeriodsSerializer(serializers.Serializer[Any]):
    retention_seconds = PeriodField(required=False)
    metrics_retention_seconds = PeriodField(required=False)


class TenantChangeSerializer(TenantPeriodsSerializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False, help_text="For an owner.")


class PriceSerializer(serializers.Serializer[Any]):
    """US dollars for a million tokens."""

    model = serializers.CharField(
        max_length=200, help_text="Matches its dated and prefixed forms too. End it with * for a prefix."
    )
    input = FiniteFloatField(min_value=0, max_value=_MAX_PRICE)
    output = FiniteFloatField(min_value=0, max_value=_MAX_PRICE)
    cached = FiniteFloatField(
        min_value=0, max_value=_MAX_PRICE, allow_null=True, default=None, help_text="Null: as input."
    )
    cache_write = FiniteFloatField(min_value=0, max_value=_MAX_PRICE, allow_null=True, default=None)


def _attribute_names(required: bool) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=200),
        max_length=10,
        required=required,
        help_text="Tried in order, before any convention's. A name may go on into an attribute's JSON.",
    )


class ProjectChangeSerializer(serializers.Serializer[Any]):
    """Attributes and prices apply to spans that are indexed afterwards. Periods apply to all that is stored."""

    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)
    conversation_attributes = _attribute_names(required=False)
    user_attributes = _attribute_names(required=False)
    prices = serializers.ListField(child=PriceSerializer(), max_length=500, required=False)
    retention_seconds = PeriodField(required=False)
    inherits_retention = serializers.BooleanField(required=False, help_text="True goes back to the tenant's period.")
    cold_after_seconds = PeriodField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "retention_seconds" in attrs:
            if attrs.setdefault("inherits_retention", False):
                raise serializers.ValidationError("Give retention_seconds, or inherits_retention: true, but not both.")
            attrs["own_retention_seconds"] = attrs.pop("retention_seconds")
        elif attrs.get("inherits_retention") is False:
            raise serializers.ValidationError("For a period of the project's own, give retention_seconds.")
        return attrs

    def validate_prices(self, prices: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({price["model"].lower() for price in prices}) < len(prices):
            raise serializers.ValidationError("A model is listed twice.")
        return prices


class ProjectSerializer(NamedSerializer):
    conversation_attributes = _attribute_names(required=True)
    user_attributes = _attribute_names(required=True)
    prices = PriceSerializer(many=True)
    retention_seconds = PeriodField()
    inherits_retention = serializers.BooleanField(help_text="Whether that period is the tenant's.")
    cold_after_seconds = PeriodField()
    tenant = TenantSerializer()
    is_demo = serializers.BooleanField(help_text="Its conversations are made up.")
    role = serializers.ChoiceField(Role.choices, help_text="The caller's.")
    abilities = serializers.ListField(child=serializers.ChoiceField(ABILITY_NAMES), help_text="The caller's.")


class NewProjectSerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=MAX_SLUG_LENGTH)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)


def with_standing(row: Row, standing: Standing) -> Row:
    vars(row).update(role=standing.role, abilities=standing.abilities)
    return row
