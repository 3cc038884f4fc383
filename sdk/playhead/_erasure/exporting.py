import json
import tempfile
import zipfile
from pathlib import Path

import click
import requests

from playhead._erasure.api import Api, Json
from playhead._errors import PlayheadError, Unavailable
from playhead._render.visible import one_line


def export_end_user(user_id: str, output: Path) -> bool:
    """Whether it holds everything. The file gets its name only once it is whole."""
    api = Api()
    try:
        with tempfile.TemporaryDirectory(dir=output.parent) as folder:
            partial = Path(folder, "export.zip")
            partial.touch(0o600)
            response = api.call(f"{api.tenant}/end-users/export", {"user_id": user_id}, stream=True)
            with response, partial.open("wb") as file:
                file.writelines(response.iter_content(2**20))
            with zipfile.ZipFile(partial) as archive:
                manifest: Json = json.loads(archive.read("manifest.json"))
            partial.replace(output)
    except (requests.RequestException, zipfile.BadZipFile):
        raise Unavailable("The download ended early, and nothing was saved. Try again.") from None
    except OSError as error:
        raise PlayheadError(f"{output} cannot be written: {error.strerror}.") from None
    conversations = manifest["conversations"]
    click.echo(one_line(f"Saved {output}. Conversations: {len(conversations):,}"))
    if shared := sum(bool(each["other_end_users"]) for each in conversations):
        click.echo(f"Shared with other end users, so read them before you pass them on: {shared:,}")
    if pending := manifest["batches_not_yet_indexed"]:
        click.echo(f"Batches that are not indexed yet, and may hold more: {pending:,}")
    for each in conversations:
        for missing in each["missing"]:
            click.echo(one_line(f"Missing from {each['id']}: {missing}"))
    for missing in manifest["missing"]:
        click.echo(one_line(f"Missing: {missing}"))
    return bool(manifest["is_complete"])
