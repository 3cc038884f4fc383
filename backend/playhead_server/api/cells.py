"""Text that stays text when a CSV file is opened in a spreadsheet."""

import re

_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\u200b\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]")
# Where a spreadsheet separates cells by something other than commas, a new one may begin inside the text.
_FORMULA_WITHIN = re.compile(r"""[;\t\r\n](?=[ "]*[=+\-@])""")
# A spreadsheet would round it, shorten it to an exponent or drop its zeros.
_FRAGILE_NUMBER = re.compile(r"\s*(?:[0-9]{12,}|0[0-9]+|[0-9]+[eE][+-]?[0-9]+)\s*")


def as_text_cell(text: str | None) -> str | None:
    text = text and _FORMULA_WITHIN.sub("\\g<0>'", text)
    return f"'{text}" if text and (_FORMULA.match(text) or _FRAGILE_NUMBER.fullmatch(text)) else text
