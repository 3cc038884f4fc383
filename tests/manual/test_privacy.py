import zipfile

import pytest

from tests.manual.conftest import add_project
from tests.manual.reader import follows
from tests.support.erasing import names, turn


@pytest.fixture
def support(site, reader):
    """In a tenant of its own, since an erasure reaches every project."""
    owner = site.project()
    project = add_project(owner, "support")
    project.api_token = owner.api_token
    project.send(
        *turn(1, "ticket-81", "customer-7", "Where is my order?"),
        *turn(2, "ticket-82", "customer-8", "My account number is 12."),
        *turn(3, "ticket-83", "customer-9", "Thank you."),
    )
    project.settle()
    reader.uses(project)
    return project


@follows("docs/privacy/README.md")
def test_an_end_user_is_exported_and_erased(reader, support):
    reader.shell(typed="y\n")

    with zipfile.ZipFile(reader.folder / "customer-7.zip") as export:
        [text] = [name for name in export.namelist() if name.endswith(".txt")]
        assert b"Where is my order?" in export.read(text)
    assert names(support) == ["ticket-82", "ticket-83"]


@follows("docs/privacy/erasure.md")
def test_erasing_by_id_by_list_and_by_search(reader, site, support):
    (reader.folder / "requests.csv").write_text("user_id,asked_on\ncustomer-9,Monday\n")
    reader.shell(typed="y\n")
    assert names(support) == ["ticket-83"]

    reader.env |= {"PLAYHEAD_DATA_DIR": str(site.data)}
    assert "The receipt is genuine" in reader.shell()


@follows("docs/privacy/redaction.md")
def test_the_rules_redact_what_arrives(reader, project):
    reader.api()
    project.send(*turn(1, "ticket-81", "customer-7", "ORD-123456 for ann@example.com"))
    project.settle()

    assert [one["title"] for one in project.conversations()] == ["[redacted: order] for [redacted: email]"]


@follows("docs/privacy/selective-recording.md")
def test_selective_recording_is_switched_on(reader, project):
    reader.api()

    assert project.get(f"/projects/{project.id}/recording")["is_selective"]
