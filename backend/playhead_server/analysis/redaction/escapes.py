"""Read through the escapes of text that cannot be parsed, such as a Python repr or JSON that was cut short."""

import re
from bisect import bisect_left

_ESCAPE = re.compile(r"""\\(?<!\\\\)\\*+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt/"']))""")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class Unescaped:
    def __init__(self, source: str) -> None:
        self._positions: list[int] = []
        self._saved = [0]
        self.text = _ESCAPE.sub(self._decode, source) if "\\" in source else source

    def _decode(self, escape: re.Match[str]) -> str:
        self._positions.append(escape.start() - self._saved[-1])
        self._saved.append(self._saved[-1] + len(escape[0]) - 1)
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else _CONTROLS.get(escape[3], escape[3])

    def in_source(self, position: int) -> int:
        return position + self._saved[bisect_left(self._positions, position)]
