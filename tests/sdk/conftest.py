import os
import subprocess
import sys
import textwrap

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

import playhead
from playhead import _active
from playhead._problems import problems
from tests.sdk.receiver import Answer, Receiver

KEY = "test-ingest-key"


@pytest.fixture(autouse=True)
def _isolated(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OTEL_", "PLAYHEAD_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    problems.reset()
    monkeypatch.setattr(_active, "was_asked_for", False)
    before = trace.get_tracer_provider()
    yield
    assert trace.get_tracer_provider() is before, "Tests of the global provider belong in a subprocess."


@pytest.fixture
def receiver(_isolated, monkeypatch):
    with Receiver() as receiver:
        monkeypatch.setenv("PLAYHEAD_URL", receiver.url)
        monkeypatch.setenv("PLAYHEAD_API_KEY", KEY)
        yield receiver


@pytest.fixture(scope="session")
def spare_recorder():
    """A recorder's thread and exit hooks last as long as the process, so all tests share one."""
    return []


@pytest.fixture
def provider():
    return TracerProvider(shutdown_on_exit=False)


@pytest.fixture
def configure(receiver, provider, spare_recorder):
    """`playhead.configure`, aimed at the receiver, on a provider that is not the global one."""

    def configure(**settings):
        if spare_recorder:
            _active.recorder = spare_recorder.pop()
        playhead.configure(**{"service_name": "test", "tracer_provider": provider, **settings})

    yield configure
    if _active.recorder:
        receiver.open.set()
        receiver.next_answers.clear()
        receiver.answer = lambda request: Answer()
        playhead.force_flush()
        spare_recorder.append(_active.recorder)
        _active.recorder = None


@pytest.fixture
def sent(configure, receiver):
    """Turns recording on. Calling it flushes, and returns the receiver."""
    configure()

    def sent():
        assert playhead.force_flush()
        return receiver

    return sent


@pytest.fixture
def run_script(receiver, tmp_path):
    """Runs Python source in a process of its own, which finds the receiver in its environment."""

    def run_script(source, *, check=True, **environment):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(source), encoding="utf-8")
        result = subprocess.run(
            [sys.executable, script], env=os.environ | environment, capture_output=True, text=True, timeout=60
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    return run_script
