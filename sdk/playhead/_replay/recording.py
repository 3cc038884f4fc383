"""A conversation, whole and in memory."""

import io
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO, Self

from playhead._errors import PlayheadError, UnreadableFile
from playhead._render.outline import Fields, Outline
from playhead._render.sections import Section, Sections
from playhead._replay import bundle
from playhead._replay.document import MAX_BYTES, encoded, read_document, render_json
from playhead._replay.records import Event, Record


class Recording:
    """A conversation with everything in it. Get one from `Client.conversation` or `Recording.load`.

    Attributes:
        conversation: Its identity, totals and gaps.
        turns: One for each trace.
        events: One for each span, with its payload, in replay order.
        steps: The events without the second reports of a model call. Step 1 is `steps[0]`.
        notes, tags, scores, findings: As the API lists them.
    """

    def __init__(self, head: Fields, events: Sequence[Fields], get_bundle: Callable[[], bytes] | None = None) -> None:
        self.conversation = Record(head["conversation"])
        self.turns, self.notes, self.tags, self.scores, self.findings = (
            [Record(item) for item in head[name]] for name in ("turns", "notes", "tags", "scores", "findings")
        )
        self.events = [Event(event) for event in events]
        self.steps = [event for event in self.events if not event.get("folded_into")]
        self._outline = Outline(head, self.events)
        self._get_bundle = get_bundle
        self._sections = Sections()
        self._shown: list[list[Section]] = []

    @property
    def id(self) -> str:
        """Playhead's id for the conversation."""
        return str(self.conversation["id"])

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open a bundle or a JSON export, whatever its name. Needs no server. Raises `UnreadableFile`."""
        try:
            with Path(path).open("rb") as file:
                return cls._read(file)
        except OSError as error:
            raise UnreadableFile(f"{path}: {error.strerror}.") from None
        except UnreadableFile as error:
            raise UnreadableFile(f"{path}: {error}.") from None

    @classmethod
    def _read(cls, file: BinaryIO) -> Self:
        content = bytearray()
        while more := file.read(1024**2):
            content += more
            if len(content) > MAX_BYTES:
                raise UnreadableFile(f"the file is over the limit of {MAX_BYTES // 2**20:,} MiB")
        if not content:
            raise UnreadableFile("the file is empty")
        if not content.startswith(bundle.MAGIC):
            return cls(*read_document(content))
        packed = bytes(content)
        members = bundle.read_bundle(io.BytesIO(packed).read, [bundle.RECORDING])
        return cls(*read_document(members[bundle.RECORDING]), lambda: packed)

    def __repr__(self) -> str:
        return f"<Recording {self.id!r}: {len(self.turns):,} turns, {len(self.steps):,} steps>"

    def _bundle_with(self, more_notes: Sequence[Fields]) -> bytes:
        if self._get_bundle is None:
            raise PlayheadError("A JSON export has no original spans, so it cannot become a bundle.")
        packed = self._get_bundle()
        if not more_notes:
            return packed
        members = bundle.read_bundle(io.BytesIO(packed).read, (bundle.SPANS, bundle.LOGS, bundle.RECORDING))
        head, events = read_document(members.pop(bundle.RECORDING))
        head["notes"] += more_notes
        return bundle.write_bundle(
            head,
            lambda: members.pop(bundle.SPANS),
            lambda: members.pop(bundle.LOGS),
            lambda: encoded("".join(render_json(head, events))),
        )

    def _sections_at(self, index: int) -> list[Section]:
        """What is new in a step depends on all those before it."""
        for entry in self._outline.entries[len(self._shown) : index + 1]:
            self._shown.append(self._sections.of(entry.event))
        return self._shown[index]
