"""Runs are repeats of each other only on request, since the code may have changed between two runs of one plan."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any
from uuid import UUID

import msgspec
from rest_framework.exceptions import ParseError

from playhead_server.conversations.models import Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.experiments.models import Experiment, Purpose
from playhead_server.experiments.secrecy import ExperimentSecret


def first_of_series(keyring: Keyring, parent: Conversation, plan: Mapping[str, Any]) -> UUID | None:
    if (repeat_of := plan.get("repeat_of")) is None:
        return None
    own = Experiment.objects.filter(branch__parent_id=parent.id, purpose=Purpose.EXPERIMENT)
    if (earlier := own.filter(id=repeat_of).first()) is None:
        raise ParseError("repeat_of: This conversation has no such experiment.")
    planned = {
        "hold": earlier.hold,
        "edits": ExperimentSecret.EDITS.decrypt(keyring, earlier.id, earlier.encrypted_edits),
        "pauses": earlier.paused_steps,
        "checkpoint_id": ExperimentSecret.CHECKPOINT_ID.decrypt(keyring, earlier.id, earlier.encrypted_checkpoint_id),
    }
    for (name, then), now in zip(_gist(planned).items(), _gist(plan).values(), strict=True):
        if then != now:
            raise ParseError(f"repeat_of: A repeat has the same plan, and this one differs in `{name}`.")
    return earlier.repeat_of or earlier.id


def _gist(plan: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "hold": plan.get("hold", "all"),
        "edits": msgspec.json.encode(sorted(plan.get("edits", []), key=itemgetter("event_id")), order="sorted"),
        "pauses": set(plan.get("pauses", [])),
        "checkpoint_id": plan.get("checkpoint_id"),
    }
