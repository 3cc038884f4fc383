import pytest

from tests.gateway.rig import SLOTS, Caller
from tests.support.processes import free_port
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import Stack


@pytest.fixture(scope="module")
def provider():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(provider):
    provider.replies.clear()
    provider.requests.clear()
    return provider


@pytest.fixture(scope="module")
def gateway(provider, tmp_path_factory):
    upstreams = f"openai={provider.url}/v1, anthropic={provider.url}, absent=http://127.0.0.1:{free_port()}/v1"
    settings = {
        "PLAYHEAD_GATEWAY_UPSTREAMS": upstreams,
        "PLAYHEAD_GATEWAY_MAX_CALLS": str(SLOTS),
        "HTTP_OPERATORS_OWN": "not for upstreams",
    }
    with Stack(tmp_path_factory.mktemp("gateway"), **settings) as stack:
        yield stack.start()


@pytest.fixture(scope="module")
def gateway_project(gateway):
    return gateway.project()


@pytest.fixture
def caller(gateway, gateway_project, model):
    with Caller(gateway, gateway_project) as own:
        yield own
