"""From a file's bytes to text, and from a cell to the id in it."""

import codecs
import re

from playhead._errors import UnreadableFile

MAX_BYTES = 16 * 2**20
TOO_LARGE = f"The list is over {MAX_BYTES // 2**20} MiB. Save the column of ids alone, or split it."

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"<?xml", b"<!doctype html", b"<!DOCTYPE html", b"<html")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_PADDING = " \t\r\n\x0b\x0c\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202a\u202c\u202f\u2060\u3000\ufeff"
_QUOTED = re.compile(r"""="(.*)"|'([^']*)'|\u201c(.*)\u201d|\u2018(.*)\u2019""")
# The apostrophes with which an export keeps a spreadsheet from running a formula or rounding a number.
_GUARD = re.compile(
    r"""^'(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[0-9]+(?:[eE][+-]?[0-9]+)?$)|(?<=[;\t])'(?=[ "]*[=+\-@])"""
)


def decoded(data: bytes, notes: list[str]) -> str:
    if len(data) > MAX_BYTES:
        raise UnreadableFile(TOO_LARGE)
    if data.startswith(_WORKBOOKS):
        raise UnreadableFile("This is a workbook or an archive, such as .xlsx. Save the sheet as CSV (UTF-8).")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
        notes.append("The file is not UTF-8, and was read as Windows-1252. Check the ids that have accents.")
    if data.startswith(_DOCUMENTS) or _BINARY.search(text):
        raise UnreadableFile("This is not plain text. Save the list as CSV (UTF-8), or with one id a line.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def trimmed(cell: str) -> str:
    return cell.strip(_PADDING)


def id_in(cell: str) -> str:
    if quoted := _QUOTED.fullmatch(cell):
        return trimmed(quoted[quoted.lastindex or 0])
    return _GUARD.sub("", cell)
