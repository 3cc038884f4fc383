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
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

_PURPOSE = "redaction rules"


def rules_of(keyring: Keyring, project_id: UUID) -> Rules:
    for blob in RuleSet.objects.filter(project_id=project_id).values_list("encrypted_rules", flat=True):
        return msgspec.json.decode(keyring.decrypt(blob, _PURPOSE, project_id), type=Rules)
    return Rules()


def set_rules(caller: Caller, project: Project, rules: Rules) -> None:
    # A pattern may spell out what it is meant to hide, so only their number is logged.
    summary = msgspec.to_builtins(rules) | {"patterns": len(rules.patterns), "attributes": len(rules.attributes)}
    with project_lock(project.id):
        RuleSet.objects.filter(project=project).delete()
        if rules != Rules():
            blob = keyring_of(project.tenant_id).encrypt(msgspec.json.encode(rules), _PURPOSE, project.id)
            RuleSet.objects.create(project=project, encrypted_rules=blob)
        record(caller, project, Action.REDACTION_CHANGED, project.id, **summary)


def redactor_for(keyring: Keyring, project: Project, rules: Rules) -> RecordRedactor:
    own_keys = OwnKeys(tuple(project.conversation_attributes), tuple(project.user_attributes))
    return RecordRedactor(rules, own_keys, partial(log_digest, keyring))
