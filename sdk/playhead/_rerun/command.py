"""The command. It imports the rest only when it runs, so that `--help` is quick."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from playhead._exit_status import ExitStatus
from playhead._failures.flags import check_of, judged_by_a_command, repeated
from playhead._rerun.flags import allowing, app_option, command_of, explained, json_option, print_json, tell
from playhead._rerun.options import MAX_RESENDS, Options

if TYPE_CHECKING:
    from playhead._rerun.arming import Plan
    from playhead._rerun.run import Result

_SIGNALLED = 128
_OF_THE_PLAN = ("hold", "edits", "skips", "pauses", "label", "checkpoint")
_OF_JUDGING = ("failure", "check", "exit_code", "repeat")


@click.command(options_metavar="[OPTIONS]")
@click.argument("words", nargs=-1, metavar="CONVERSATION -- COMMAND...")
@click.option("--hold", type=click.Choice(["all", "tools"]), help="With `tools`, model calls are live. [default: all]")
@click.option("--edit", "edits", metavar="STEP=JSON", multiple=True, help="Replace a step's output; @FILE holds JSON.")
@click.option("--skip", "skips", metavar="STEP", multiple=True, help="Give the agent an empty result for a step.")
@click.option("--pause", "pauses", metavar="STEP", multiple=True, help="Wait at a step, to decide in the browser.")
@app_option
@click.option("--checkpoint", metavar="ID", help="With --app, fork here. [default: just before the first change]")
@click.option("--label", metavar="TEXT", help="Name the branch.")
@allowing
@click.option("--resend", type=click.IntRange(1, MAX_RESENDS), help="Also send each model call N times, and compare.")
@click.option("--model", metavar="NAME", help="With --resend, send them to this model.")
@click.option("--compare-lookups", is_flag=True, help="Also run retrievals and memory reads for real, and compare.")
@click.option("--failure", metavar="ID", help="Have the branch judged by this failure's validator.")
@judged_by_a_command
@repeated
@click.option("--launch", metavar="CODE", help="Run an experiment that was armed in the browser or through the API.")
@click.option("--url", metavar="URL", help="The service's address. [default: PLAYHEAD_URL]")
@json_option
def rerun(words: tuple[str, ...], launch: str | None, url: str | None, as_json: bool, **given: Any) -> None:
    """Run an agent again against a recording, as a new branch of its conversation.

    COMMAND starts the agent. Its model and tool calls are answered from the recording; after an edit, the model calls
    that depend on it are live. A call that matches nothing stops the run, with status 3. STEP is a step's number or an
    event's id. It needs a member's API token in PLAYHEAD_API_TOKEN, or else --launch in place of CONVERSATION.
    """
    from playhead._client import Client
    from playhead._rerun.arming import Plan, arm
    from playhead._rerun.report import as_fields, as_text
    from playhead._rerun.supervising import supervise

    options, command = _options(given), command_of(words if launch else words[1:], given["app"])
    if not (launch or words):
        raise click.UsageError("Give the conversation to rerun.")
    if given["checkpoint"] and not given["app"]:
        raise click.UsageError("--checkpoint goes with --app. A command always runs from its start.")
    if launch and any(given[name] for name in _OF_THE_PLAN):
        raise click.UsageError("An experiment that is armed has its plan already, so --launch takes no changes to it.")
    edits = _edits(given["edits"])
    plan = Plan(given["hold"] or "all", edits, given["skips"], given["pauses"], given["label"], given["checkpoint"])
    if any(given[name] for name in _OF_JUDGING):
        if launch or (given["repeat"] and plan.pauses):
            raise click.UsageError("--launch cannot be judged or repeated here, and --pause cannot be repeated.")
        _run_judged(words[0], plan, command, options, url, as_json, given)
    with explained():
        recording = None
        if not launch:
            with Client(url) as client:
                launch, recording = arm(client, words[0], plan, options, tell)
        result = supervise(launch, url, command, options, tell, checked=recording)
    tell(as_text(result))
    if as_json:
        print_json(as_fields(result))
    sys.exit(_exit_status(result))


def _run_judged(
    conversation: str,
    plan: "Plan",
    command: tuple[str, ...],
    options: Options,
    url: str | None,
    as_json: bool,
    given: dict[str, Any],
) -> NoReturn:
    from playhead._client import Client
    from playhead._failures.finding import failure_behind
    from playhead._failures.judging import Judging
    from playhead._failures.telling import conclude, told_verdicts
    from playhead._rerun.arming import arm
    from playhead._rerun.supervising import supervise

    def run_once(first: str | None) -> "Result":
        code, recording = arm(client, conversation, replace(plan, repeat_of=first), options, tell)
        return supervise(code, url, command, options, tell, checked=recording)

    check = check_of(given)
    with explained(), Client(url) as client:
        failure = failure_behind(client, client.conversation(conversation).conversation, given["failure"])
        verdicts = told_verdicts(run_once, Judging(client, failure, check), given["repeat"] or 1)
    conclude(verdicts, as_json, failure=failure["id"] if failure else None)


def _options(given: dict[str, Any]) -> Options:
    if given["model"] and not given["resend"]:
        raise click.UsageError("--model goes with --resend. To run the agent on another model, use --hold tools.")
    if given["resend"] and given["hold"] == "tools":
        raise click.UsageError("--resend compares with the recorded model calls, which --hold tools does not use.")
    chosen = {name: given[name] for name in ("allow_live", "match_loosely", "force", "compare_lookups")}
    return Options(**chosen, resend=given["resend"] or 0, resend_model=given["model"])


def _edits(given: tuple[str, ...]) -> dict[int | str, object]:
    edits: dict[int | str, object] = {}
    for edit in given:
        step, has_value, text = edit.partition("=")
        if not has_value or step in edits:
            raise click.BadParameter('Give each step once, as in: --edit \'3={"sky": "snow"}\'', param_hint="--edit")
        try:
            content = Path(text[1:]).read_bytes() if text.startswith("@") else text
            edits[step] = json.loads(content, parse_constant=_refuse)
        except OSError as error:
            raise click.BadParameter(f"{text[1:]}: {error.strerror}.", param_hint="--edit") from None
        except (ValueError, RecursionError) as error:
            cause = f"The value for step {step} is not JSON ({error})."
            hint = f"Text needs quotes of its own, as in: --edit '{step}=\"snow\"'"
            raise click.BadParameter(f"{cause} {hint}", param_hint="--edit") from None
    return edits


def _refuse(word: str) -> None:
    raise ValueError(f"JSON has no {word}")


def _exit_status(result: "Result") -> int:
    if result.status == "cancelled":
        return ExitStatus.INTERRUPTED
    code = result.exit_code or 0
    return ExitStatus.STOPPED if result.problem else _SIGNALLED - code if code < 0 else code
