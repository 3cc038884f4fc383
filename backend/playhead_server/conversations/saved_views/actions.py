import time
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from playhead_server.conversations import ids
from playhead_server.conversations.saved_views import limits
from playhead_server.conversations.saved_views.bodies import Body, body_of, encrypt_body
from playhead_server.conversations.saved_views.models import SavedView
from playhead_server.crypto.keyring import Keyring
from playhead_server.db.locks import project_lock
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member, Project


def save_view(project: Project, author: Member, name: str, filters: dict[str, Any]) -> SavedView:
    keyring = keyring_of(project.tenant_id)
    view = SavedView(id=uuid4(), project=project, author=author, created_ns=time.time_ns())
    with project_lock(project.id):
        if SavedView.objects.filter(project=project).count() >= limits.MOST_IN_A_PROJECT:
            raise ValidationError(f"A project holds at most {limits.MOST_IN_A_PROJECT} saved views. Delete some first.")
        _store(keyring, view, Body(name, author.user.email, filters))
    return view


def change_view(keyring: Keyring, view: SavedView, **changes: Any) -> SavedView:
    with project_lock(view.project_id):
        # It may have been changed or deleted since it was fetched.
        view = get_object_or_404(SavedView, id=view.id)
        _store(keyring, view, replace(body_of(keyring, view), **changes))
    return view


def delete_view(view: SavedView) -> None:
    with project_lock(view.project_id):
        view.delete()


def _store(keyring: Keyring, view: SavedView, body: Body) -> None:
    user, conversation, trace = (body.filters.get(name) for name in ("user_id", "external_id", "trace_id"))
    view.end_user_key = ids.end_user_key(keyring, user) if user else None
    view.conversation_key = ids.conversation_key(keyring, view.project_id, conversation) if conversation else None
    view.trace_key = ids.trace_key(keyring, view.project_id, bytes.fromhex(trace)) if trace else None
    view.encrypted_body = encrypt_body(keyring, view.id, body)
    view.save()
