"""From the dashboard to the cause of an incident, to an affected step, and back."""

import re
import time

import pytest
from playwright.sync_api import expect

from bench import workload
from playhead_server.metrics.periods import HOUR, MINUTE
from tests.browser.axe import findings_in_both_themes
from tests.browser.charts import chart, dashboard_path, drag, drill_down, matches, region, selection
from tests.browser.screens import button, open_tab, panel, rows, selected_step
from tests.support.spans import tool

CAUSE = "db.namespace = kb-eu"


@pytest.fixture(scope="module")
def incident(site):
    """An hour that ended a while ago, in which one index was slow for six minutes."""
    project = site.project()
    # Always at seven minutes past, so that the incident straddles two of the last day's buckets.
    start = (time.time_ns() // HOUR - 2) * HOUR + 7 * MINUTE
    talks = workload.conversations(240, seed=1, start_ns=start)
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


def count_affected(project, page):
    asked = selection(page) | {"attribute": ["db.namespace=kb-eu"]}
    found = project.call("POST", f"/projects/{project.id}/conversations/search", asked).json()
    assert len(found["results"]) >= 10
    return len(found["results"])


def test_three_clicks_lead_to_the_cause_and_an_affected_step_and_there_are_two_ways_back(on_call, incident):
    region(on_call, "Departures").get_by_role("button", name="search_kb was slow").click()
    expect(first_factor(on_call)).to_contain_text(CAUSE)
    first_factor(on_call).click()
    expect(button(on_call, f"Remove {CAUSE}")).to_be_visible()
    at_the_cause = on_call.url
    assert "kb-eu" not in at_the_cause.partition("#")[0]
    expect(matches(on_call)).to_have_count(count_affected(incident, on_call))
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
    count = count_affected(incident, on_call)
    drill_down(on_call).get_by_role("link", name="Open in the list").click()
    expect(on_call).to_have_url(re.compile("/conversations.*#attribute=db.namespace"))
    expect(rows(on_call)).to_have_count(count)


def test_a_release_that_fails_is_found_and_stays_explained_as_a_filter(on_call, incident):
    for release, first in (("1.4", 1), ("1.5", 1001)):
        failure = {n: "Declined." for n in range(60, 80) if release == "1.5"}
        calls = (tool(1, "charge", trace=first + n, at=n * 30_000, error=failure.get(n)) for n in range(120))
        incident.send(*calls, resource={"service.version": release})
    incident.settle()
    on_call.goto(dashboard_path(incident, "?from=2026-05-28T20:00:00Z&to=2026-05-28T22:00:00Z"))

    button(on_call, "charge failed more").click()
    first_factor(on_call).click()
    assert selection(on_call).items() >= {"name": "charge", "status": "error", "release": "1.5"}.items()
    on_call.reload()
    expect(first_factor(on_call)).to_have_attribute("aria-pressed", "true")
    expect(matches(on_call)).to_have_count(20)


def test_the_demos_spike_is_on_top_and_axe_finds_nothing_serious(demo):
    demo.get_by_role("link", name="Dashboard").click()
    button(demo, "search_help_centre was slow").click()
    expect(first_factor(demo)).to_contain_text(CAUSE)
    first_factor(demo).click()
    expect(matches(demo).first).to_be_visible()
    expect(region(demo, "Costliest end users").get_by_role("link").first).to_be_visible()
    chart(demo, "Latency heat map of search_help_centre").hover()
    assert findings_in_both_themes(demo) == []
