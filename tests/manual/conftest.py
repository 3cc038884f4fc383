import uuid

import pytest

from tests.manual.reader import Reader
from tests.support.client import Project
from tests.support.erasing import turn
from tests.support.processes import wait_for
from tests.support.scripted_model import Reply, ScriptedModel, ToolCall
from tests.support.stack import Stack


def forecast(request):
    """Asks for the weather, and then repeats what it was told."""
    last = request.json["messages"][-1]
    if last["role"] == "tool":
        return f"The sky: {last['content']}"
    return Reply(tool_calls=[ToolCall("weather", {"city": "Oslo"})])


@pytest.fixture(scope="package")
def model():
    with ScriptedModel(default=forecast) as scripted:
        yield scripted


@pytest.fixture(scope="package")
def site(tmp_path_factory, model):
    """What `make run` starts, for every page."""
    settings = {
        "PLAYHEAD_GATEWAY_UPSTREAMS": f"openai={model.url}/v1",
        "PLAYHEAD_OUTBOUND_ALLOWED_NETWORKS": "127.0.0.1",
    }
    with Stack(tmp_path_factory.mktemp("manual"), **settings) as stack:
        stack.start("--demo")
        wait_for(lambda: "phk_" in stack.log.read_text(), "the demo data and the ingest key")
        yield stack


@pytest.fixture(scope="package")
def acme(site):
    return site.project("acme")


def add_project(owner, slug):
    """With a token that sees no other project. This is quicker than a tenant for each test."""
    made = owner.call("POST", f"/tenants/{owner.tenant}/projects", {"slug": slug, "name": slug}).json()
    key = owner.call("POST", f"/projects/{made['id']}/keys", {"name": "Manual"}).json()["key"]
    token = owner.token("admin", project_id=made["id"])
    ids = {"project": made["id"], "tenant": owner.tenant, "ingest_key": key, "api_token": token}
    return Project(owner.request, ids, owner.tenant_slug, owner.email)


@pytest.fixture
def reader(page, site, model, tmp_path):
    own = Reader(page, tmp_path, site.url)
    own.env |= {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": "test", "LANGSMITH_TRACING": "false"}
    yield own
    assert [block.place for block in own.left] == [], "These blocks were not run."


@pytest.fixture
def project(acme, reader):
    """Empty, and the reader has its key and a token."""
    own = add_project(acme, f"page-{uuid.uuid4().hex[:8]}")
    reader.uses(own)
    return own


@pytest.fixture
def ticket(project, reader):
    """The conversation that most pages speak of."""
    project.send(*turn(1, "ticket-81", "customer-7", "Where is my order?"))
    project.settle()
    [conversation] = project.conversations()
    reader.env["CONVERSATION"] = conversation["id"]
    return conversation
