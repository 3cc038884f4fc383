from typing import Any

from rest_framework import serializers as s

from playhead_server.tenancy.accounts import MAX_EMAIL_LENGTH, MAX_PASSWORD_LENGTH
from playhead_server.tenancy.models import MAX_PROJECTS, Member
from playhead_server.tenancy.roles import ABILITY_NAMES, PROJECT_ROLES, Role


class AbilityRowSerializer(s.Serializer[Any]):
    name = s.ChoiceField(ABILITY_NAMES)
    least_role = s.ChoiceField(Role.choices)
    description = s.CharField()
    is_tenant_wide = s.BooleanField(help_text="A role in single projects does not give it.")


class RolesSerializer(s.Serializer[Any]):
    roles = s.ListField(child=s.ChoiceField(Role.choices), help_text="From least to most.")
    abilities = AbilityRowSerializer(many=True)


class GrantSerializer(s.Serializer[Any]):
    project_id = s.UUIDField()
    role = s.ChoiceField(PROJECT_ROLES)


class PlaceSerializer(s.Serializer[Any]):
    """Give `role` for the whole tenant, or else `projects`."""

    role = s.ChoiceField(Role.choices, required=False, allow_null=True)
    projects = s.ListField(child=GrantSerializer(), required=False, max_length=MAX_PROJECTS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        projects = attrs.get("projects", [])
        if bool(attrs.get("role")) == bool(projects):
            raise s.ValidationError("Give either a role for the whole tenant, or projects with a role in each.")
        if len({grant["project_id"] for grant in projects}) < len(projects):
            raise s.ValidationError("A project is listed twice.")
        return attrs


class NewInvitationSerializer(PlaceSerializer):
    email = s.EmailField(max_length=MAX_EMAIL_LENGTH)


class _PlacedSerializer(s.Serializer[Any]):
    id = s.CharField()
    email = s.CharField()
    role = s.ChoiceField(Role.choices, allow_null=True, help_text="Null for one who is limited to `projects`.")
    projects = GrantSerializer(many=True)


class MemberSerializer(_PlacedSerializer):
    email = s.CharField(source="user.email")
    projects = GrantSerializer(many=True, source="grants")
    last_login_at = s.DateTimeField(allow_null=True, source="user.last_login")
    is_from_groups = s.BooleanField(help_text="Its role is set again from the provider's groups at each sign-on.")
    is_you = s.SerializerMethodField()

    def get_is_you(self, member: Member) -> bool:
        return bool(member == self.context["you"])


class InvitationSerializer(_PlacedSerializer):
    invited_by = s.CharField(source="inviter.user.email", allow_null=True)
    expires_at = s.DateTimeField()


class SentInvitationSerializer(InvitationSerializer):
    link = s.CharField(help_text="Shown this once.")
    was_emailed = s.BooleanField()
    email_problem = s.CharField(allow_null=True, help_text="Null too where the server has no mail server.")


class InvitationSecretSerializer(s.Serializer[Any]):
    secret = s.CharField(max_length=200, help_text="What follows the # in the link.")


class AcceptanceSerializer(InvitationSecretSerializer):
    password = s.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False, required=False)


class InvitationPreviewSerializer(s.Serializer[Any]):
    tenant_id = s.CharField()
    tenant_name = s.CharField()
    email = s.CharField()
    role = s.ChoiceField(Role.choices, allow_null=True)
    invited_by = s.CharField(allow_null=True)
    has_account = s.BooleanField(help_text="If so, log in to it first.")
    needs_password = s.BooleanField(help_text="With neither, accept and then sign in through the provider.")
