from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.screens import button, expect_step, list_path, press, section, steps
from tests.support.incidents import send_incidents, window


@pytest.fixture(scope="module")
def project(site):
    return send_incidents(site.project(), turns=600)


@pytest.fixture(scope="module")
def slow_search(project):
    conversation = project.conversations(name="search", min_duration_ms=400, **window(12, 14))[0]
    [event] = [event for event in project.events(conversation) if event["name"] == "search"]
    return f"{list_path(project)}/{conversation['id']}?step={event['id']}"


def peers(page):
    return section(page, "Among its peers")


def test_a_step_of_an_incident_says_so_and_links_to_it_on_the_dashboard(owner, project, slow_search):
    owner.goto(slow_search)
    expect(peers(owner)).to_contain_text("Part of an incident")
    expect(peers(owner)).to_contain_text("were slow at the time")
    assert serious_findings(owner) == []

    link = urlsplit(peers(owner).get_by_role("link").get_attribute("href"))
    query = dict(parse_qsl(link.query))
    selection = {name.removeprefix("sel_"): value for name, value in query.items() if name.startswith("sel_")}
    assert (link.path, query["name"]) == (f"/projects/{project.id}/dashboard", "search")
    assert query["from"] < selection["from"] < selection["to"] < query["to"]
    assert any(one["id"] in slow_search for one in project.conversations(**selection))

    peers(owner).get_by_role("link").click()
    expect(button(owner, "kb-eu").first).to_be_visible()

    owner.go_back()
    steps(owner, "lookup").click()
    expect(peers(owner)).to_contain_text("Usual")


def test_the_line_keeps_its_size_while_it_fails_and_loads_again(owner, slow_search):
    owner.route("**/peers", lambda route: route.fulfill(status=500), times=1)
    owner.goto(slow_search)
    expect(peers(owner)).to_contain_text("could not be loaded")
    before = peers(owner).bounding_box()

    button(peers(owner), "Reload them").click()
    expect(peers(owner)).to_contain_text("Part of an incident")
    assert peers(owner).bounding_box() == before


def test_peers_are_not_fetched_for_steps_that_are_only_passed(owner, slow_search):
    owner.clock.install(time=0)
    owner.goto(slow_search.partition("?")[0])
    expect(peers(owner).get_by_role("link")).to_be_visible()
    asked = []
    owner.on("request", lambda request: request.url.endswith("/peers") and asked.append(request.url))

    owner.clock.pause_at(3600)
    for number in (2, 3, 4):
        press(owner, "j")
        owner.clock.run_for(150)
        expect_step(owner, number)
    owner.clock.resume()
    expect(peers(owner).get_by_role("link")).to_be_visible()
    assert len(asked) == 1
