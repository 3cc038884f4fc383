"""From text to rows of cells. Blank rows are left out."""

import csv
import io
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playhead._errors import UnreadableFile
from playhead._id_lists.text import trimmed

Rows = list[list[str]]

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " ", "none": ""}
ROWS_ABOVE_HEADER = 10
MAX_COLUMNS = 500
_DETECTED = "\t;,|"
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*(?:["{\]]|[0-9]+\s*[,\]]\s*(?:[0-9"]|$))|\{\s*")')


def json_table(text: str) -> tuple[list[str] | None, Rows] | None:
    """The header and rows of an array of ids or of objects, or of an object a line. None unless it is JSON."""
    if not _JSON.match(text):
        return None
    read = json.JSONDecoder(parse_int=str, parse_float=str).decode
    try:
        items = read(text) if text.lstrip()[0] == "[" else [read(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError):
        raise UnreadableFile('This begins like JSON, but is not an array such as ["a", "b"].') from None
    if all(item is None or isinstance(item, str) for item in items):
        return None, _tidy([[_json_cell(item)] for item in items])
    if all(isinstance(item, dict) for item in items):
        header = list({name: None for item in items for name, value in item.items() if isinstance(value, str)})
        if 0 < len(header) <= MAX_COLUMNS:
            return header, _tidy([[_json_cell(item.get(name)) for name in header] for item in items])
    raise UnreadableFile('The JSON must be an array of ids, such as ["a", "b"], or of flat objects.')


def text_rows(text: str, separator: str | None, is_heading: Callable[[str], bool], notes: list[str]) -> Rows:
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    if separator is not None:
        return _split(text, SEPARATORS[separator])
    if declared and declared[1] != '"':
        return _split(text, declared[1])
    return _likeliest_rows(text, is_heading, notes)


def _likeliest_rows(text: str, is_heading: Callable[[str], bool], notes: list[str]) -> Rows:
    readings = {"": _split(text, "")}
    refusals = {}
    for candidate in (each for each in _DETECTED if each in text):
        try:
            readings[candidate] = _split(text, candidate)
        except UnreadableFile as error:
            refusals[candidate] = error

    def headings(candidate: str) -> int:
        top = readings[candidate][:ROWS_ABOVE_HEADER]
        width = max((len(row) for row in top if any(map(is_heading, row))), default=0)
        # A separator that the header lacks belongs to the ids.
        return 0 if candidate and width == 1 else width

    def divided(candidate: str) -> int:
        return sum(len(row) > 1 for row in readings[candidate])

    if headings(best := max(readings, key=headings)):
        return readings[best]
    for candidate, refusal in refusals.items():
        if any(is_heading(trimmed(cell)) for cell in text.lstrip().partition("\n")[0].split(candidate)):
            raise refusal
    best = max(readings, key=divided)
    if refusals and not best:
        raise next(iter(refusals.values()))
    # As in auth0|123. Halves of such ids could be other people's; the whole of a row is nobody's.
    if best == "|" and all(len(row) <= 2 for row in readings[best]):
        notes.append("The | was read as part of the ids. If it separates them, choose it as the separator.")
        return readings[""]
    return readings[best]


def _split(text: str, separator: str) -> Rows:
    if not separator:
        return _tidy([[_unquoted(trimmed(line))] for line in text.split("\n")])
    # Strict, or one open quote would swallow the rows after it; but spaces after a closing one are harmless.
    if separator != " ":
        text = re.sub(rf'"[ \xa0]+(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = []
    line = 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error:
        raise UnreadableFile(f"Line {line} has a quote that is not closed, or a cell over 128 KiB.") from None
    return _tidy(rows)


def _unquoted(line: str) -> str:
    is_quoted = len(line) > 1 and line[0] == line[-1] == '"' and '"' not in line[1:-1].replace('""', "")
    return line[1:-1].replace('""', '"') if is_quoted else line


def _json_cell(value: Any) -> str:
    with suppress(UnicodeEncodeError):
        return value.encode().decode() if isinstance(value, str) else ""
    raise UnreadableFile("The JSON holds half of a surrogate pair, which is no character.")


def _tidy(rows: Rows) -> Rows:
    return [cells for row in rows if any(cells := [trimmed(cell) for cell in row])]
