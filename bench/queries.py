"""Time the dashboard, the list, search and explanations over HTTP, on PostgreSQL, at several sizes.

python -m bench.queries [--events 100000,1000000] [--keep FOLDER] [--json]
"""

import argparse
import json
import platform
import statistics
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

from bench.loading import RARE_CONVERSATION, RARE_WORD, loaded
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


def timed(ask: Callable[[], Any], is_right: Callable[[Any], bool]) -> dict[str, Any]:
    """The first run is checked and not timed, as it also warms the server."""
    was_right, times = is_right(ask()), []
    for _ in range(RUNS):
        started = time.perf_counter()
        ask()
        times.append((time.perf_counter() - started) * 1000)
    return {"median ms": round(statistics.median(times), 1), "slowest ms": round(max(times), 1), "right": was_right}


def measure(events: int, keep: Path | None) -> dict[str, Any]:
    with loaded(events, keep) as (project, start_ns):
        times = {name: timed(*query) for name, query in queries(project, start_ns).items()}
        return {"events": project.stats()["events"], "queries": times}


def table(sizes: list[dict[str, Any]], ratios: dict[str, float]) -> str:
    lines = [f"{'ms: median (slowest)':34}" + "".join(f"{size['events']:>13,} events" for size in sizes) + "   ratio"]
    for name, ratio in ratios.items():
        cells = ("{median ms:.0f} ({slowest ms:.0f})".format_map(size["queries"][name]) for size in sizes)
        lines.append(f"{name:34}" + "".join(f"{cell:>20}" for cell in cells) + f"{ratio:8.2f}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--events", type=lambda text: sorted(map(int, text.split(","))), default="100000,1000000")
    parser.add_argument("--keep", type=Path, help="keep the loaded databases here, and use those that are here")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    sizes = [measure(events, arguments.keep and arguments.keep.resolve()) for events in arguments.events]
    smallest, largest = sizes[0]["queries"], sizes[-1]["queries"]
    ratios = {name: round(largest[name]["median ms"] / smallest[name]["median ms"], 2) for name in smallest}
    machine = f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    results = {"machine": machine, "sizes": sizes, "ratios": ratios}
    print(json.dumps(results) if arguments.json else f"{machine}\n{table(sizes, ratios)}")
    if wrong := [name for name in ratios if not all(size["queries"][name]["right"] for size in sizes)]:
        raise SystemExit(f"Wrong answers: {'; '.join(wrong)}.")


if __name__ == "__main__":
    main()
