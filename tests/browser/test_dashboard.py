import re

import pytest
from playwright.sync_api import expect

from tests.browser.charts import address, chart, dashboard_path, drag, drill_down, matches, region, selection
from tests.browser.screens import add_member, button, heading, press
from tests.support.spans import agent, chat, tool

SCRIPT = "<img src=x onerror=alert(1)><script>alert(2)</script>"
# Twenty minutes, with a turn in each but the last.
RANGE = "?from=2026-05-28T20:26:00Z&to=2026-05-28T20:46:00Z"
TURNS = 19


def turn(minute):
    """Each is slower than the last. The odd ones use the larger model, and in every fifth the tool fails."""
    within = {"trace": minute + 1, "at": minute * 60_000}
    return (
        agent(1, f"talk-{minute}", "ada", question=f"Question {minute}", lasts=1000 + 300 * minute, **within),
        chat(2, model="gpt-4o" if minute % 2 else "gpt-4o-mini", parent=1, lasts=500, **within),
        tool(3, SCRIPT, parent=1, error=None if minute % 5 else "It broke.", **within),
    )


@pytest.fixture(scope="module")
def charted(site):
    project = site.project()
    project.send(*(span for minute in range(TURNS) for span in turn(minute)))
    project.settle()
    return project


@pytest.fixture
def board(page, charted, cookies_of):
    page.context.add_cookies(cookies_of(charted.email))
    page.goto(dashboard_path(charted, RANGE))
    return page


def middle_of(minute):
    return (minute + 0.5) / 20


def expect_questions(page, minutes):
    expect(matches(page)).to_have_text([re.compile(f"^Question {minute}") for minute in sorted(minutes, reverse=True)])


def test_a_drag_lists_its_conversations_escape_closes_them_and_back_returns(board):
    expect(heading(board, "No operation departs from its baseline in this range")).to_be_visible()
    drag(chart(board, "Latency of turns"), (middle_of(6), 0.5), (middle_of(3), 0.5))
    assert selection(board) == {"from": "2026-05-28T20:29:00.000Z", "to": "2026-05-28T20:33:00.000Z", "turns": "true"}
    expect_questions(board, [3, 4, 5, 6])
    expect(region(board, "Explain")).to_contain_text("Nothing stands out")

    press(board, "Escape")
    expect(drill_down(board)).to_be_hidden()
    board.go_back()
    button(board, "Zoom to this stretch").click()
    expect(region(board, "Totals")).to_contain_text("Turns4")
    expect(region(board, "Throughput")).to_contain_text("per 15 seconds")


def test_each_chart_selects_what_it_shows(board, charted):
    drag(chart(board, "Error rate of steps"), (middle_of(1), 0.5), (middle_of(12), 0.5))
    expect_questions(board, [5, 10])

    drag(chart(board, "Tokens by model"), (middle_of(3), 0.1), (middle_of(8), 0.1))
    expect_questions(board, [3, 5, 7])

    heat = charted.get(dashboard_path(charted, RANGE))["heat_map"]
    edges = heat["edges_ms"]
    corners = [(middle_of(minute), (row + 0.5) / (len(edges) - 1)) for minute, row in ((2, 8), (15, 14))]
    drag(chart(board, "Latency heat map of turns"), *corners)
    within = [minute for minute in range(2, 16) if sum(heat["counts"][minute][8:15])]
    assert 1 < len(within) < 14
    expect_questions(board, within)
    assert [float(selection(board)[f"{end}_duration_ms"]) for end in ("min", "max")] == [edges[8], edges[15]]


def test_a_stretch_and_a_line_are_selected_from_the_keyboard(board):
    tokens = chart(board, "Tokens by model")
    tokens.focus()
    press(board, "Home", "ArrowRight", "ArrowUp")
    expect(tokens).to_have_attribute("aria-valuetext", "May 28, 20:27 – 20:28, gpt-4o 110 (chosen), gpt-4o-mini –")
    press(board, "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    expect_questions(board, [1, 3])
    expect(drill_down(board)).to_be_focused()
    press(board, "Escape")
    expect(tokens).to_be_focused()


def test_filters_and_grouping_are_kept_in_the_address(board):
    button(board, "Group by name").click()
    board.get_by_role("dialog").get_by_role("button", name="Model").click()
    board.get_by_role("button", name="Model", exact=True).click()
    board.get_by_role("dialog").get_by_role("button", name="gpt-4o", exact=True).click()
    assert address(board).items() >= {"group": "model", "model": "gpt-4o"}.items()

    board.reload()
    expect(region(board, "Totals")).to_contain_text("Steps9")
    expect(region(board, "Latency by model").get_by_role("listitem")).to_have_text([re.compile("^gpt-4o5")])
    drag(chart(board, "Latency of steps"), (middle_of(0), 0.5), (middle_of(4), 0.5))
    expect_questions(board, [1, 3])


def test_operations_sort_and_filter_and_their_names_stay_text(board):
    operations = region(board, "Operations")
    names = operations.locator("tbody tr td:first-child")
    button(operations, "p50").click()
    expect(names).to_contain_text(["agent", "chat", SCRIPT])
    button(operations, "p50").click()
    expect(names).to_contain_text([SCRIPT, "chat", "agent"])

    button(operations, SCRIPT).click()
    expect(names).to_have_count(1)
    assert address(board).items() >= {"kind": "tool.call", "name": SCRIPT}.items()
    expect(region(board, "Totals")).to_contain_text("Error rate21%Tokens–Cost–")
    drag(chart(board, "Latency by name"), (middle_of(0), 0.5), (middle_of(0), 0.5))
    expect(matches(board)).to_contain_text([SCRIPT])
    expect(board.locator("main img, main script")).to_have_count(0)


def test_an_empty_range_offers_the_one_with_data(board, charted):
    board.goto(dashboard_path(charted, "?from=2020-01-01T00:00:00Z&to=2020-01-02T00:00:00Z"))
    expect(heading(board, "Nothing in this range")).to_be_visible()
    button(board, "Show May 28").click()
    expect(region(board, "Totals")).to_contain_text(f"Turns{TURNS}")

    board.goto(dashboard_path(charted, "?kind=nonsense"))
    button(board, "Reset the dashboard").click()
    expect(heading(board, "Nothing in this range")).to_be_visible()


def test_a_refresh_keeps_the_charts_while_it_waits(page, charted, cookies_of):
    page.context.add_cookies(cookies_of(charted.email))
    page.clock.install(time="2026-05-28T20:45:30Z")
    page.goto(dashboard_path(charted, "?range=15m&refresh=1m&compare=true"))
    expect(region(page, "Totals")).to_contain_text("Turns14")
    held = []
    page.route("**/api/**/dashboard?*", lambda route: held.append(route))
    with page.expect_request("**/api/**/dashboard?*"):
        page.clock.fast_forward(60_000)
    expect(region(page, "Totals")).to_contain_text("Turns14")
    chart(page, "Latency of turns").hover(position={"x": 470, "y": 50})
    expect(chart(page, "Latency of turns")).to_contain_text("p95, period before")

    held[0].continue_()
    expect(region(page, "Totals")).to_contain_text("Turns13")


def test_an_analyst_drills_down_without_payloads(page, site, charted, cookies_of):
    page.context.add_cookies(cookies_of(add_member(site, charted.tenant_slug, "analyst")))
    page.goto(dashboard_path(charted, RANGE))
    drag(chart(page, "Throughput turns per minute"), (middle_of(0), 0.5), (middle_of(1), 0.5))
    expect(matches(page)).to_contain_text(["Conversation", "Conversation"])
    expect(region(page, "Costliest conversations").get_by_role("link").first).to_contain_text("Conversation")
    expect(region(page, "Explain")).to_have_count(0)
    expect(region(page, "Costliest end users")).to_have_count(0)
