"""Commands, their arguments and flags, exit statuses, and the fields of a run's `--json`."""

import click

from playhead._cli import main
from playhead._exit_status import ExitStatus
from playhead._failures.verdicts import Verdict
from playhead._rerun.report import as_fields
from playhead._rerun.run import Result


def facts():
    yield from _of_command("playhead", main)
    yield from (f"exit status {status.value}: {status.name.lower().replace('_', ' ')}" for status in ExitStatus)
    run = Result("experiment", "finished", None, "url")
    yield from (f"--json of a run has {field}" for field in as_fields(run))
    yield from (f"--json of a judged run has {field}" for field in Verdict(run).as_fields())


def commands(words="playhead", command=main):
    yield words, command
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(f"{words} {name}", below)


def _of_command(words, root):
    for name, command in commands(words, root):
        arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
        subjects = [(f"argument {position}", argument) for position, argument in enumerate(arguments, 1)]
        subjects += [(flag, p) for p in command.params if p not in arguments for flag in (*p.opts, *p.secondary_opts)]
        required = sorted(subject for subject, parameter in subjects if parameter.required)
        yield f"{name}: requires {', '.join(required) or 'nothing'}"
        for subject, parameter in subjects:
            yield from _of_parameter(f"{name}: {subject}", parameter.to_info_dict())


def _of_parameter(subject, about):
    kind, default = about["type"], about["default"]
    yield from (f"{subject} takes {choice}" for choice in kind.get("choices", ()))
    traits = ["a flag" if about.get("is_flag") else kind["name"].removesuffix(" range")]
    traits += [f"{bound} {kind[bound]}" for bound in ("min", "max") if kind.get(bound) is not None]
    if about["multiple"] or about["nargs"] == -1:
        traits.append("several")
    if default and not callable(default):
        traits.append(f"default {default}")
    yield f"{subject} is {', '.join(traits)}"
