"""Make text safe to print: a character that would act on a terminal, or hide, becomes its escape."""

import re

_UNSEEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, other than the tab and the line feed
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # they reorder what follows
    r"\u2028\u2029\ud800-\udfff\U000e0000-\U000e007f]"  # separators, lone surrogates and invisible tags
)


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(value: object) -> str:
    return visible(str(value)).replace("\n", "\\n").replace("\t", "\\t")
