from typing import Any

from rest_framework import serializers as s

from playhead_server.quotas.serializers import ChosenQuotasSerializer, TenantQuotasSerializer
from playhead_server.tenancy.accounts import MAX_EMAIL_LENGTH
from playhead_server.tenancy.models import MAX_NAME_LENGTH, MAX_SLUG_LENGTH
from playhead_server.tenancy.team.serializers import SentInvitationSerializer


class HostedTenantSerializer(TenantQuotasSerializer):
    id = s.CharField()
    slug = s.CharField()
    name = s.CharField()
    created_at = s.DateTimeField()
    projects = s.IntegerField()
    members = s.IntegerField()
    has_owner = s.BooleanField()
    invitation_expires_at = s.DateTimeField(allow_null=True, help_text="Of its first owner's, while that is open.")
    last_received_at = s.DateTimeField(allow_null=True)
    chosen_quotas = ChosenQuotasSerializer()


class FirstOwnerSerializer(s.Serializer[Any]):
    owner_email = s.EmailField(max_length=MAX_EMAIL_LENGTH)


class NewTenantSerializer(FirstOwnerSerializer):
    slug = s.SlugField(max_length=MAX_SLUG_LENGTH)
    name = s.CharField(max_length=MAX_NAME_LENGTH, required=False)
    project_slug = s.SlugField(max_length=MAX_SLUG_LENGTH, help_text="Of its first project.")


class CreatedTenantSerializer(s.Serializer[Any]):
    tenant = HostedTenantSerializer()
    invitation = SentInvitationSerializer()
