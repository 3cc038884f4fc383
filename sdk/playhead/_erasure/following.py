"""Wait for erasures, and save their receipts."""

import sys
import time
from pathlib import Path

import click

from playhead._console import tell
from playhead._erasure.api import Api, Json
from playhead._errors import PlayheadError
from playhead._render.visible import one_line

_POLL_SECONDS = 0.5
_STAGES = {
    "waiting": "Waiting for spans that arrived earlier to be indexed",
    "erasing": "Erasing",
    "held": "Taking up what was under legal hold",
    "clearing": "Deleting stored objects, and checking that nothing is left",
}


def follow(api: Api, erasure_ids: list[str], receipt: Path | None, timeout: float) -> bool:
    """Whether all of them are complete."""
    deadline, unfinished = time.monotonic() + timeout, list(erasure_ids)
    try:
        for number, erasure_id in enumerate(erasure_ids, 1):
            erasure = _wait(api, erasure_id, deadline)
            _report(erasure)
            if erasure["status"] == "complete":
                named = receipt or Path(f"erasure-{erasure_id}.json")
                is_numbered = receipt and len(erasure_ids) > 1
                _save(api, erasure_id, named.with_stem(f"{named.stem}-{number}") if is_numbered else named)
                unfinished.remove(erasure_id)
    finally:
        if unfinished:
            resume = " ".join(f"--resume {each}" for each in unfinished)
            tell(f"The service carries on by itself. To wait for the receipt: playhead erase {resume}")
    return not unfinished


def name_held(held: list[Json]) -> None:
    if held:
        click.echo(f"Under legal hold, and erased only when it is released: {len(held):,}")
    for each in held:
        click.echo(one_line(f"  conversation {each['id']} in project {each['project_id']}"))


def _wait(api: Api, erasure_id: str, deadline: float) -> Json:
    said = None
    while True:
        erasure = api.json(f"/erasures/{erasure_id}")
        # For a moment after its last hold is released, it is held by nothing.
        is_held = erasure["status"] == "held" and erasure["held"]
        if erasure["status"] == "complete" or is_held or time.monotonic() >= deadline:
            return erasure
        if (news := _progress(erasure)) != said:
            is_redrawn = sys.stderr.isatty() and not erasure["problem"]
            click.echo(f"\r\x1b[K{news}" if sys.stderr.isatty() else news, err=True, nl=not is_redrawn)
            said = news
        time.sleep(_POLL_SECONDS)


def _progress(erasure: Json) -> str:
    if erasure["problem"]:
        return one_line(f"{erasure['problem']} The service will try again.")
    done = erasure["counts"].get("turns", 0)
    stage = _STAGES.get(erasure["stage"], "Working")
    return f"{stage}: {done:,} of {max(done, erasure['expected_turns']):,} turns"


def _report(erasure: Json) -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)
    is_complete = erasure["status"] == "complete"
    click.echo(one_line(f"Erasure {erasure['id']} is {'complete' if is_complete else 'not complete'}."))
    for store, count in erasure["counts"].items():
        if count:
            click.echo(one_line(f"  {store.replace('_', ' ')}: {count:,}"))
    if erasure["problem"]:
        click.echo(_progress(erasure))
    name_held(erasure["held"])


def _save(api: Api, erasure_id: str, path: Path) -> None:
    signed = api.call(f"/erasures/{erasure_id}/receipt").content
    try:
        path.write_bytes(signed)
    except OSError as error:
        raise PlayheadError(f"The receipt cannot be written to {path}: {error.strerror}.") from None
    click.echo(one_line(f"Saved the receipt as {path}. `playhead admin verify-receipt` checks it."))
