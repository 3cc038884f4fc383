import json
import uuid

from playwright.sync_api import expect

from tests.browser.screens import button, heading, list_path, record, rows, skip_to_next_poll
from tests.support.spans import agent


def test_home_is_the_project_that_was_used_last(demo):
    button(demo, "Switch project").click()
    demo.get_by_role("region", name="Local").get_by_role("link", name="My agent").click()
    expect(heading(demo, "Connect an agent")).to_be_visible()

    demo.goto("/")

    expect(button(demo, "Switch project")).to_contain_text("My agent")
    expect(demo.get_by_role("banner")).not_to_contain_text("Demo data")
    expect(demo.get_by_text("Ask an admin")).to_be_visible()
    expect(button(demo, "Create ingest key")).to_have_count(0)


def test_a_chosen_theme_applies_before_the_app_has_loaded(demo):
    button(demo, "Account and theme").click()
    button(demo, "Dark").click()

    demo.route("**/static/index-*.js", lambda route: route.abort())
    demo.reload()

    expect(demo.locator("html")).to_have_css("color-scheme", "dark")


def test_wrong_addresses_say_so(owner, project):
    for path, missing in [
        ("/nowhere", "Page"),
        (list_path(project).replace(project.id, str(uuid.uuid4())), "Project"),
        (f"{list_path(project)}/{uuid.uuid4()}", "Conversation"),
        (record(project, agent(1, trace=200)) + "?step=none", "Step"),
    ]:
        owner.goto(path)
        expect(heading(owner, f"{missing} not found")).to_be_visible()


def test_a_conversation_opens_by_its_id_alone(owner, project):
    replay = record(project, agent(1, trace=201))
    owner.goto(replay.removeprefix(f"/projects/{project.id}"))
    expect(owner).to_have_url(replay)


def test_a_page_recovers_by_itself_when_the_server_is_back(demo):
    demo.clock.install()
    demo.route("**/api/**", lambda route: route.abort())
    button(demo, "Errors only").click()
    expect(heading(demo, "Cannot reach Playhead")).to_be_visible()

    demo.unroute("**/api/**")
    skip_to_next_poll(demo)

    expect(rows(demo).first).to_contain_text("error")


def test_quarantined_spans_and_a_backlog_are_announced(demo):
    stats = {"events": 5, "conversations": 1, "pending": 40, "quarantined": 3}
    demo.route("**/stats", lambda route: route.fulfill(body=json.dumps(stats)))
    demo.reload()

    expect(demo.get_by_text("3 spans are in quarantine")).to_be_visible()
    expect(demo.get_by_text("40 batches")).to_be_visible()
    demo.get_by_role("link", name="See why").click()
    expect(heading(demo, "Ingest")).to_be_visible()


def test_a_member_without_projects_is_told_what_to_ask_for(demo):
    demo.route("**/api/v1/projects?*", lambda route: route.fulfill(json={"results": [], "next": None}))
    demo.goto("/")
    expect(heading(demo, "You have no projects yet")).to_be_visible()
