"""What only a real process shows: a terminal, and which modules load."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.files.samples import turn
from tests.support.processes import clean_environment
from tests.support.stack import PLAYHEAD


@pytest.fixture
def environment(embedded, project, tmp_path):
    (tmp_path / "turn.pb").write_bytes(turn(301, "terminal").SerializeToString())
    return clean_environment(
        PLAYHEAD_URL=embedded.url, PLAYHEAD_API_KEY=project.ingest_key, PLAYHEAD_API_TOKEN=project.api_token
    )


def on_a_terminal(*arguments, **options):
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen([PLAYHEAD, *arguments], stdout=terminal, stderr=terminal, **options) as process:
        os.close(terminal)
        # Linux reports the end of a terminal's output as an error.
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    return process.returncode, shown.decode()


def packages_loaded(*arguments, **options):
    command = [sys.executable, "-X", "importtime", PLAYHEAD, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_a_terminal_shows_progress(environment, tmp_path):
    status, shown = on_a_terminal("import", "turn.pb", env=environment, cwd=tmp_path)

    assert status == 0
    assert "100%" in shown
    assert shown.endswith("turn.pb: imported 2 spans.\r\n")


def test_binary_is_not_written_to_a_terminal(environment):
    status, shown = on_a_terminal("export", "any", "--format", "otlp", env=environment)

    assert status == 2
    assert "Name a file with --output" in shown


def test_help_loads_nothing_slow_and_importing_nothing_of_the_servers(environment, tmp_path):
    for_help = packages_loaded("--help", env=environment)
    for_import = packages_loaded("import", "turn.pb", env=environment, cwd=tmp_path)

    assert "click" in for_help
    assert not for_help & {"requests", "opentelemetry", "django"}
    assert "requests" in for_import
    assert not for_import & {"django", "msgspec", "grpc"}
