"""Import files one after another, and tell the user how each went."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path

import click

from playhead._console import progress, tell
from playhead._files.formats import read_file
from playhead._files.pieces import LOGS, METRICS, TRACES, Fault, Place
from playhead._files.restore import Annotations, restore
from playhead._files.upload import Upload
from playhead._http.service import Service
from playhead._render.labels import counted

_STANDARD_INPUT = "-"


def import_files(names: Sequence[str]) -> bool:
    """Whether everything was imported. A fault in one file stops no other; trouble with the service stops all."""
    with closing(Service("PLAYHEAD_API_KEY", "a project's ingest key", tell=tell)) as service:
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
        restored: Counter[str] = Counter()
        with opened as file, progress(file, label) as read:
            for found in read_file(read):
                if isinstance(found, Fault):
                    faults.add(found)
                elif isinstance(found, Annotations):
                    upload.finish()
                    # Notes would wait in vain for a step that was left out.
                    if not faults.any:
                        restored = restore(found, service, faults.add)
                    elif found.items:
                        faults.add(Fault(Place(), "its notes, tags and scores were left out, because spans were"))
                elif found.signal is METRICS:
                    metrics += len(found.records)
                else:
                    upload.add(found)
            upload.finish()
        if not upload.accepted and not faults.any:
            faults.add(Fault(Place(), "has no spans or log records"))
    if metrics:
        tell(f"{label}: skipped {counted(metrics, METRICS.noun)}. Playhead keeps traces and logs.")
    counts = {signal.noun: upload.accepted[signal] for signal in (TRACES, LOGS)}
    _announce(label, counts | {name.removesuffix("s"): count for name, count in restored.items()})
    return not faults.any


def _announce(label: str, counts: dict[str, int]) -> None:
    if imported := [counted(count, noun) for noun, count in counts.items() if count]:
        listed = " and ".join(filter(None, [", ".join(imported[:-1]), imported[-1]]))
        click.echo(f"{label}: imported {listed}.")
