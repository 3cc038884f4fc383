"""Find the ids in a list. Every guess is noted, and one that could erase the wrong people is a question instead."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from playhead._errors import UnreadableFile
from playhead._id_lists.headings import Kind, is_own_export, likely_columns, names_ids, plain
from playhead._id_lists.tables import MAX_COLUMNS, ROWS_ABOVE_HEADER, Rows, json_table, text_rows
from playhead._id_lists.text import decoded, id_in

MAX_IDS = 500_000
EVERY_COLUMN = "all"
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+")
_CUT_SHORT = "Incomplete: the export stopped"
_SHOWN_CHARACTERS = 80


@dataclass(frozen=True)
class Column:
    number: int
    heading: str | None
    examples: list[str]


@dataclass
class IdList:
    ids: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    column: int | None = None
    """The number of the one that was read, from 1."""
    has_header: bool = False
    duplicates: int = 0
    notes: list[str] = field(default_factory=list)
    question: str | None = None
    """Set, and no ids are, until a column is chosen."""


def read_id_list(
    data: bytes, kind: Kind, *, column: str | None = None, header: bool | None = None, separator: str | None = None
) -> IdList:
    """`column` is a heading, a number from 1, or "all". What is None is worked out from the list."""
    found = IdList()
    text = decoded(data, found.notes)
    wanted = plain(column) if column and column != EVERY_COLUMN and not column.isdecimal() else None

    def is_heading(cell: str) -> bool:
        return header is not False and (names_ids(cell) or plain(cell) == wanted)

    headings, rows = json_table(text) or _under_header(
        text_rows(text, separator, is_heading, found.notes), is_heading, bool(header), found.notes
    )
    if not rows:
        raise UnreadableFile("The list has a header, but no ids." if headings else "The list is empty.")
    found.has_header = headings is not None
    if len(rows) == 1 and headings is None and column is None and _filled(rows[0]) > 1:
        found.notes.append("The one line was read as several ids. If it is one id, choose no separator.")
        column = EVERY_COLUMN
    if column == EVERY_COLUMN:
        cells = [cell for row in rows for cell in row]
    else:
        found.columns = _columns(headings or [], rows)
        found.column = _named(column, found.columns) if column else _likely(headings, kind, found)
        if found.column is None:
            return found
        cells = _cells(headings or [], rows, found.column - 1, found.notes)
    _collect(cells, found)
    return found


def _under_header(
    rows: Rows, is_heading: Callable[[str], bool], is_promised: bool, notes: list[str]
) -> tuple[list[str] | None, Rows]:
    top = rows[:ROWS_ABOVE_HEADER]
    headed = [at for at, row in enumerate(top) if any(map(is_heading, row))]
    at = max(headed, key=lambda at: _filled(top[at]), default=0 if is_promised and rows else None)
    if at is None:
        return None, rows
    header, above, below = rows[at], rows[:at], [row for row in rows[at + 1 :] if row != rows[at]]
    if _filled(header) == 1:
        notes.append(f"{_shown(max(header))} was read as a header, not as an id.")
        # A title cannot be told from an id here. Taken for one, it matches nothing and is reported.
        if above:
            notes.append(f"What is above it, from {_shown(max(above[0]))} on, was read as ids.")
        return header, above + below
    has_values = any(re.search(r"^[0-9]+$|[0-9]{3}|@", cell) for cell in header if not is_heading(cell))
    is_lone = len(rows) == 1 and not any(is_heading(cell) and "id" in plain(cell) for cell in header)
    if has_values or is_lone or any(_filled(row) >= _filled(header) for row in above):
        # A row of data that happens to hold a word such as "customer".
        return (rows[0], rows[1:]) if is_promised else (None, rows)
    notes.append(f"The row {_shown(', '.join(header))} was read as a header.")
    if above:
        notes.append(f"Left out what is above the header, from {_shown(max(above[0]))} on.")
    return header, below


def _columns(headings: list[str], rows: Rows) -> list[Column]:
    if max(map(len, rows)) > MAX_COLUMNS:
        raise UnreadableFile(f'The list has over {MAX_COLUMNS} columns. If every cell is an id, choose column "all".')
    examples: dict[int, list[str]] = {at: [] for at, heading in enumerate(headings[:MAX_COLUMNS]) if heading}
    for row in rows:
        for at, cell in enumerate(row):
            if cell and len(seen := examples.setdefault(at, [])) < 3:
                seen.append(cell[:_SHOWN_CHARACTERS])
    named = dict(enumerate(headings))
    return [Column(at + 1, named.get(at) or None, examples[at]) for at in sorted(examples)]


def _named(name: str, columns: list[Column]) -> int:
    numbered = [each for each in columns if str(each.number) == name]
    exact = [each for each in columns if each.heading == name]
    alike = [each for each in columns if each.heading and plain(each.heading) == plain(name)]
    if len(matching := numbered or exact or alike) == 1:
        return matching[0].number
    choices = ", ".join(f"{each.number} ({_shown(each.heading or each.examples[0])})" for each in columns[:20])
    raise UnreadableFile(
        f"The list has {'more than one' if matching else 'no'} column {_shown(name)}. It has {choices}."
    )


def _likely(headings: list[str] | None, kind: Kind, found: IdList) -> int | None:
    likely = likely_columns(headings or [], kind)
    if len(likely) == 1:
        if len(found.columns) > 1 and headings:
            found.notes.append(f"Read column {likely[0] + 1}, {_shown(headings[likely[0]])}.")
        return likely[0] + 1
    if len(found.columns) > 1:
        found.question = "The list has several columns, and it is not clear which one holds the ids."
    elif names_ids(heading := found.columns[0].heading or ""):
        noun = "end users" if kind == "user_ids" else "conversations"
        found.question = f"The list is headed {_shown(heading)}, which does not sound like {noun}."
    return None if found.question else found.columns[0].number


def _cells(headings: list[str], rows: Rows, at: int, notes: list[str]) -> list[str]:
    if is_own_export(headings) and rows[-1][0].startswith(_CUT_SHORT):
        notes.append("This export was cut short, so it lacks some of the conversations that were listed.")
        rows = rows[:-1]
    cells = [row[at] if at < len(row) else "" for row in rows]
    if empty := cells.count(""):
        notes.append(f"Rows that have nothing in that column: {empty:,}.")
    if headings and (wide := next((row for row in rows if any(row[len(headings) :])), None)):
        notes.append(f"A row has more cells than the header, so check its id: {_shown(', '.join(wide))}.")
    if is_own_export(headings) and headings[at : at + 1] == ["user_ids"]:
        if shared := next((cell for cell in cells if ", " in cell), None):
            notes.append(f"Cells such as {_shown(shared)} were read as several end users. Check that they are.")
        return [name for cell in cells for name in cell.split(", ")]
    return cells


def _collect(cells: list[str], found: IdList) -> None:
    ids = [named for cell in cells if (named := id_in(cell))]
    found.ids = list(dict.fromkeys(ids))
    found.duplicates = len(ids) - len(found.ids)
    if not ids:
        raise UnreadableFile("That column is empty.")
    if len(found.ids) > MAX_IDS:
        raise UnreadableFile(f"The list has over {MAX_IDS:,} ids. Split it.")
    if rounded := [each for each in found.ids if _ROUNDED.fullmatch(each)]:
        found.notes.append(
            f"A spreadsheet seems to have rounded {len(rounded):,} of the ids, such as {_shown(rounded[0])}. Their "
            "digits are lost, so they will match nothing. Make the list again with the column formatted as text."
        )
    if len(ids) == 1 and " " in ids[0]:
        found.notes.append("The line was read as one id. If spaces separate its ids, choose that separator.")


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _shown(text: str) -> str:
    return f'"{text[:_SHOWN_CHARACTERS]}"'
