import time
from itertools import takewhile
from typing import Any

from playhead_server.analysis.findings import find_all
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.dialects.prices import NANO

MOST_SECONDS = 20
MOST_FINDINGS = 500


def findings_of(replay: Replay) -> dict[str, Any]:
    """As the API answers. The rules read every prompt, so a huge conversation is read as far as time allows."""
    deadline = time.monotonic() + MOST_SECONDS
    read = []

    def has_time(step: object) -> bool:
        if is_early := time.monotonic() < deadline:
            read.append(step)
        return is_early

    found = find_all(map(replay.seen, takewhile(has_time, replay.steps)))
    results = [
        {
            "code": finding.code,
            "title": finding.title,
            "message": finding.message,
            "event_ids": finding.event_ids,
            "tokens": finding.tokens,
            "cost_usd": None if finding.cost is None else finding.cost / NANO,
        }
        for finding in found[:MOST_FINDINGS]
    ]
    is_complete = len(read) == len(replay.steps) and len(found) <= MOST_FINDINGS
    return {"results": results, "next": None, "steps_read": len(read), "is_complete": is_complete}
