from typing import BinaryIO

from playhead._console import tell
from playhead._errors import PlayheadError
from playhead._id_lists.headings import Kind
from playhead._id_lists.reading import read_id_list
from playhead._id_lists.text import MAX_BYTES
from playhead._render.visible import one_line


def ids_from(file: BinaryIO, kind: Kind, column: str | None, header: bool | None, separator: str | None) -> list[str]:
    found = read_id_list(file.read(MAX_BYTES + 1), kind, column=column, header=header, separator=separator)
    for note in found.notes:
        tell(one_line(note))
    if found.question:
        for each in found.columns:
            tell(one_line(f"  {each.number}  {each.heading or '(no heading)'}: {', '.join(each.examples)}"))
        raise PlayheadError(
            f"{found.question} Choose with --column NAME_OR_NUMBER. Use --column all if every cell is an id, or "
            "--separator none if every line is one."
        )
    repeats = f" Repeats left out: {found.duplicates:,}." if found.duplicates else ""
    tell(one_line(f"Ids in the list: {len(found.ids):,}, beginning with {', '.join(found.ids[:3])}.{repeats}"))
    return found.ids
