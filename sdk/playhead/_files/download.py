"""Fetch a conversation's export from the API."""

from contextlib import closing
from urllib.parse import quote

import click

from playhead._files.answers import explanation
from playhead._files.service import Service


def download(conversation: str, form: str) -> bytes:
    path = f"/api/v1/conversations/{quote(conversation.strip(), safe='')}/export?format={form}"
    with closing(Service("PLAYHEAD_API_TOKEN", "an API token")) as service:
        response = service.request("GET", path)
    if response.status_code == 404:
        raise click.ClickException(
            f"{service.address} has no conversation {conversation!r} that this token can read. "
            "Use Playhead's id, from the conversation's address in the web app, not the one that the agent sent."
        )
    if response.status_code in (400, 422):
        raise click.ClickException(f"{service.address} refused the export. {explanation(response)}")
    if response.status_code != 200 or response.headers.get("Content-Type", "").startswith("text/html"):
        raise service.unexpected(response)
    return response.content
