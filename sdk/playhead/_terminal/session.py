"""Step through a recording with single keys. Steps print one below another, so that scrollback works."""

import json
import os
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable

import click

from playhead._render import labels
from playhead._render.sections import Section
from playhead._render.text import step_text
from playhead._render.visible import visible
from playhead._replay.frames import Frame
from playhead._replay.replayer import Replayer
from playhead._terminal.finding import index_named, mentions
from playhead._terminal.keyboard import END_OF_INPUT, ENTER, Keyboard

_SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
# In the original time: an end user's pause is squeezed, and steps that began together are still seen apart.
_SHORTEST_WAIT_MS, _LONGEST_WAIT_MS = 100, 2000
_SHOWN_LINES, _SHOWN_LENGTH = 12, 1200
_HELP = """\
  n, Enter, Right   next step            b, p, Left   back
  Space             play or pause        +, -         faster, slower
  g                 go to a step         /            find (empty: the same again)
  e                 next error           c            next breakpoint
  w                 whole payload        ?, h         these keys
  q                 quit"""


def step_through(replayer: Replayer, first: int) -> None:
    frames = list(replayer.play())
    if not frames:
        print("\nNo step passes the filters.")
        return
    with Keyboard() as keyboard:
        _Session(replayer, frames, keyboard).run(first)


class _Session:
    def __init__(self, replayer: Replayer, frames: list[Frame], keyboard: Keyboard) -> None:
        self._recording, self._speed = replayer.recording, replayer.speed
        self._frames, self._keyboard = frames, keyboard
        self._at = 0
        self._playing = False
        self._shown_at = 0.0
        self._remark = self._sought = ""

    def run(self, first: int) -> None:
        actions: dict[str, Callable[[], None]] = {
            **dict.fromkeys(("n", ENTER, "right", "down"), lambda: self._move(self._at + 1)),
            **dict.fromkeys(("b", "p", "left", "up"), lambda: self._move(self._at - 1)),
            **dict.fromkeys(("?", "h"), lambda: self._keyboard.show(_HELP)),
            **dict.fromkeys(("+", "="), self._faster),
            "-": self._slower,
            " ": self._play_or_pause,
            "g": self._ask_for_step,
            "/": self._find,
            "e": lambda: self._seek(lambda frame: frame.event.get("status") == "error", "No step failed."),
            "c": lambda: self._seek(lambda frame: frame.is_breakpoint, "No breakpoint matches. Set one with --break."),
            "w": self._show_payload,
        }
        self._go_to(first)
        while (key := self._next_key()) not in ("q", END_OF_INPUT):
            self._remark = ""
            if key is None:
                self._move(self._at + 1)
                self._playing = not (self._frames[self._at].is_breakpoint or self._at == len(self._frames) - 1)
            elif action := actions.get(key):
                self._playing &= key in " +=-"
                action()

    def _next_key(self) -> str | None:
        frame = self._frames[self._at]
        state = f"step {frame.index + 1}/{frame.total}, {'playing' if self._playing else 'paused'}, {self._speed:g}x"
        self._keyboard.prompt(f"-- {state} -- {self._remark or 'n next, b back, Space play, ? keys, q quit'}")
        if not self._playing:
            return self._keyboard.key()
        gap = min(max(self._frames[self._at + 1].elapsed_ms - frame.elapsed_ms, _SHORTEST_WAIT_MS), _LONGEST_WAIT_MS)
        wait = min(gap / self._speed / 1000, 3600)
        return self._keyboard.key(max(self._shown_at + wait - time.monotonic(), 0))

    def _move(self, position: int) -> None:
        if not 0 <= position < len(self._frames):
            self._remark = f"This is the {'first' if position < 0 else 'last'} step."
            return
        self._at, frame, outline = position, self._frames[position], self._recording._outline
        sections = map(_shortened, self._recording._sections_at(frame.index))
        text = step_text(outline, outline.entries[frame.index], sections, is_breakpoint=frame.is_breakpoint)
        heading, *body = text.split("\n")
        colour = "red" if frame.event.get("status") == "error" else None
        self._keyboard.show("\n".join([_styled(heading, colour), *body]))
        self._shown_at = time.monotonic()

    def _go_to(self, index: int) -> None:
        """Or, if filters hide that step, to the next."""
        self._move(min(bisect_left(self._frames, index, key=lambda frame: frame.index), len(self._frames) - 1))

    def _play_or_pause(self) -> None:
        if not self._playing and self._at == len(self._frames) - 1:
            self._move(0)
        self._playing = not self._playing and len(self._frames) > 1

    def _faster(self) -> None:
        self._speed = max(_SPEEDS[min(bisect_right(_SPEEDS, self._speed), len(_SPEEDS) - 1)], self._speed)

    def _slower(self) -> None:
        self._speed = min(_SPEEDS[max(bisect_left(_SPEEDS, self._speed) - 1, 0)], self._speed)

    def _ask_for_step(self) -> None:
        if answer := self._keyboard.line("Go to step: "):
            try:
                self._go_to(index_named(self._recording, answer))
            except ValueError as error:
                self._remark = str(error)

    def _find(self) -> None:
        answer = self._keyboard.line("Find: ")
        if answer is not None and (words := answer or self._sought):
            self._sought = words
            self._seek(lambda frame: self._is_new_in(frame, words), f"No step has {words!r}.")

    def _is_new_in(self, frame: Frame, words: str) -> bool:
        """Every later model call has the words too, in its history, and is passed over."""
        if words.casefold() in frame.to_text().casefold():
            return True
        return frame.event.kind != "llm.call" and mentions(frame.event, words)

    def _seek(self, matches: Callable[[Frame], bool], otherwise: str) -> None:
        for position in (*range(self._at + 1, len(self._frames)), *range(self._at + 1)):
            if matches(self._frames[position]):
                self._remark = "Went round to the start." if position <= self._at else ""
                self._move(position)
                return
        self._remark = otherwise

    def _show_payload(self) -> None:
        event = self._frames[self._at].event
        known = {name: value for name, value in event.items() if value not in (None, [], {})}
        self._keyboard.show(visible(json.dumps(known, ensure_ascii=False, indent=2)))


def _shortened(section: Section) -> Section:
    whole = section.text or ""
    shown = "\n".join(whole[:_SHOWN_LENGTH].split("\n")[:_SHOWN_LINES])
    if shown == whole:
        return section
    return Section(section.label, f"{shown}\n({labels.counted(len(whole) - len(shown), 'more character')}: press w)")


def _styled(heading: str, colour: str | None) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return heading if is_plain else click.style(heading, fg=colour, bold=True)
