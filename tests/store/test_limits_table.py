"""The figures in docs/limits.md are the code's."""

import re
from importlib import import_module
from pathlib import Path

import pytest

TABLE = (Path(__file__).parents[2] / "docs/limits.md").read_text()
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
# The start of a row; a module, in the service unless it begins with _; and its constants, in the row's order.
ROWS = [
    ("Values in a JSON body", "otlp.limits", "MAX_BODY_VALUES"),
    ("Request, as sent", "otlp.limits", "MAX_REQUEST_BYTES"),
    ("Spans or log records in a request", "otlp.limits", "MAX_SPANS_PER_REQUEST"),
    ("Protobuf fields", "otlp.limits", "MAX_FIELDS"),
    ("Resource attributes", "otlp.limits", "MAX_REPEATED_ORIGIN_BYTES"),
    ("Compressed streams", "otlp.compression", "_MAX_STREAMS"),
    ("Exports that wait", "ingest.crowding", "WAITING_ROOM _LONGEST_WAIT_SECONDS"),
    ("Spans in a trace", "conversations.capacity", "MAX_SPANS_A_TRACE SPARE_ROOTS"),
    ("Log records in a trace", "conversations.capacity", "MAX_LOGS_A_TRACE"),
    ("Events in a conversation", "conversations.timeline", "MAX_EVENTS_READ_WHOLE"),
    ("Span name", "conversations.readings", "MAX_LABEL_LENGTH"),
    ("Conversation or end-user id", "conversations.texts", "MAX_SHOWN_LENGTH"),
    ("JSON within an attribute", "dialects.coerce", "MAX_JSON_DEPTH"),
    ("Page |", "api.paging", "MAX_PAGE"),
    ("Export, uncompressed", "conversations.exports.limits", "MAX_EXPORT_BYTES"),
    ("Compare", "conversations.comparison.comparing", "MAX_EVENTS"),
    ("Findings", "conversations.inspection.findings", "MOST_FINDINGS MOST_SECONDS"),
    ("Buckets", "metrics.periods", "MAX_BUCKETS"),
    ("Time range", "metrics.queries", "_MOST_HOURS_FROM_EVENTS"),
    ("Groups", "metrics.dashboard", "MAX_GROUPS MAX_OPERATIONS"),
    ("New span names", "metrics.series", "MAX_NEW_NAMES_A_DAY MAX_NEW_SERIES_A_DAY"),
    ("Query", "analysis.search.query", "MAX_QUERY_LENGTH MAX_CLAUSES"),
    ("CSV", "conversations.search.spreadsheet", "MAX_ROWS MAX_SECONDS"),
    ("Saved views", "conversations.saved_views.limits", "MOST_IN_A_PROJECT MAX_NAME_LENGTH MAX_FILTER_BYTES"),
    ("A note", "conversations.annotations.limits", "MAX_TEXT_LENGTH"),
    ("Holds", "conversations.keeps.actions", "MAX_HOLDS_A_CONVERSATION MAX_REASON_LENGTH"),
    ("Ids in one erasure", "lifecycle.erasure.serializers", "MAX_IDS"),
    ("Patterns", "redaction.serializers", "MAX_PATTERNS MAX_PATTERN_LENGTH"),
    ("Rules", "alerts.limits", "MAX_RULES MAX_DESTINATIONS"),
    ("Request body", "gateway.limits", "MAX_REQUEST_BYTES"),
    ("A response's recording", "gateway.limits", "MAX_RECORDED_RESPONSE_BYTES"),
    ("Body of a plan", "experiments.limits", "MAX_VALUES_BYTES"),
    ("Experiments on", "experiments.limits", "MAX_EXPERIMENTS_A_CONVERSATION MAX_OPEN_EXPERIMENTS"),
    ("Open tries", "experiments.again.limits", "MAX_OPEN_TRIES_OF_A_TENANT MAX_OPEN_TRIES"),
    ("Steps in a recording", "failures.limits", "MAX_JUDGED_STEPS"),
    ("One JSON request", "_files.limits", "MAX_JSON_CHARACTERS MAX_JSON_VALUES"),
    ("One protobuf frame", "_files.limits", "MAX_RESOURCE_BYTES"),
    ("Scopes in a resource", "_files.limits", "MAX_MEMBERS"),
    ("A JSON export", "_replay.bundle", "MAX_BYTES _MAX_UNPACKED_BYTES"),
    ("JSON values in an export", "_replay.document", "MAX_VALUES"),
    ("A span |", "_wire", "MAX_REQUEST_BYTES"),
    ("Spans waiting", "_export.backlog", "MAX_BYTES"),
]


@pytest.mark.parametrize(("start", "module", "names"), ROWS, ids=[row[0] for row in ROWS])
def test_a_row_has_the_figures_of_the_code(start, module, names):
    [row] = [line for line in TABLE.splitlines() if line.startswith(f"| {start}")]
    written = re.findall(r"(\d[\d,]*(?:\.\d+)?)(?: ([KMG]iB))?", row.split("|")[2])
    figures = [float(digits.replace(",", "")) * UNITS[unit] for digits, unit in written]
    code = import_module(f"{'playhead' if module.startswith('_') else 'playhead_server'}.{module}")
    constants = [getattr(code, name) for name in names.split()]

    assert figures[: len(constants)] == constants
