"""Read single keys from a POSIX terminal, and keep one line at its foot for prompts."""

import codecs
import os
import re
import select
import shutil
import signal
import sys
import termios
import tty
from collections import deque
from contextlib import suppress
from types import TracebackType
from typing import Self

from playhead._render.visible import one_line

ENTER, ESCAPE, END_OF_INPUT = "\n", "\x1b", "\x04"
_BACKSPACES = ("\x7f", "\b")
_KEY = re.compile(r"(?s)\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)|.")
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_NAMES = {"\r": ENTER, **{f"\x1b{mode}{letter}": name for mode in "[O" for letter, name in _ARROWS.items()}}
_CLEAR_LINE = "\r\x1b[K"


class Keyboard:
    def __enter__(self) -> Self:
        self._terminal = sys.stdin.fileno()
        self._decode = codecs.getincrementaldecoder(sys.stdin.encoding)("replace").decode
        self._typed: deque[str] = deque()
        self._settings = termios.tcgetattr(self._terminal)
        self._handlers = {
            # A shell puts its own settings back when Ctrl-Z suspends the program.
            signal.SIGCONT: signal.signal(signal.SIGCONT, lambda *_: self._take_over()),
            signal.SIGTERM: signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number)),
        }
        self._take_over()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        # The terminal may be gone.
        with suppress(termios.error, OSError):
            termios.tcsetattr(self._terminal, termios.TCSADRAIN, self._settings)
            self.prompt("")

    def key(self, timeout: float | None = None) -> str | None:
        """None if none is pressed in time."""
        while not self._typed:
            if not select.select([self._terminal], [], [], timeout)[0]:
                return None
            try:
                data = os.read(self._terminal, 4096)
            except OSError:
                data = b""
            self._typed.extend(_KEY.findall(self._decode(data)) if data else END_OF_INPUT)
        key = self._typed.popleft()
        return _NAMES.get(key, key)

    def line(self, question: str) -> str | None:
        """None if it is called off."""
        answer = ""
        while True:
            self.prompt(question + answer)
            key = self.key()
            if key == ENTER:
                return answer
            if key in (None, ESCAPE, END_OF_INPUT):
                return None
            if key in _BACKSPACES:
                answer = answer[:-1]
            elif key and len(key) == 1 and key.isprintable():
                answer += key

    def prompt(self, text: str) -> None:
        # Only the last row of a wrapped line could be cleared.
        print(_CLEAR_LINE + one_line(text)[: shutil.get_terminal_size().columns - 1], end="", flush=True)

    def show(self, text: str) -> None:
        """Above the prompt. The text must already be safe."""
        print(f"{_CLEAR_LINE}\n{text}", flush=True)

    def _take_over(self) -> None:
        # Not the default, which would discard keys that were typed ahead.
        tty.setcbreak(self._terminal, termios.TCSANOW)
