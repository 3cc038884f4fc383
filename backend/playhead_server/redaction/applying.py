"""Redact records on their way out of the inbox."""

from collections.abc import Sequence
from datetime import datetime

from playhead_server.analysis.redaction.rules import Rules
from playhead_server.crypto.keyring import Keyring
from playhead_server.db.failures import is_outage
from playhead_server.otlp.spans import Record
from playhead_server.redaction.rule_sets import redactor_for, rules_of
from playhead_server.tenancy.models import Project

Received = tuple[Record, datetime]
Failure = tuple[Record, datetime, Exception]


def redact_received(
    keyring: Keyring, project: Project, received: Sequence[Received]
) -> tuple[Sequence[Received], list[Failure]]:
    """Returns the records that may be indexed, and those that must not be because redacting them failed."""
    try:
        if (rules := rules_of(keyring, project.id)) == Rules():
            return received, []
        redactor = redactor_for(keyring, project, rules)
    except Exception as error:
        if is_outage(error):
            raise
        return [], [(record, at, error) for record, at in received]
    done, failed = [], []
    for record, at in received:
        try:
            done.append((redactor.redact(record)[0], at))
        except Exception as error:
            failed.append((record, at, error))
    return done, failed
