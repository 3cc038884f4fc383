"""The list as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from time import monotonic
from typing import Any, NamedTuple

from playhead_server.api.cells import as_text_cell
from playhead_server.api.fields import iso_time
from playhead_server.conversations.search.pages import list_page
from playhead_server.conversations.summaries import Summary
from playhead_server.crypto.keyring import Keyring
from playhead_server.tenancy.models import Project

MAX_ROWS = 10_000
MAX_SECONDS = 20
_ROWS_AT_ONCE = 1000
_CONTENT = ("external_id", "title", "user_ids", "tags")
_COUNTS = ("trace_count", "event_count", "llm_calls", "error_count", "input_tokens", "cached_tokens", "output_tokens")


class Spreadsheet(NamedTuple):
    content: bytes
    conversation_ids: list[str]
    cut_at: str | None
    """The limit, if one cut it short. The file's last line then says so too."""


def write_csv(project: Project, keyring: Keyring | None, filters: Mapping[str, Any]) -> Spreadsheet:
    columns = ["id", *(_CONTENT if keyring else ()), "start_time", "end_time", "duration_ms", *_COUNTS]
    columns += "cost_usd", "match_event_id"
    file = io.StringIO()
    writer = csv.DictWriter(file, columns, extrasaction="ignore")
    writer.writeheader()
    deadline, room, after, cut = monotonic() + MAX_SECONDS, MAX_ROWS, None, None
    unsearched: Counter[str] = Counter()
    written: list[str] = []
    while cut is None:
        summaries, after, left_out = list_page(project, keyring, filters, after, min(room + 1, _ROWS_AT_ONCE))
        unsearched += left_out
        writer.writerows(map(_row, summaries[:room]))
        written += (str(summary.row.id) for summary in summaries[:room])
        room -= len(summaries)
        if room < 0:
            cut = f"{MAX_ROWS:,} rows"
        elif after is None:
            break
        elif monotonic() > deadline:
            cut = f"{MAX_SECONDS} seconds"
    for cause, count in unsearched.items():
        writer.writerow({"id": f"Incomplete: {count:,} of the conversations could not be searched. {cause}"})
    if cut:
        writer.writerow({"id": f"Incomplete: the export stopped at its limit of {cut}. Narrow the time range."})
    return Spreadsheet(file.getvalue().encode("utf-8-sig", errors="replace"), written, cut)


def _row(summary: Summary) -> dict[str, Any]:
    row = summary.row
    return {
        "id": row.id,
        "external_id": as_text_cell(summary.external_id),
        "title": as_text_cell(summary.title),
        "user_ids": ", ".join(filter(None, map(as_text_cell, summary.user_ids))),
        "tags": ", ".join(filter(None, map(as_text_cell, summary.tags))),
        "start_time": iso_time(row.start_ns),
        "end_time": iso_time(row.end_ns),
        "duration_ms": _decimal(row.duration_us, 3),
        **{name: getattr(row, name) for name in _COUNTS},
        "cost_usd": _decimal(row.cost, 9),
        "match_event_id": as_text_cell(summary.match.event_id if summary.match else None),
    }


def _decimal(small_units: int | None, places: int) -> str | None:
    return None if small_units is None else f"{Decimal(small_units).scaleb(-places).normalize():f}"
