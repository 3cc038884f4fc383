"""The variables that the service reads, and those that the SDK reads or sets."""

import os
import re
from pathlib import Path
from unittest import mock

import playhead
from playhead._wire import DEFAULT_URL, RERUN_VARIABLE
from playhead_server.config import environment

# Some settings are read only once these are there.
_OPENERS = {
    "PLAYHEAD_DATA_DIR": os.devnull,
    "PLAYHEAD_PUBLIC_URL": "https://playhead.example",
    "PLAYHEAD_EMAIL_URL": "smtp://mail.example",
    "PLAYHEAD_EMAIL_FROM": "alerts@playhead.example",
    "PLAYHEAD_OIDC_ISSUER": "https://login.example",
    "PLAYHEAD_OIDC_CLIENT_ID": "id",
    "PLAYHEAD_OIDC_CLIENT_SECRET": "secret",
}


def facts():
    texts, counts = read_by_the_service()
    yield from (f"PLAYHEAD_{name}: service" for name in texts)
    for name, about in counts.items():
        yield f"PLAYHEAD_{name}: {about.get('least', 0)} to {about['most']}, default {about['default']}"
    # The one left out passes from `playhead rerun` to the process that it starts.
    yield from (f"{name}: client" for name in named_by_the_sdk() - {RERUN_VARIABLE})
    yield f"PLAYHEAD_URL: default {DEFAULT_URL}"


def read_by_the_service():
    with (
        mock.patch.dict(os.environ, _OPENERS, clear=True),
        mock.patch.object(environment, "_text", wraps=environment._text) as text,
        mock.patch.object(environment, "_count", wraps=environment._count) as count,
    ):
        environment.read_environment()
    return {call.args[0] for call in text.mock_calls}, {call.args[0]: call.kwargs for call in count.mock_calls}


def named_by_the_sdk():
    sources = (path.read_text(encoding="utf-8") for path in Path(playhead.__file__).parent.rglob("*.py"))
    return {name for source in sources for name in re.findall(r'"(PLAYHEAD_[A-Z0-9_]+)"', source)}
