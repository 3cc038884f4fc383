"""An hour of turns, each with a retrieval, a tool and a model call, of which some minutes go wrong."""

import random
import uuid
from collections import defaultdict

from playhead_server.api.fields import iso_time
from tests.support.spans import START_NS, agent, chat, span

MINUTE = 60_000
# START_NS is 40 seconds into a minute.
_ON_THE_MINUTE = 20_000


def minute(number):
    return iso_time(START_NS + (_ON_THE_MINUTE + number * MINUTE) * 10**6)


def window(first, stop):
    return {"from": minute(first), "to": minute(stop)}


def send_incidents(project, turns=900):
    """Minutes 10-16: an index is slow. 25-31: a tier's tool fails. 40-46: a model is slow. 50-56: a release's tool."""
    rng, by_resource = random.Random(1), defaultdict(list)
    for trace in range(1, turns + 1):
        now = 60 * (trace - 1) / turns
        placed = {"trace": trace, "at": _ON_THE_MINUTE + int(now * MINUTE)}
        index, tier = rng.choice(["kb-us", "kb-eu", "kb-ap"]), rng.choice([1, 2, 3])
        model, release = rng.choice(["gpt-4o", "gpt-4o-mini"]), rng.choice(["1.0", "1.0", "1.1"])
        slow = (
            10 <= now < 16 and index == "kb-eu",
            50 <= now < 56 and release == "1.1",
            40 <= now < 46 and model == "gpt-4o",
        )
        search, lookup, call = (int(100 * rng.lognormvariate(0, 0.2)) * (12 if is_slow else 1) for is_slow in slow)
        fails = 25 <= now < 31 and tier == 3
        retrieval = {"openinference.span.kind": "RETRIEVER", "db.namespace": index, "cache.hit": rng.random() < 0.5}
        tool = {"openinference.span.kind": "TOOL", "request": str(uuid.UUID(int=rng.getrandbits(128)))}
        tool |= {"error.type": "Timeout", "output.value": "failed"} if fails else {}
        by_resource[release].append(
            (
                agent(1, f"talk-{trace}", f"user-{index}", more={"tier": tier}, lasts=search + lookup + call, **placed),
                span(2, "search", retrieval, parent=1, lasts=search, **placed),
                span(3, "lookup", tool, parent=1, lasts=lookup, error="no" if fails else None, **placed),
                chat(4, (call, 10), name=f"chat {model}", model=model, parent=1, lasts=call, **placed),
            )
        )
    for release, sent in by_resource.items():
        resource = {"service.name": "support", "service.version": release}
        project.send(*(one for turn in sent for one in turn), resource=resource)
    project.settle()
    return project
