import json
import zipfile

import pytest
from click.testing import CliRunner

from playhead._erasure.commands import erase, export_user
from tests.support.annotations import add
from tests.support.backends import only_sqlite
from tests.support.spans import agent

pytestmark = only_sqlite


@pytest.fixture
def project(server, monkeypatch, tmp_path):
    project = server.project()
    people = {"c1": "ann", "c2": "007", "c3": "cy", "c4": "dee", "c5": "eve"}
    project.send(*(agent(n, *each, question=f"word{n}", trace=n) for n, each in enumerate(people.items(), 1)))
    project.settle()
    monkeypatch.setenv("PLAYHEAD_URL", server.url)
    monkeypatch.setenv("PLAYHEAD_API_TOKEN", project.api_token)
    monkeypatch.chdir(tmp_path)
    return project


def run(command, line, **more):
    return CliRunner().invoke(command, line, catch_exceptions=False, **more)


def left(project):
    return sorted(each["external_id"] for each in project.conversations())


def test_nothing_is_erased_until_it_is_confirmed_and_then_only_what_was_named(project, tmp_path):
    listed = "name;User ID\r\nAnn;ann\r\n;\r\nBond;007\r\nNo one;\x9b[2Jnobody\r\n"

    assert run(export_user, "ann").exit_code == 0
    with zipfile.ZipFile("end-user.zip") as archive:
        assert json.loads(archive.read("manifest.json"))["conversations"][0]["external_id"] == "c1"
    assert "confirm with --yes" in run(erase, "--user ann", input="yes\n").output
    assert "Conversations: 1" in run(erase, "--user ann --dry-run --yes").output
    assert len(left(project)) == 5

    done = run(erase, "--from-file - --of users --yes --receipt receipt.json", input=listed)
    assert done.exit_code == 0, done.output
    assert "Ids that matched nothing: 1\n  \\x9b[2Jnobody" in done.output
    assert json.loads((tmp_path / "receipt.json").read_text())["counts"]["conversations"] == 2
    assert left(project) == ["c3", "c4", "c5"]

    assert run(erase, "--search word3 --yes").exit_code == 0
    assert run(erase, "--conversation c4 --yes").exit_code == 0
    assert left(project) == ["c5"]

    add(project, project.conversations()[0], "holds", reason="A dispute")
    held = run(erase, "--user eve --yes")
    assert (held.exit_code, left(project)) == (1, ["c5"])
    assert project.conversations()[0]["id"] in held.output


def test_a_search_that_could_not_read_everything_says_so_and_fails(project, server):
    project.change(cold_after_seconds=0)
    server.admin("maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0")
    for path in (server.data / "cold" / "segments" / project.tenant / project.id).iterdir():
        path.write_bytes(b"damaged")

    unreadable = run(erase, "--search word3 --yes")
    project.send(agent(6, "c6", "fay", question="word3", trace=6))
    project.settle()
    partly = run(erase, "--search word3 --yes")

    for result in (unreadable, partly):
        assert result.exit_code == 1
        assert "could not be searched, and will not be erased: 1." in result.output
        assert "Some matches may be left" in result.output
    assert left(project) == ["c1", "c2", "c3", "c4", "c5"]
