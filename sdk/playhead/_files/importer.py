"""Import files one after another, and tell the user how each went."""

import sys
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path

import click

from playhead._files.formats import read_file
from playhead._files.pieces import LOGS, METRICS, TRACES, Fault, Place
from playhead._files.service import Service
from playhead._files.terminal import progress, tell
from playhead._files.upload import Upload, counted

_STANDARD_INPUT = "-"


def import_files(names: Sequence[str]) -> bool:
    """Whether everything was imported. A fault in one file stops no other; trouble with the service stops all."""
    with closing(Service("PLAYHEAD_API_KEY", "a project's ingest key")) as service:
        outcomes = [_import_file(name, service) for name in names]
    return all(outcomes)


class _Faults:
    """Prints each, but a run of lines with the same fault only once: a file of something else has millions."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._held: Fault | None = None
        self.any = False

    def add(self, fault: Fault) -> None:
        held, self.any = self._held, True
        if held and held.reason == fault.reason and fault.place.first == held.place.last + 1:
            self._held = held._replace(place=held.place._replace(last=fault.place.last))
        else:
            self.close()
            self._held = fault

    def close(self) -> None:
        if self._held:
            tell(": ".join(filter(None, [self._label, str(self._held.place), self._held.reason])) + ".")
        self._held = None


def _import_file(name: str, service: Service) -> bool:
    label = "standard input" if name == _STANDARD_INPUT else click.format_filename(name)
    with closing(_Faults(label)) as faults:
        try:
            opened = nullcontext(sys.stdin.buffer) if name == _STANDARD_INPUT else Path(name).open("rb")  # noqa: SIM115
        except OSError as error:
            is_folder = Path(name).is_dir()
            reason = f"a folder; name the files in it, as in {Path(label, '*')}" if is_folder else error.strerror
            faults.add(Fault(Place(), str(reason)))
            return False
        upload, metrics = Upload(service, faults.add), 0
        with opened as file, progress(file, label) as read:
            for found in read_file(read):
                if isinstance(found, Fault):
                    faults.add(found)
                elif found.signal is METRICS:
                    metrics += len(found.records)
                else:
                    upload.add(found)
            upload.finish()
        if not upload.accepted and not faults.any:
            faults.add(Fault(Place(), "has no spans or log records"))
    if metrics:
        tell(f"{label}: skipped {counted(metrics, METRICS)}. Playhead keeps traces and logs.")
    if imported := [counted(upload.accepted[signal], signal) for signal in (TRACES, LOGS) if upload.accepted[signal]]:
        click.echo(f"{label}: imported {' and '.join(imported)}.")
    return not faults.any
