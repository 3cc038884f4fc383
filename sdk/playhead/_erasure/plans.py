"""From ids to the requests that erase them, and what those would remove."""

import json
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from playhead._batches import batches
from playhead._erasure.api import Api, Json
from playhead._errors import PlayheadError

IDS_A_REQUEST = 10_000
_BYTES_A_REQUEST = 900_000
_TOTALS = ("conversations", "turns", "events", "pinned", "other_end_users")


@dataclass
class Plan:
    requests: list[Json] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    projects: Counter[str] = field(default_factory=Counter)
    held: list[Json] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    pending_batches: int = 0
    unsearched: Counter[str] = field(default_factory=Counter)
    """By cause, the conversations that a search could not read."""

    def add(self, api: Api, kind: str, ids: list[str], **more: str) -> None:
        for part in parts(ids):
            self.requests.append(request := {kind: part, **more})
            preview = _preview(api, request)
            self.totals.update({name: preview[name] for name in _TOTALS})
            for project in preview["projects"]:
                self.projects[project["name"]] += project["conversations"]
            self.held += [each for each in preview["held"] if each not in self.held]
            self.unmatched += preview["unmatched"]
            self.pending_batches = preview["pending_batches"]


def parts(ids: list[str]) -> Iterator[list[str]]:
    return batches(ids, lambda each: len(json.dumps(each)) + 2, most_bytes=_BYTES_A_REQUEST, most_items=IDS_A_REQUEST)


def plan_users(api: Api, ids: list[str]) -> Plan:
    plan = Plan()
    plan.add(api, "user_ids", ids)
    return plan


def plan_search(api: Api, text: str, project: Json) -> Plan:
    plan = Plan()
    found: list[str] = []
    for page in api.pages(f"/projects/{project['id']}/conversations/search", {"q": text}):
        found += (each["id"] for each in page["results"])
        for each in page["unsearched"]:
            plan.unsearched[each["cause"]] += each["conversations"]
    plan.add(api, "conversation_ids", list(dict.fromkeys(found)))
    return plan


def plan_conversations(api: Api, ids: list[str], project: Json | None) -> Plan:
    """An id is Playhead's or the sender's. Senders use UUIDs too, so only a look-up tells which."""
    as_uuid = {each: canonical for each in ids if (canonical := _as_uuid(each))}
    own = _matched(api, "conversation_ids", list(dict.fromkeys(as_uuid.values())))
    senders = [each for each in ids if as_uuid.get(each) not in own]
    plan = Plan()
    plan.add(api, "conversation_ids", sorted(own))
    if senders and (project := project or _project_with(api, senders)):
        plan.add(api, "external_ids", senders, project_id=project["id"])
    else:
        plan.unmatched += senders
    return plan


def _project_with(api: Api, external_ids: list[str]) -> Json | None:
    having = [each for each in api.projects if _matched(api, "external_ids", external_ids, project_id=each["id"])]
    if len(having) > 1:
        names = ", ".join(each["slug"] for each in having)
        raise PlayheadError(f"Several projects have conversations with these ids: {names}. Name one with --project.")
    return having[0] if having else None


def _matched(api: Api, kind: str, ids: list[str], **more: str) -> set[str]:
    return set(ids).difference(*(_preview(api, {kind: part, **more})["unmatched"] for part in parts(ids)))


def _preview(api: Api, request: Json) -> Json:
    return api.json(f"{api.tenant}/erasures/preview", request)


def _as_uuid(text: str) -> str | None:
    try:
        return str(uuid.UUID(text))
    except ValueError:
        return None
