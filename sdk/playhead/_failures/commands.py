"""The commands. They import the rest only when they run, so that `--help` is quick."""

import shlex
from typing import Any

import click

from playhead._exit_status import ExitStatus
from playhead._failures.flags import check_of, judged_by_a_command, repeated
from playhead._rerun.flags import allowing, app_option, command_of, explained, json_option, print_json, tell
from playhead._rerun.options import Options

_MOST_RUNS = 200


@click.command(options_metavar="[OPTIONS]")
@click.argument("failure_id", metavar="FAILURE")
@click.argument("words", nargs=-1, metavar="-- COMMAND...")
@app_option
@judged_by_a_command
@repeated
@json_option
def verify(failure_id: str, words: tuple[str, ...], app: str | None, as_json: bool, **given: Any) -> None:
    """Run a failure's scenario for real, to show that a fix works.

    COMMAND starts the agent. Nothing is held or edited: models are called and tools run, with their side effects.
    A pass leaves a proof. The exit status is 0 for a pass, 1 for a fail, 3 if the run was stopped or refused, and 4 if
    nothing decided it. It needs a member's API token in PLAYHEAD_API_TOKEN.
    """
    from playhead._client import Client
    from playhead._failures.finding import failure_named, page_of
    from playhead._failures.judging import Judging
    from playhead._failures.telling import conclude, told_verdicts
    from playhead._failures.verifying import run_unheld

    command, check = command_of(words, app), check_of(given)
    with explained(), Client() as client:
        failure = failure_named(client, failure_id)
        judging = Judging(client, failure, check)
        if (failure["original"] or {}).get("outcome") == "pass":
            tell("Warning: the failed conversation itself passes this validator, so a pass shows no fix.")
        tell("Verifying with nothing held: models are called and tools run for real.")
        verdicts = told_verdicts(
            lambda first: run_unheld(client, failure, command, repeat_of=first), judging, given["repeat"] or 1
        )
        if proof_id := next((verdict.proof_id for verdict in reversed(verdicts) if verdict.proof_id), None):
            tell(f"Proof {proof_id}: {page_of(client, failure)}")
            if client._call("GET", f"/proofs/{proof_id}")["inputs"] == "different":
                tell("The agent's inputs were not quite those of the original. The proof says so.")
            rest = ["--check", given["check"]] if given["check"] else ["--exit-code"] * given["exit_code"]
            rest += ["--app", app] if app else ["--", *words]
            if all(verdict.has_passed for verdict in verdicts):
                tell(f"To keep it fixed: {shlex.join(['playhead', 'regression', 'new', failure['id'], *rest])}")
    conclude(verdicts, as_json, failure=failure["id"])


@click.command(options_metavar="[OPTIONS]")
@click.argument("branch")
@click.argument("words", nargs=-1, metavar="-- COMMAND...")
@app_option
@click.option("--failure", metavar="ID", help="Whose validator decides. [default: the one that the branch comes from]")
@judged_by_a_command
@click.option("--budget", type=click.IntRange(1, _MOST_RUNS), default=20, show_default=True, help="The most runs.")
@repeated
@allowing
@json_option
def bisect(branch: str, words: tuple[str, ...], app: str | None, budget: int, as_json: bool, **given: Any) -> None:
    """Find which of a passing branch's edits matter.

    It reruns COMMAND with subsets of the edits, until no edit can be left out. The exit status is 0 if that was shown,
    and 4 if the budget ran out or runs were inconclusive. It needs a member's API token in PLAYHEAD_API_TOKEN.
    """
    from playhead._client import Client
    from playhead._failures.bisecting import Bisection
    from playhead._failures.finding import failure_behind
    from playhead._failures.judging import Judging
    from playhead._failures.reports import bisection_as_fields, bisection_as_text

    command, check, repeats = command_of(words, app), check_of(given), given["repeat"] or 1
    if repeats > budget:
        raise click.UsageError(f"--budget counts every run, so {budget} is too small for --repeat {repeats}.")
    with explained(), Client() as client:
        bisection = Bisection(
            client, branch, Options(given["allow_live"], given["match_loosely"], given["force"]), tell
        )
        judging = Judging(client, failure_behind(client, bisection.parent.conversation, given["failure"]), check)
        judging.require_automatic()
        found = bisection.search(command, judging, budget, repeats)
    tell(bisection_as_text(bisection, found))
    if as_json:
        print_json(bisection_as_fields(bisection, found))
    raise SystemExit(ExitStatus.OK if found.is_minimal else ExitStatus.UNDECIDED)
