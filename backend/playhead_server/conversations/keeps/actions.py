from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.http import Http404
from django.utils import timezone
from rest_framework.exceptions import ParseError

from playhead_server.conversations.access import find_conversation
from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.conversations.models import Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.db.locks import project_lock
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member

MAX_REASON_LENGTH = 1000
MAX_HOLDS_A_CONVERSATION = 100
_REASON = "hold reason"


def pin(caller: Caller, conversation: Conversation, author: Member) -> None:
    with _locked(conversation) as current:
        if not Keep.objects.filter(conversation=current, kind=KeepKind.PIN).exists():
            new_keep(current, KeepKind.PIN, author).save(force_insert=True)
        record(caller, conversation.project, Action.CONVERSATION_PINNED, conversation.id)


def unpin(caller: Caller, conversation: Conversation) -> None:
    with _locked(conversation) as current:
        Keep.objects.filter(conversation=current, kind=KeepKind.PIN).delete()
        record(caller, conversation.project, Action.CONVERSATION_UNPINNED, conversation.id)


def place_hold(caller: Caller, conversation: Conversation, author: Member, reason: str) -> Keep:
    keyring = keyring_of(author.tenant_id)
    with _locked(conversation) as current:
        if Keep.objects.filter(conversation=current, kind=KeepKind.HOLD).count() >= MAX_HOLDS_A_CONVERSATION:
            raise ParseError(f"A conversation can have at most {MAX_HOLDS_A_CONVERSATION} legal holds.")
        hold = new_keep(current, KeepKind.HOLD, author)
        hold.encrypted_reason = keyring.encrypt(reason.encode(), _REASON, hold.id)
        hold.save(force_insert=True)
        record(caller, conversation.project, Action.HOLD_PLACED, current.id, hold_id=str(hold.id))
    return hold


def release_hold(caller: Caller, hold: Keep) -> None:
    with project_lock(hold.project_id):
        Keep.objects.filter(id=hold.id).delete()
        record(caller, hold.project, Action.HOLD_RELEASED, hold.conversation_id, hold_id=str(hold.id))


def reason_of(keyring: Keyring, hold: Keep) -> str:
    return "" if hold.encrypted_reason is None else keyring.decrypt(hold.encrypted_reason, _REASON, hold.id).decode()


@contextmanager
def _locked(conversation: Conversation) -> Iterator[Conversation]:
    """It may have been removed, or have joined another, since the request fetched it."""
    with project_lock(conversation.project_id):
        if (current := find_conversation(conversation.id)) is None:
            raise Http404
        yield current


def new_keep(conversation: Conversation, kind: KeepKind, author: Member) -> Keep:
    return Keep(
        id=uuid4(),
        project_id=conversation.project_id,
        conversation=conversation,
        kind=kind,
        author=author,
        created_at=timezone.now(),
    )
