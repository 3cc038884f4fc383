"""The dashboard, the list, search and explanations over HTTP, about the hour that `loading` sends."""

from collections.abc import Callable
from datetime import UTC, datetime
from timeit import timeit
from typing import Any
from urllib.parse import urlsplit

from bench.loading import RARE_CONVERSATION, RARE_WORD
from tests.support.client import Project

RUNS = 7
CAUSE = "db.namespace=kb-eu"
Query = tuple[Callable[[], Any], Callable[[Any], bool]]


def queries(project: Project, start_ns: int) -> dict[str, Query]:
    """Each with a check of its answer."""

    def minutes(first: int, stop: int) -> dict[str, Any]:
        start, end = (datetime.fromtimestamp(start_ns // 10**9 + 60 * at, UTC).isoformat() for at in (first, stop))
        return {"from": start, "to": end}

    def get(route: str, query: dict[str, Any]) -> Callable[[], Any]:
        return lambda: project.get(f"/projects/{project.id}/{route}", **query)

    def search(body: dict[str, Any], *, to_the_end: bool = False) -> Callable[[], Any]:
        return lambda: _search(project, body, to_the_end)

    def shows_incident(found: Any) -> bool:
        return [departure["name"] for departure in found["departures"][:1]] == ["search_kb"]

    def names_cause(found: Any) -> bool:
        return [factor["filter"] for factor in found["factors"][:1]] == [{"attribute": [CAUSE]}]

    def are_slow(results: Any) -> bool:
        return bool(results) and all(one["match"]["duration_ms"] >= 400 for one in results)

    hour, day, incident = minutes(0, 60), minutes(120 - 24 * 60, 120), minutes(30, 36)
    slow = incident | {"kind": "query.execute", "name": "search_kb", "min_duration_ms": 400}
    affected = _search(project, minutes(32, 34) | {"name": "search_kb", "min_duration_ms": 800}, False)[0]
    peers = f"/conversations/{affected['id']}/events/{affected['match']['event_id']}/peers"
    return {
        "dashboard, the hour": (get("dashboard", hour), shows_incident),
        "dashboard, 24 hours": (get("dashboard", day), shows_incident),
        "costliest": (get("costliest", day), lambda found: bool(found["conversations"] and found["end_users"])),
        "list": (get("conversations", {}), lambda found: bool(found["results"])),
        "drill-down": (search(slow), are_slow),
        "drill-down, with the attribute": (search(slow | {"attribute": [CAUSE]}), are_slow),
        "a rare word": (
            search({"q": RARE_WORD}, to_the_end=True),
            lambda results: [one["external_id"] for one in results] == [RARE_CONVERSATION],
        ),
        "an absent word": (search({"q": "xylyxylyx"}, to_the_end=True), lambda results: results == []),
        "explanation": (get("explain", slow), names_cause),
        "explanation, of a bare window": (get("explain", incident), names_cause),
        "explanation, of the hour's turns": (
            get("explain", hour | {"turns": "true", "min_duration_ms": 3000}),
            lambda found: found["selected"] > 0 and found["baseline"] > 0,
        ),
        "peers": (lambda: project.get(peers), lambda found: found["verdict"] == "incident"),
    }


def _search(project: Project, body: dict[str, Any], to_the_end: bool) -> list[Any]:
    """Up to the first page with results, or else all of them."""
    results: list[Any] = []
    path: str | None = f"/projects/{project.id}/conversations/search"
    while path and (to_the_end or not results):
        if (answer := project.call("POST", path, body)).status != 200:
            raise SystemExit(f"A search was answered with {answer.status}: {answer.body!r}")
        page = answer.json()
        results += page["results"]
        path = page["next"] and urlsplit(page["next"])._replace(scheme="", netloc="").geturl()
    return results


def time_queries(project: Project, start_ns: int) -> dict[str, list[float]]:
    """In milliseconds. The first run of each is checked and not timed, as it also warms the server."""
    times: dict[str, list[float]] = {}
    for name, (ask, is_right) in queries(project, start_ns).items():
        if not is_right(ask()):
            raise SystemExit(f"A wrong answer: {name}.")
        times[name] = [timeit(ask, number=1) * 1000 for _ in range(RUNS)]
    return times
