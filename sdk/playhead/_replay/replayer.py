"""Play a recording, step by step."""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import accumulate
from typing import Self

from playhead._comparison import Comparison, compare
from playhead._render.markdown import render_markdown
from playhead._render.text import render_text, step_text
from playhead._replay import checks
from playhead._replay.document import encoded, render_json
from playhead._replay.frames import Frame
from playhead._replay.recording import Recording
from playhead._replay.records import Event
from playhead._replay.stats import ReplayStats, add_up


class Replayer:
    """Plays a recording's steps as frames. It changes neither the recording nor the server.

    Like a file, it has a position: the step that plays next. The methods that set something return the Replayer.
    """

    def __init__(self, recording: Recording, speed: float = 1) -> None:
        if not isinstance(recording, Recording):
            raise TypeError(
                f"A Replayer needs a Recording, not a {type(recording).__name__}. "
                "Get one from Client().conversation(id) or Recording.load(path)."
            )
        self.recording = recording
        self._steps = list(recording.steps)
        self._outline = recording._outline.with_own_notes()
        # Turns can overlap and clocks can disagree, but a replay's time never runs backwards.
        self._clock = list(accumulate((entry.elapsed_ms for entry in self._outline.entries), max))
        self._kinds = {step["kind"] for step in self._steps}
        self._included: set[str] = set()
        self._excluded: set[str] = set()
        self._breakpoints: list[Callable[[Event], object]] = []
        self._callbacks: list[Callable[[Frame], object]] = []
        self._speed = checks.speed(speed)
        self._previous: int | None
        self.reset()

    @property
    def speed(self) -> float:
        return self._speed

    @property
    def stats(self) -> ReplayStats:
        """Of the steps played since the latest `reset`, `play_range`, or `play` from the start."""
        return add_up(self._outline, self._played, self._passed_over)

    def set_speed(self, speed: float) -> Self:
        """2 halves every frame's `wall_delay_ms`."""
        self._speed = checks.speed(speed)
        return self

    def add_filter(self, *kinds: str | Iterable[str]) -> Self:
        """Play only these kinds, and those added before."""
        self._included |= checks.kinds(kinds, self._kinds)
        return self

    def remove_filter(self, *kinds: str | Iterable[str]) -> Self:
        """Undo `add_filter` for these kinds. With none left, every kind plays that is not excluded."""
        self._included -= checks.kinds(kinds, self._kinds)
        return self

    def exclude(self, *kinds: str | Iterable[str]) -> Self:
        """Never play these kinds, whatever `add_filter` says."""
        self._excluded |= checks.kinds(kinds, self._kinds)
        return self

    def clear_filters(self) -> Self:
        """Undo `add_filter` and `exclude`."""
        self._included, self._excluded = set(), set()
        return self

    def add_breakpoint(self, predicate: Callable[[Event], object]) -> Self:
        """Set `is_breakpoint` on each frame for whose event `predicate` is true."""
        self._breakpoints.append(checks.function(predicate, "A breakpoint is a function of an event"))
        return self

    def clear_breakpoints(self) -> Self:
        self._breakpoints.clear()
        return self

    def on_frame(self, callback: Callable[[Frame], object]) -> Self:
        """Call `callback` with each frame as it is played."""
        self._callbacks.append(checks.function(callback, "A callback is a function of a frame"))
        return self

    def annotate(self, index_or_event_id: int | str, text: str) -> Self:
        """Add a note to a step's frames and to this Replayer's exports. `Client.add_note` saves one on the server."""
        entry = self._outline.entries[self._index_of(index_or_event_id)]
        now = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
        note = {"id": str(uuid.uuid4()), "event_id": entry.event["id"], "text": checks.note_text(text), "author": None}
        self._outline.add_note(entry, note | {"source": "sdk", "created_at": now, "edited_at": None})
        return self

    def play(self, *, realtime: bool = False) -> Iterator[Frame]:
        """The frames from the position to the end; after the end, from the start again.

        It flags breakpoints and does not stop at them: leave the loop, and call it again to go on. It sleeps for each
        frame's `wall_delay_ms` only if `realtime`.
        """
        if self._has_ended or self._position == 0:
            self.reset()
        while frame := self._advance(realtime):
            yield frame

    def play_range(self, start: int | str = 0, end: int | None = None, *, realtime: bool = False) -> Iterator[Frame]:
        """The frames from index `start` up to, but not including, `end`. The position stays where it is."""
        total = len(self._steps)
        first = self._index_of(start, total + 1)
        last = total if end is None else checks.whole_number(end)
        if last < first:
            raise ValueError(f"The range ends at {last}, before its start at {first}.")
        return self._play_range(range(first, min(last, total)), realtime)

    def step(self) -> Frame | None:
        """Play one frame. None past the end."""
        return self._advance(realtime=False)

    def seek(self, index_or_event_id: int | str) -> Frame:
        """Move the position to a step, so that `step` and `play` begin with it. Returns its frame, unplayed."""
        self._position = self._index_of(index_or_event_id)
        self._previous, self._has_ended = None, False
        return self._frame(self._position, None)

    def reset(self) -> Self:
        """Go back to the start and clear the stats. Speed, filters, breakpoints, callbacks and notes stay."""
        self._position, self._has_ended = 0, False
        self._previous = None
        self._played: dict[int, Frame] = {}
        self._passed_over: set[int] = set()
        return self

    def to_json(self) -> str:
        """The JSON export, of the steps that pass the filters."""
        shown = (event for event in self.recording.events if self._shows(self._index_of(event["id"])))
        return encoded("".join(render_json(self._outline.head, shown))).decode()

    def to_text(self) -> str:
        """The text export, of the steps that pass the filters."""
        return "".join(render_text(self._outline, self._shown_steps()))

    def to_markdown(self) -> str:
        """The Markdown export, of the steps that pass the filters."""
        return "".join(render_markdown(self._outline, self._shown_steps()))

    def to_bundle(self) -> bytes:
        """The whole bundle, with the notes from `annotate`. For a recording from a server, it is fetched again."""
        recorded = len(self.recording._outline.head["notes"])
        return self.recording._bundle_with(self._outline.head["notes"][recorded:])

    @staticmethod
    def diff(a: "Recording | Replayer", b: "Recording | Replayer") -> Comparison:
        """Align the steps of two conversations, and find the first that differs. Filters play no part."""
        recordings = [side.recording if isinstance(side, Replayer) else side for side in (a, b)]
        if not all(isinstance(recording, Recording) for recording in recordings):
            raise TypeError(f"Compare two Recordings or Replayers, not {type(a).__name__} and {type(b).__name__}.")
        return compare(recordings[0].events, recordings[1].events)

    def _advance(self, realtime: bool) -> Frame | None:
        for index in range(self._position, len(self._steps)):
            if self._shows(index):
                frame = self._frame(index, self._previous)
                self._position, self._previous = index + 1, index
                return self._played_now(frame, realtime)
            self._passed_over.add(index)
        self._position, self._has_ended = len(self._steps), True
        return None

    def _play_range(self, indexes: range, realtime: bool) -> Iterator[Frame]:
        self._played, self._passed_over = {}, set()
        previous = None
        for index in indexes:
            if self._shows(index):
                yield self._played_now(self._frame(index, previous), realtime)
                previous = index
            else:
                self._passed_over.add(index)

    def _played_now(self, frame: Frame, realtime: bool) -> Frame:
        if realtime:
            time.sleep(frame.wall_delay_ms / 1000)
        self._played[frame.index] = frame
        for callback in self._callbacks:
            callback(frame)
        return frame

    def _frame(self, index: int, previous: int | None) -> Frame:
        entry, event = self._outline.entries[index], self._steps[index]
        is_breakpoint = any(predicate(event) for predicate in self._breakpoints)
        return Frame(
            event,
            index,
            len(self._steps),
            entry.elapsed_ms,
            0.0 if previous is None else (self._clock[index] - self._clock[previous]) / self._speed,
            is_breakpoint,
            [note["text"] for note in self._outline.notes.get(entry.number, ())],
            lambda: step_text(self._outline, entry, self.recording._sections_at(index), is_breakpoint=is_breakpoint),
        )

    def _shows(self, index: int) -> bool:
        kind = self._steps[index]["kind"]
        return kind not in self._excluded and (kind in self._included or not self._included)

    def _shown_steps(self) -> list[Event]:
        return [step for index, step in enumerate(self._steps) if self._shows(index)]

    def _index_of(self, place: int | str, limit: int | None = None) -> int:
        if isinstance(place, str):
            if place not in self._outline.by_id:
                raise ValueError(f"The recording has no event with the id {place!r}.")
            return self._outline.by_id[place].number - 1
        index = checks.whole_number(place)
        if not 0 <= index < (limit or len(self._steps)):
            raise IndexError(f"There is no index {index}: the recording has {len(self._steps):,} steps, from index 0.")
        return index
