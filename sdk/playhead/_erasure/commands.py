"""The commands. They import the rest only when they run, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Any, BinaryIO
from uuid import UUID

import click

from playhead._console import explained, printing

_NEW_FILE = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
_SEPARATORS = click.Choice(["comma", "semicolon", "tab", "pipe", "space", "none"])


@click.command()
@click.option("--user", "users", metavar="ID", multiple=True, help="An end user, in every project. May be repeated.")
@click.option("--conversation", "conversations", metavar="ID", multiple=True, help="By Playhead's id or the agent's.")
@click.option("--from-file", "file", type=click.File("rb"), help="A list of ids: lines, CSV or JSON. - is stdin.")
@click.option("--of", "listed", type=click.Choice(["users", "conversations"]), help="What the file lists.")
@click.option("--column", metavar="NAME_OR_NUMBER", help='The column that holds the ids, or "all".')
@click.option("--header/--no-header", default=None, help="Whether the file has one. Detected by default.")
@click.option("--separator", type=_SEPARATORS, help="Between the file's cells. Detected by default.")
@click.option("--search", metavar="TEXT", help="Every conversation of a project that this search finds.")
@click.option("--project", metavar="SLUG", help="Where to search, or to look up the ids that the agent sent.")
@click.option("--resume", type=click.UUID, metavar="ERASURE", multiple=True, help="Wait for one begun earlier.")
@click.option("--dry-run", is_flag=True, help="Show what would go, and erase nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--receipt", type=_NEW_FILE, help="Where to save the receipt. Defaults to erasure-ID.json.")
@click.option("--timeout", type=click.FloatRange(0), default=3600, metavar="SECONDS", help="How long to wait: an hour.")
def erase(
    *,
    users: tuple[str, ...],
    conversations: tuple[str, ...],
    file: BinaryIO | None,
    listed: str | None,
    column: str | None,
    header: bool | None,
    separator: str | None,
    search: str | None,
    project: str | None,
    resume: tuple[UUID, ...],
    dry_run: bool,
    yes: bool,
    receipt: Path | None,
    timeout: float,
) -> None:
    """Erase end users or conversations for good.

    Shows what would go, asks, waits, and saves a signed receipt. Exits with 0 only if the erasure is complete. Calls
    PLAYHEAD_URL with an admin's API token in PLAYHEAD_API_TOKEN.
    """
    from playhead._erasure import erasing, plans
    from playhead._erasure.api import Api
    from playhead._erasure.following import follow
    from playhead._erasure.lists import ids_from

    _check_options(click.get_current_context().params)
    of_users = bool(users) or listed == "users"
    with explained(), printing():
        ids = list(dict.fromkeys(users or conversations))
        if file:
            ids = ids_from(file, "user_ids" if of_users else "conversation_ids", column, header, separator)
        api = Api()
        plan, erasure_ids = plans.Plan(), [str(each) for each in resume]
        if not resume:
            if of_users:
                plan = plans.plan_users(api, ids)
            elif search is None:
                plan = plans.plan_conversations(api, ids, api.project(project))
            elif searched := api.project(project):
                plan = plans.plan_search(api, search, searched)
            else:
                raise click.UsageError("Say where to search, with --project.")
            erasing.show(plan)
            if dry_run:
                click.echo("Nothing was erased: this is a dry run.")
                return
            if not plan.requests:
                erasing.require_all_searched(plan)
                raise click.ClickException("Nothing matched, so nothing was erased.")
            if not yes:
                erasing.confirm(list_was_piped=file is sys.stdin.buffer)
            erasure_ids = list(erasing.start(api, plan))
        if follow(api, erasure_ids, receipt, timeout):
            erasing.require_all_searched(plan)
            return
    sys.exit(1)


def _check_options(given: dict[str, Any]) -> None:
    if not all(each.strip() for each in (*given["users"], *given["conversations"], given["search"] or "unset")):
        raise click.UsageError("An id or a search cannot be empty.")
    if sum(bool(given[name]) for name in ("users", "conversations", "file", "search", "resume")) != 1:
        raise click.UsageError("Give exactly one of --user, --conversation, --from-file, --search and --resume.")
    if given["file"] and not given["listed"]:
        raise click.UsageError("Say what the file lists: --of users, or --of conversations.")
    if not given["file"] and any(given[name] is not None for name in ("listed", "column", "separator", "header")):
        raise click.UsageError("--of, --column, --header and --separator go with --from-file.")
    if (given["users"] or given["listed"] == "users") and given["project"] is not None:
        raise click.UsageError("An end user is erased from every project of the tenant. Leave out --project.")
    if not given["dry_run"] and not os.access((given["receipt"] or Path("receipt")).parent, os.W_OK):
        raise click.UsageError("The receipt could not be saved in that folder. Name another with --receipt.")


@click.command("export-user")
@click.argument("user_id", metavar="ID")
@click.option("--output", "-o", type=_NEW_FILE, default="end-user.zip", show_default=True, help="Where to write.")
def export_user(user_id: str, output: Path) -> None:
    """Save everything about one end user as a zip file.

    Exits with 1 if something could not be included. Calls PLAYHEAD_URL with an admin's API token in PLAYHEAD_API_TOKEN.
    """
    from playhead._erasure.exporting import export_end_user

    with explained(), printing():
        if export_end_user(user_id, output):
            return
    sys.exit(1)
