"""Put a bundle's notes, tags and scores back on its conversation, once its spans are in."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from playhead._batches import batches
from playhead._files.pieces import JSON, Fault, Place
from playhead._http.answers import explanation
from playhead._http.service import Service
from playhead._replay.bundle import ANNOTATION_LISTS

# Half of the service's limit on a body.
_BATCH_BYTES = 512 * 1024
_BATCH_ITEMS = 500
_NOT_INDEXED_YET = 409

_Item = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Annotations:
    trace_ids: list[str]
    items: list[_Item]
    """Each with the name of its list."""

    @classmethod
    def of(cls, listed: dict[str, Any]) -> "Annotations":
        return cls(listed["trace_ids"], [(name, item) for name in ANNOTATION_LISTS for item in listed[name]])


def restore(annotations: Annotations, service: Service, report: Callable[[Fault], None]) -> Counter[str]:
    """How many of each list the conversation now has from the bundle."""
    restored: Counter[str] = Counter()
    waiting = list(_batches(annotations.items))[::-1] if annotations.trace_ids else []
    while waiting:
        batch = waiting.pop()
        lists = {name: [item for within, item in batch if within == name] for name in ANNOTATION_LISTS}
        body = json.dumps({"trace_id": annotations.trace_ids[0], **lists}).encode()
        response = service.request(
            "POST", "/api/v1/imports/annotations", body, {"Content-Type": JSON}, also_busy=_NOT_INDEXED_YET
        )
        if response.status_code in (200, 201) and response.headers.get("Content-Type", "").startswith(JSON):
            restored.update(name for name, _ in batch)
        elif response.status_code not in (400, 409, 413, 422):
            raise service.unexpected(response)
        elif len(batch) > 1:
            waiting += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        else:
            report(Fault(Place(), f"one of the {batch[0][0]} was left out ({explanation(response).rstrip('.')})"))
    return restored


def _batches(items: list[_Item]) -> Iterator[list[_Item]]:
    return batches(items, lambda item: len(json.dumps(item)), most_bytes=_BATCH_BYTES, most_items=_BATCH_ITEMS)
