"""From the dashboard to the cause of an incident, to an affected step, and back."""

import re
import time

import pytest
from playwright.sync_api import expect

from bench import workload
from tests.browser.axe import serious_findings
from tests.browser.charts import chart, dashboard_path, drag, drill_down, matches, region, selection
from tests.browser.screens import button, open_tab, panel, rows, selected_step

CAUSE = "db.namespace = kb-eu"


@pytest.fixture(scope="module")
def incident(site):
    """An hour that ended a while ago, in which one index was slow for six minutes."""
    project = site.project()
    talks = list(workload.conversations(240, seed=1, start_ns=time.time_ns() - 2 * 3600 * 10**9))
    for body in workload.bodies(workload.interleave(talks)):
        assert project.export(body).status == 200
    project.settle()
    return project


@pytest.fixture
def on_call(page, incident, cookies_of):
    page.context.add_cookies(cookies_of(incident.email))
    page.goto(dashboard_path(incident))
    return page


def first_factor(page):
    return region(page, "Explain").get_by_role("button").first


def test_three_clicks_lead_to_the_cause_and_an_affected_step_and_there_are_two_ways_back(on_call, incident):
    region(on_call, "Departures").get_by_role("button", name="search_kb was slow").click()
    expect(first_factor(on_call)).to_contain_text(CAUSE)
    first_factor(on_call).click()
    expect(button(on_call, f"Remove {CAUSE}")).to_be_visible()
    chosen, at_the_cause = selection(on_call), on_call.url
    assert "kb-eu" not in at_the_cause.partition("#")[0]
    expect(matches(on_call)).to_have_count(len(incident.conversations(**chosen)))
    matches(on_call).first.click()

    expect(selected_step(on_call)).to_contain_text("search_kb")
    on_call.go_back()
    expect(on_call).to_have_url(at_the_cause)
    expect(first_factor(on_call)).to_have_attribute("aria-pressed", "true")

    matches(on_call).first.click()
    open_tab(on_call, "Attributes")
    expect(panel(on_call)).to_contain_text("kb-eu")
    open_tab(on_call, "Overview")
    panel(on_call).get_by_role("link", name="See on the dashboard").click()
    expect(first_factor(on_call)).to_contain_text(CAUSE)


def test_a_drag_over_the_latency_of_turns_leads_to_the_cause_too(on_call, incident):
    button(on_call, "Fit the range to the data").click()
    expect(region(on_call, "Throughput")).to_contain_text("per minute")
    mark = chart(on_call, "Latency of turns").locator("[class*=mark]").bounding_box()
    plot = chart(on_call, "Latency of turns").bounding_box()
    ends = [((x - plot["x"]) / plot["width"], 0.5) for x in (mark["x"] + 2, mark["x"] + mark["width"] - 2)]
    drag(chart(on_call, "Latency of turns"), *ends)

    expect(first_factor(on_call)).to_contain_text(CAUSE)
    first_factor(on_call).click()
    expect(matches(on_call).first).to_contain_text("search_kb")
    count = len(incident.conversations(**selection(on_call)))
    drill_down(on_call).get_by_role("link", name="Open in the list").click()
    expect(on_call).to_have_url(re.compile("/conversations.*#attribute=db.namespace"))
    expect(rows(on_call)).to_have_count(count)


def test_the_demos_spike_is_on_top_and_axe_finds_nothing_serious(demo):
    demo.get_by_role("link", name="Dashboard").click()
    button(demo, "search_help_centre was slow").click()
    expect(first_factor(demo)).to_contain_text(CAUSE)
    first_factor(demo).click()
    expect(matches(demo).first).to_be_visible()
    expect(region(demo, "Costliest end users").get_by_role("link").first).to_be_visible()
    chart(demo, "Latency heat map of search_help_centre").hover()
    for scheme in ("light", "dark"):
        demo.emulate_media(color_scheme=scheme)
        assert serious_findings(demo) == []
