"""The log as a file, a piece at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

from playhead_server.api.cells import as_text_cell
from playhead_server.tenancy.audit.models import Entry
from playhead_server.tenancy.audit.serializers import AuditEntrySerializer


def as_json_lines(batches: Iterable[list[Entry]]) -> Iterator[bytes]:
    for batch in batches:
        yield "".join(json.dumps(row) + "\n" for row in AuditEntrySerializer(batch, many=True).data).encode()


def as_csv(batches: Iterable[list[Entry]]) -> Iterator[bytes]:
    columns = list(AuditEntrySerializer().fields)
    yield (",".join(columns) + "\r\n").encode("utf-8-sig")
    for batch in batches:
        file = io.StringIO()
        csv.DictWriter(file, columns).writerows(
            row | {"actor": as_text_cell(row["actor"]), "details": as_text_cell(json.dumps(row["details"]))}
            for row in AuditEntrySerializer(batch, many=True).data
        )
        yield file.getvalue().encode()
