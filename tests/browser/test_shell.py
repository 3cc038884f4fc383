import json
import re
import uuid

from playwright.sync_api import expect

from tests.browser.listing import time_range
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


def go_to(page, section):
    page.get_by_role("navigation", name="Project", exact=True).get_by_role("link", name=section).click()


def test_the_range_is_in_the_viewers_zone_and_follows_them_from_page_to_page(chromium, site, project, cookies_of):
    # At 20:26 UTC, which is the next day in India.
    replay = record(project, agent(1, question="In range", trace=202))
    window = "from=2026-05-28T20%3A00%3A00.000Z&to=2026-05-28T21%3A00%3A00.000Z"
    with chromium.new_context(base_url=site.url, timezone_id="Asia/Kolkata") as context:
        context.add_cookies(cookies_of(project.email))
        page = context.new_page()
        page.goto(f"{list_path(project)}?trace_id={202:032x}")
        time_range(page).click()
        page.get_by_label("From", exact=True).fill("2026-05-29T01:30")
        page.get_by_label("To", exact=True).fill("2026-05-29T01:00")
        button(page, "Apply").click()
        expect(page.get_by_role("alert")).to_have_text("The end must come after the start.")
        page.get_by_label("To", exact=True).fill("2026-05-29T02:30")
        button(page, "Apply").click()
        expect(page).to_have_url(f"{list_path(project)}?trace_id={202:032x}&{window}")
        expect(rows(page)).to_contain_text(["In range"])

        button(page, "Earlier").click()
        expect(heading(page, "No conversations match")).to_be_visible()
        button(page, "Later").click()
        expect(rows(page)).to_have_count(1)

        page.goto(f"{replay}?from={202:032x}{1:016x}")
        go_to(page, "Dashboard")
        expect(page).to_have_url(f"/projects/{project.id}/dashboard?{window}")
        expect(time_range(page)).to_contain_text("01:30 – 02:30")

        button(page, "Zoom out").click()
        go_to(page, "Alerts")
        go_to(page, "Conversations")
        expect(time_range(page)).to_contain_text("01:00 – 03:00")


def test_garbage_for_a_range_leaves_each_page_its_default(demo):
    demo.goto(f"{demo.url}?range=soon&from=%25&to=2026-99-99&refresh=0")
    expect(time_range(demo)).to_contain_text("All time")
    expect(rows(demo)).to_have_count(50)

    go_to(demo, "Dashboard")
    expect(time_range(demo)).to_contain_text("Last 24 hours")


def test_auto_refresh_moves_a_relative_range_on(demo):
    demo.clock.install()
    with demo.expect_request(re.compile(r"/api/.*/dashboard\?")) as first:
        go_to(demo, "Dashboard")
    button(demo, "Auto-refresh").click()
    button(demo, "Every minute").click()
    expect(demo).to_have_url(re.compile(r"\?refresh=1m$"))

    def end_of(request):
        return re.search(r"/dashboard\?.*\bto=([^&]+)|$", request.url)[1] or ""

    with demo.expect_request(lambda request: end_of(request) > end_of(first.value)):
        demo.clock.fast_forward(60_000)
