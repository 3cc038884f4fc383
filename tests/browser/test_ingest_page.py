from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes
from tests.browser.screens import button, list_path, skip_to_next_poll
from tests.support.spans import agent


def test_a_refusal_shows_in_the_guide_and_on_the_ingest_page(page, site, cookies_of):
    project = site.project()
    page.context.add_cookies(cookies_of(project.email))
    page.clock.install()
    page.goto(list_path(project))
    expect(page.get_by_text("Waiting for the first span")).to_be_visible()

    assert project.export(b"spans", "text/plain").status == 415
    skip_to_next_poll(page)
    expect(page.get_by_role("alert")).to_contain_text("Content-Type must be")

    page.get_by_role("link", name="Why don't I see my trace?").click()
    refusals = page.get_by_role("region", name="Refusals").get_by_role("listitem")
    expect(refusals).to_contain_text(["The format is not supported"])
    expect(refusals).to_contain_text(["1 request"])
    expect(page.get_by_text("Never", exact=True)).to_be_visible()

    project.send(agent(1))
    assert project.export(b"{", "application/json").status == 400
    skip_to_next_poll(page)
    expect(refusals).to_contain_text(["The body could not be read", "OTEL_EXPORTER_OTLP_PROTOCOL"])
    expect(page.get_by_text("Never", exact=True)).to_have_count(0)
    assert findings_in_both_themes(page) == []


def test_an_admin_retries_the_quarantine(owner, project):
    # Only a bug puts spans in quarantine, so the server's answer is added to.
    time = "2026-05-28T20:26:40Z"
    held = [{"reason": "KeyError in read", "spans": 3, "first_received_at": time, "last_received_at": time}]
    status = project.get(f"/projects/{project.id}/ingest") | {"quarantine": held}
    owner.route("**/api/**/ingest", lambda route: route.fulfill(json=status))
    owner.goto(f"/projects/{project.id}/ingest")
    quarantine = owner.get_by_role("region", name="Quarantine")
    expect(quarantine).to_contain_text("KeyError in read3 spans")

    button(owner, "Retry").click()

    expect(quarantine).to_contain_text("0 spans were sent back to be indexed")


def test_a_project_without_trouble_says_so(demo):
    demo.get_by_role("link", name="Ingest").click()
    expect(demo.get_by_text("Nothing is wrong here")).to_be_visible()
    expect(demo.get_by_role("region", name="If nothing arrives")).to_be_visible()
