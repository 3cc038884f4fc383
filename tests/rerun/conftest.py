import os

import pytest

import playhead
from playhead import _active
from tests.rerun.lab import Lab
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import Stack


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("server")) as stack:
        yield stack.start()


@pytest.fixture(scope="module")
def project(service):
    """Shared: each test records conversations of its own."""
    return service.project()


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def lab(service, project, model, tmp_path, monkeypatch):
    """This process records to the service, on a provider that is not the global one."""
    for name in list(os.environ):
        if name.startswith(("OTEL_", "PLAYHEAD_", "OPENAI_", "ANTHROPIC_", "LANGCHAIN_", "LANGSMITH_")):
            monkeypatch.delenv(name)
    own = Lab(service, project, model, tmp_path)
    for name, value in own.settings.items():
        monkeypatch.setenv(name, value)
    playhead.configure(tracer_provider=own.provider)
    yield own
    playhead.force_flush()
    _active.resting, _active.recorder, _active.was_asked_for = _active.recorder, None, False
