"""The commands. They import the rest only when they run, so that `--help` is quick."""

import importlib.util
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from playhead._failures.flags import check_of, judged_by_a_command
from playhead._rerun.flags import app_option, command_of, explained, tell

_FOLDER = Path("tests/regressions")
_folder_option = click.option(
    "--folder", type=click.Path(file_okay=False, path_type=Path), help=f"Where the tests are. [default: {_FOLDER}]"
)


@click.group()
def regression() -> None:
    """Keep verified failures fixed."""


@regression.command(options_metavar="[OPTIONS]")
@click.argument("failure_id", metavar="FAILURE")
@click.argument("words", nargs=-1, metavar="-- COMMAND...")
@app_option
@judged_by_a_command
@click.option("--offline", is_flag=True, help="Write a replay of the proof, which needs no service and no API key.")
@click.option("--name", metavar="TEXT", help="Name the test, as in: sale_items_can_be_returned.")
@_folder_option
def new(failure_id: str, words: tuple[str, ...], app: str | None, offline: bool, **given: Any) -> None:
    """Write a pytest test from a failure's latest proof.

    The test runs COMMAND in this folder, as `playhead verify` does, and reports to the failure.
    """
    from playhead._client import Client
    from playhead._failures.finding import failure_named
    from playhead._regressions.writing import describe_agent, write_test

    command_of(words, app)
    check, folder = check_of(given), given["folder"] or _FOLDER
    if offline and check:
        raise click.UsageError("A replay is held to its recording, so --offline takes no check.")
    if given["name"] is not None and not re.fullmatch(r"[A-Za-z0-9_]{1,100}", given["name"]):
        raise click.BadParameter("Use up to 100 letters, digits and underscores.", param_hint="--name")
    with explained(), Client() as client:
        agent = describe_agent(words, app, check, folder)
        files = write_test(client, failure_named(client, failure_id), agent, folder, given["name"], is_replay=offline)
    click.echo("\n".join(map(str, files)))
    if offline:
        tell("The bundle holds the conversation unencrypted, and no erasure reaches it. Read it before you commit it.")


@regression.command(options_metavar="[OPTIONS]")
@click.argument("words", nargs=-1, metavar="[-- COMMAND...]")
@app_option
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write the results as JUnit XML.")
@click.option("--offline", is_flag=True, help="Run only the replays.")
@_folder_option
@click.option("--project", metavar="SLUG", help="With COMMAND, if the token can read several projects.")
def run(words: tuple[str, ...], app: str | None, junit: Path | None, offline: bool, **given: Any) -> None:
    """Run all of a project's regressions.

    By itself, it runs the tests that `playhead regression new` wrote. With COMMAND it needs no files: every verified
    failure of the project is run through that agent, with nothing held. The exit status is 0 only if all passed.
    """
    if not (words or app):
        if given["project"]:
            raise click.UsageError("--project goes with a command. A test that is written names its own failure.")
        sys.exit(_run_files(given["folder"] or _FOLDER, junit, only_replays=offline))
    if offline or given["folder"]:
        raise click.UsageError("--offline and --folder are for tests that are written, and take no command.")
    sys.exit(_run_project(command_of(words, app), given["project"], junit))


def _run_files(folder: Path, junit: Path | None, *, only_replays: bool) -> int:
    if not (tests := sorted(folder.rglob("test_replay_*.py" if only_replays else "test_*.py"))):
        raise click.ClickException(f"{folder} has no such tests. Write one with `playhead regression new`.")
    if importlib.util.find_spec("pytest") is None:
        raise click.ClickException("These tests need pytest. Install it with: pip install pytest")
    report = [f"--junitxml={junit}"] if junit else []
    return subprocess.run([sys.executable, "-m", "pytest", *report, *(test.absolute() for test in tests)]).returncode


def _run_project(command: Sequence[str], project_name: str | None, junit: Path | None) -> int:
    from playhead._client import Client
    from playhead._regressions.junit import junit_xml
    from playhead._regressions.whole_project import cases_of

    cases = []
    with explained(), Client() as client:
        project = client._project(project_name)
        for case in cases_of(client, project, command):
            tell(f"{(case.trouble or 'pass').upper()} {case.name}\n{case.message}\n")
            cases.append(case)
    counts = Counter(case.trouble for case in cases)
    tell(
        f"{counts[None]} passed, {counts['failure']} failed, {counts['error']} undecided, {counts['skipped']} skipped."
    )
    if junit:
        try:
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.write_bytes(junit_xml(f"playhead.{project['slug']}", cases))
        except OSError as error:
            raise click.FileError(str(junit), error.strerror) from None
    if len(cases) == counts["skipped"]:
        raise click.ClickException(f"The project {project['slug']} has no verified failure that a command can run.")
    return int(bool(counts["failure"] or counts["error"]))
