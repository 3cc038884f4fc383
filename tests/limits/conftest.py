import pytest

from tests.limits.capped import CAPPED, CappedServer
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.stack import Stack


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with ScriptedModel(default=Reply(body=b"{}")) as model:
        settings = {"PLAYHEAD_GATEWAY_UPSTREAMS": f"openai={model.url}/v1"}
        with Stack(tmp_path_factory.mktemp("capped"), **settings) as stack:
            project = stack.project()
            stack.program, stack.starts_warm = CAPPED, False
            yield CappedServer(stack.start(), project)
