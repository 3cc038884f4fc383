"""Store a project's rules, and make the redactor that applies them."""

from functools import partial
from uuid import UUID

import msgspec

from playhead_server.analysis.redaction.records import RecordRedactor
from playhead_server.analysis.redaction.rules import Rules
from playhead_server.conversations.readings import log_digest
from playhead_server.crypto.keyring import Keyring
from playhead_server.db.locks import project_lock
from playhead_server.dialects.identity import OwnKeys
from playhead_server.redaction.models import RuleSet
from playhead_server.tenancy.models import Project

_PURPOSE = "redaction rules"


def rules_of(keyring: Keyring, project_id: UUID) -> Rules:
    for blob in RuleSet.objects.filter(project_id=project_id).values_list("encrypted_rules", flat=True):
        return msgspec.json.decode(keyring.decrypt(blob, _PURPOSE, project_id), type=Rules)
    return Rules()


def save_rules(keyring: Keyring, project_id: UUID, rules: Rules) -> None:
    with project_lock(project_id):
        RuleSet.objects.filter(project_id=project_id).delete()
        if rules != Rules():
            blob = keyring.encrypt(msgspec.json.encode(rules), _PURPOSE, project_id)
            RuleSet.objects.create(project_id=project_id, encrypted_rules=blob)


def redactor_for(keyring: Keyring, project: Project, rules: Rules) -> RecordRedactor:
    own_keys = OwnKeys(tuple(project.conversation_attributes), tuple(project.user_attributes))
    return RecordRedactor(rules, own_keys, partial(log_digest, keyring))
