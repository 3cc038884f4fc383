"""Put users' text into GitHub's Markdown so that it stays text."""

import html
import re

from playhead._render.visible import one_line, visible

# GitHub makes mentions, references, links, emoji and formulas of these even when they are escaped, but not in code.
_NEEDS_CODE = re.compile(r"[@<]|#\w|&#?\w+;|://|www\.|:[\w+-]+:|\$(?![\d.,]+\W*$)|\bGH-\d", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]~|>#$]|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+=:]|(?<=\d)[.)](?!\d))")


def code(value: object) -> str:
    """Not for a table's cell, which renderers split differently."""
    text = one_line(value)
    ticks = _longer_than_any_run(text, 1)
    padding = " " if not text or text[0] in "` " or text[-1] in "` " else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def html_code(value: object) -> str:
    """For use within an HTML tag, where Markdown is not read."""
    return f"<code>{html.escape(one_line(value), quote=False)}</code>"


def fenced(text: str) -> str:
    fence = _longer_than_any_run(text, 3)
    return f"{fence}text\n{visible(text)}\n{fence}"


def prose(text: str) -> str:
    """On one line."""
    words = visible(text).split()
    line = " ".join(code(word) if _NEEDS_CODE.search(word) else _MARKUP.sub(r"\\\g<0>", word) for word in words)
    return _OPENS_A_BLOCK.sub(r"\1\\\2", line)


def quoted(text: str) -> str:
    """As a quotation, which wraps, unless the text has a layout to keep."""
    if "```" in text or re.search(r"^(?:  |\t)", text, re.MULTILINE):
        return fenced(text)
    return "  \n".join(f"> {prose(line)}" for line in text.split("\n"))


def _longer_than_any_run(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
