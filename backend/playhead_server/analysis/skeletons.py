"""Text reduced to what survives being pasted, re-indented, quoted or escaped: its words and numbers, as UTF-8.

Two texts are taken for the same if their skeletons are. That makes JSON, Python's repr and `key: value` lines alike.
"""

import html
import re
import string
from bisect import bisect_right
from collections.abc import Iterator

# Any number of backslashes, since JSON is often inside JSON.
_ESCAPE = (
    r"\\++(?:u(?P<high>[dD][89abAB][0-9a-fA-F]{2})\\++u(?P<low>[dD][c-fC-F][0-9a-fA-F]{2})"
    r"|u(?P<code>[0-9a-fA-F]{4})|x(?P<byte>[0-9a-fA-F]{2})|(?P<plain>[nrt\"'/]))?"
    r"|&(?:amp;)*+(?P<entity>(?:lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});)?"
)
_ESCAPES = re.compile(_ESCAPE)
_WIDE_MARKS = r"\xa0\xad\u2000-\u206f\u3000\ufeff"
_KEPT = rf"[^\x00-/:-@\[-`{{-\x7f{_WIDE_MARKS}]"
# A sign and a decimal point are kept, since -1.50 is not 150.
_IN_A_NUMBER = r"-(?=[0-9])|(?<=[0-9])\.(?=[0-9])"
_OUTSIDE_A_NUMBER = re.compile(rb"[-.](?:(?![0-9])|(?<=[^0-9]\.)|(?<=^\.))")
_WIDE = re.compile(f"[{_WIDE_MARKS}]")
_RUNS = re.compile(f"(?P<run>(?:{_KEPT}++|{_IN_A_NUMBER})++)|{_ESCAPE}")
_CHARACTERS = re.compile(f"{_ESCAPE}|(?P<run>.)", re.DOTALL)
_IS_KEPT = re.compile(_KEPT).match
_DROPPED = bytes(code for code in range(128) if chr(code) not in string.ascii_letters + string.digits + "-.")
_PLAIN = {"n": "\n", "r": "\r", "t": "\t"}
_MOST_MARKS = 64
_SHINGLE = 12
_SHINGLED = 4096


def _meaning(escape: re.Match[str]) -> str:
    if escape["plain"]:
        return _PLAIN.get(escape["plain"], escape["plain"])
    if escape["high"]:
        return bytes.fromhex(escape["high"] + escape["low"]).decode("utf-16-be")
    if digits := escape["code"] or escape["byte"]:
        return "\ufffd" if 0xD800 <= (code := int(digits, 16)) < 0xE000 else chr(code)
    return html.unescape("&" + escape["entity"]) if escape["entity"] else escape[0][0]


def unescaped(text: str) -> str:
    return _ESCAPES.sub(_meaning, text) if "\\" in text or "&" in text else text


def _bones(plain: str) -> bytes:
    narrow = plain if plain.isascii() else _WIDE.sub(" ", plain)
    return _OUTSIDE_A_NUMBER.sub(b"", narrow.encode(errors="replace")).translate(None, _DROPPED)


def skeleton(text: str) -> bytes:
    return _bones(unescaped(text))


def shingles(bones: bytes) -> set[bytes]:
    """Overlapping runs from the start of a skeleton. Texts that share most of theirs say nearly the same."""
    start = bones[:_SHINGLED].lower()
    return {start[at : at + _SHINGLE] for at in range(max(len(start) - _SHINGLE, 0) + 1)} - {b""}


class Positions:
    """Finds in a text what was found in its skeleton."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offsets: list[int] = []
        self._runs: list[tuple[int, int, bytes | None]] = []
        self._unread = _RUNS.finditer(text)
        self._length = 0

    def start(self, offset: int) -> int:
        within, start, _, bones = self._run_at(offset)
        return start if bones is None else start + len(bones[:within].decode(errors="ignore"))

    def end(self, offset: int) -> int:
        within, start, end, bones = self._run_at(offset - 1)
        return end if bones is None else start + len(bones[: within + 1].decode(errors="ignore"))

    def _run_at(self, offset: int) -> tuple[int, int, int, bytes | None]:
        # The runs fall short of the skeleton only where a number's digits are themselves escaped.
        while self._length <= offset and (found := next(self._unread, None)):
            if bones := _bones(found["run"] or _meaning(found)):
                self._offsets.append(self._length)
                self._runs.append((*found.span(), bones if found["run"] else None))
                self._length += len(bones)
        index = bisect_right(self._offsets, offset) - 1
        return offset - self._offsets[index], *self._runs[index]


def widened(text: str, start: int, end: int, original: str) -> tuple[int, int]:
    """A match of `original` grown over the punctuation at its ends, which a skeleton leaves out."""
    plain = unescaped(original)
    before = _characters(text, max(start - _MOST_MARKS, 0), start)
    opening = "".join(_marks(plain)).removesuffix("-" if text.startswith("-", start) else "")
    for mark, (meaning, at, _) in zip(reversed(opening), reversed(list(before)), strict=False):
        if not _alike(mark, meaning):
            break
        start = at
    after = _characters(text, end, end + _MOST_MARKS)
    for mark, (meaning, _, to) in zip(reversed(list(_marks(plain[::-1]))), after, strict=False):
        if not _alike(mark, meaning):
            break
        end = to
    return start, end


def _marks(plain: str) -> Iterator[str]:
    for character in plain[:_MOST_MARKS]:
        if _IS_KEPT(character):
            return
        yield character


def _characters(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    return ((found["run"] or _meaning(found), *found.span()) for found in _CHARACTERS.finditer(text, start, end))


def _alike(one: str, other: str) -> bool:
    return one == other or {one, other} == {'"', "'"}
