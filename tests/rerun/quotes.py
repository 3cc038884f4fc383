"""A failure of the quote agent, and the commands that work on it."""

import json
import os

import pytest
from click.testing import CliRunner

from playhead._cli import main
from tests.rerun.lab import python
from tests.rerun.quote_agent import quote
from tests.support.programs import ROOT

AGENT = python("quote_agent")
DELIVERS = {"type": "output_contains", "value": "We can deliver"}


def failed(lab, validator=DELIVERS, expected="It offers delivery."):
    conversation, _ = lab.record(lambda: quote("Can you send me a tent?"))
    body = {"expected": expected, "validator": validator}
    return lab.project.call("POST", f"/conversations/{conversation}/failures", body).json()


def now(lab, failure):
    return lab.project.get(f"/failures/{failure['id']}")


def command(*arguments, folder=ROOT, **settings):
    """It runs in this process, and the agent in its own. A last line of JSON becomes `result`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, value in {"PYTHONPATH": os.pathsep.join([str(ROOT), os.environ["PYTHONPATH"]]), **settings}.items():
            patch.setenv(name, value)
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    done.result = json.loads(done.stdout) if "--json" in arguments and done.stdout else None
    return done
