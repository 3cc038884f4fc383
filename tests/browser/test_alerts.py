import time

import pytest
from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes
from tests.browser.guard import Guard
from tests.browser.screens import button, submit_login
from tests.support.alerts import Receiver
from tests.support.spans import START_NS, tool
from tests.support.stack import Stack


@pytest.fixture
def own_site(tmp_path):
    """The shared site may not call loopback."""
    with Stack(tmp_path, PLAYHEAD_OUTBOUND_ALLOWED_NETWORKS="127.0.0.1") as stack:
        yield stack.start()


def test_an_admin_sets_up_an_alert_and_follows_it_to_the_dashboard(chromium, own_site):
    project, at = own_site.project(), (time.time_ns() - START_NS) // 10**6 - 180_000
    project.send(*(tool(1, trace=trace, at=at, error="boom" if trace % 4 == 0 else None) for trace in range(1, 21)))
    with Receiver() as receiver, chromium.new_context(base_url=own_site.url) as context:
        guard, page = Guard(context, own_site.url), context.new_page()
        page.goto(f"/projects/{project.id}/alerts")
        submit_login(page, project.email)
        button(page, "New destination").click()
        page.get_by_label("Name").fill("On call")
        page.get_by_label("URL").fill(receiver.url.replace("http", "ftp"))
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("must start with https://")
        page.get_by_label("URL").fill(receiver.url)
        page.keyboard.press("Enter")
        secret = page.get_by_role("figure", name="signing secret").locator("pre").inner_text().strip()
        button(page, "Done").click()
        button(page, "Send a test").click()
        expect(page.get_by_text("The test was delivered.")).to_be_visible()
        assert receiver.received[0].is_signed_with(secret)
        assert secret not in page.content()
        assert "zq-token" not in page.content()

        receiver.status = 500
        button(page, "New rule").click()
        page.get_by_label("Alert on").select_option("Error rate")
        page.get_by_label("Watch").select_option("Tool call")
        page.get_by_label("Rule name").fill("<b>Tools</b>")
        expect(page.get_by_role("dialog")).to_contain_text("(kind tool.call) is above 5% over 5 minutes")
        expect(page.get_by_role("dialog")).to_contain_text("20 events, error rate 25%")
        assert findings_in_both_themes(page) == []
        button(page, "Save rule").click()
        rules, history = (page.get_by_role("region", name=name) for name in ("Rules", "History"))
        expect(history).to_contain_text("The receiver answered with status 500.")
        expect(rules).to_contain_text("Firing<b>Tools</b>")
        expect(rules).to_contain_text("25%")
        assert findings_in_both_themes(page) == []

        button(page, "Pause").click()
        expect(history).to_contain_text("The rule was paused while it was firing.")
        button(page, "Delete <b>Tools</b>").click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(rules).to_contain_text("No rules yet.")
        history.get_by_role("link", name="Open the dashboard").last.click()
        expect(page.locator("a[href*='step=']").first).to_be_visible()
    assert guard.offences == []


def test_a_viewer_can_only_read_the_alerts(demo):
    demo.get_by_role("link", name="Alerts").click()
    expect(demo.get_by_text("No rules yet.")).to_be_visible()
    expect(button(demo, "New ")).to_have_count(0)
