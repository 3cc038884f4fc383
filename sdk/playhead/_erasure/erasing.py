"""Show a plan, ask, and carry it out."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from playhead._console import tell
from playhead._erasure.api import Api
from playhead._erasure.following import name_held
from playhead._erasure.plans import Plan
from playhead._errors import PlayheadError
from playhead._render.visible import one_line


def show(plan: Plan) -> None:
    totals = plan.totals
    click.echo(f"Conversations: {totals['conversations']:,} (turns: {totals['turns']:,}, steps: {totals['events']:,})")
    for name, count in plan.projects.items():
        click.echo(one_line(f"  in {name}: {count:,}"))
    if totals["pinned"]:
        click.echo(f"Pinned, and erased all the same: {totals['pinned']:,}")
    if totals["other_end_users"]:
        click.echo(f"Other end users who took part in them: {totals['other_end_users']:,}")
    name_held(plan.held)
    if plan.pending_batches:
        click.echo(f"Batches that are not indexed yet, and may add to this: {plan.pending_batches:,}")
    for cause, count in plan.unsearched.items():
        click.echo(one_line(f"Conversations that could not be searched, and will not be erased: {count:,}. {cause}"))
    if plan.unmatched:
        click.echo(f"Ids that matched nothing: {len(plan.unmatched):,}")
    for each in plan.unmatched:
        click.echo(f"  {one_line(each)}")
    if len(plan.requests) > 1:
        click.echo(
            f"This takes {len(plan.requests)} erasures, each with a receipt. What they share is counted in each."
        )


def require_all_searched(plan: Plan) -> None:
    if plan.unsearched:
        raise PlayheadError("Some matches may be left. Run this again once every conversation can be searched.")


def confirm(*, list_was_piped: bool) -> None:
    """Only a terminal can say yes: a pipe's next line might be anything."""
    question = "Erase this for good? Type yes: "
    if sys.stdin.isatty() and not list_was_piped:
        click.echo(question, err=True, nl=False)
        answer = sys.stdin.readline()
    elif list_was_piped and sys.stderr.isatty() and os.name == "posix":
        click.echo(question, err=True, nl=False)
        with Path(os.ttyname(sys.stderr.fileno())).open(errors="replace") as terminal:
            answer = terminal.readline()
    else:
        raise PlayheadError("Nothing was erased. There is no terminal to ask, so confirm with --yes.")
    if answer.strip().lower() not in ("y", "yes"):
        raise PlayheadError("Nothing was erased.")


def start(api: Api, plan: Plan) -> Iterator[str]:
    for request in plan.requests:
        # One whose answer was lost may have begun, and a second would get a receipt for nothing.
        erasure_id: str = api.json(f"{api.tenant}/erasures", request, may_repeat=False)["id"]
        tell(one_line(f"Began erasure {erasure_id}."))
        yield erasure_id
