"""Where messages go. A webhook's address is a credential, as much as its secret."""

import secrets
from base64 import b64encode
from collections.abc import Mapping

from django.conf import settings
from django.core.exceptions import ValidationError as InvalidEmail
from django.core.validators import validate_email
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from playhead_server.alerts.limits import MAX_DESTINATIONS
from playhead_server.alerts.models import Channel, Delivery, Destination, Outcome
from playhead_server.db.locks import project_lock
from playhead_server.outbound.client import check_url
from playhead_server.outbound.mail import NO_EMAIL
from playhead_server.outbound.targets import NotSent
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

_ADDRESS, _SECRET = "alert address", "alert secret"


def add_destination(
    caller: Caller, project: Project, *, name: str, channel: str, address: str, origin: str
) -> tuple[Destination, str | None]:
    """Also returns a webhook's secret, in the form that Standard Webhooks' libraries take."""
    destination = Destination(project=project, name=name, channel=channel, origin=origin)
    _set_address(destination, address)
    secret = secrets.token_bytes(32) if channel == Channel.WEBHOOK else None
    if secret:
        destination.encrypted_secret = keyring_of(project.tenant_id).encrypt(secret, _SECRET, destination.id)
    with project_lock(project.id):
        if Destination.objects.filter(project=project).count() >= MAX_DESTINATIONS:
            raise ValidationError(f"A project may have {MAX_DESTINATIONS} destinations. Delete one first.")
        destination.save()
        record(caller, project, Action.DESTINATION_CREATED, destination.id, name=name, channel=channel)
    return destination, "whsec_" + b64encode(secret).decode() if secret else None


def edit_destination(
    caller: Caller, destination: Destination, changes: Mapping[str, str], *, origin: str
) -> Destination:
    with project_lock(destination.project_id):
        destination = get_object_or_404(Destination, id=destination.id)
        destination.name, destination.origin = changes.get("name", destination.name), origin
        if "address" in changes:
            _set_address(destination, changes["address"])
        destination.save()
        details = {"name": destination.name, "fields": sorted(changes)}
        record(caller, destination.project, Action.DESTINATION_CHANGED, destination.id, **details)
    return destination


def delete_destination(caller: Caller, destination: Destination) -> None:
    with project_lock(destination.project_id):
        record(caller, destination.project, Action.DESTINATION_DELETED, destination.id, name=destination.name)
        pending = Delivery.objects.filter(destination=destination, status=Outcome.PENDING)
        pending.update(status=Outcome.FAILED, due_at=None, is_claimed=False, error="The destination was deleted.")
        destination.delete()


def address_of(destination: Destination) -> str:
    keyring = keyring_of(destination.project.tenant_id)
    return keyring.decrypt(destination.encrypted_address, _ADDRESS, destination.id).decode()


def secret_of(destination: Destination) -> bytes:
    blob = destination.encrypted_secret
    return keyring_of(destination.project.tenant_id).decrypt(blob, _SECRET, destination.id) if blob else b""


def _set_address(destination: Destination, address: str) -> None:
    try:
        if destination.channel == Channel.WEBHOOK:
            check_url(address)
        elif settings.EMAIL is None:
            raise ValidationError(NO_EMAIL)
        elif not address.isprintable() or '"' in address or "=?" in address:
            # Quoted and encoded words could spell a second recipient or a line break.
            raise InvalidEmail("")
        else:
            validate_email(address)
    except NotSent as error:
        raise ValidationError({"address": str(error)}) from None
    except InvalidEmail:
        raise ValidationError({"address": "Give one email address, such as on-call@example.com."}) from None
    keyring = keyring_of(destination.project.tenant_id)
    destination.encrypted_address = keyring.encrypt(address.encode(), _ADDRESS, destination.id)
