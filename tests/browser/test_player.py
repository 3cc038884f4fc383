import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import (
    button,
    expect_step,
    heading,
    open_tab,
    panel,
    player,
    press,
    record,
    scrubber,
    selected_step,
    steps,
)
from tests.support.spans import agent, chat, tool


@pytest.fixture(scope="module")
def replay(project):
    """Seven steps in two turns, an hour apart."""
    first, second = {"trace": 4800, "parent": 1}, {"trace": 4801, "parent": 1}
    return record(
        project,
        agent(1, "played", question="Where is it?", trace=4800, lasts=2500),
        chat(2, (100, 10), prompt="Where is it?", at=0, lasts=400, **first),
        tool(3, "lookup", result='"In Rotterdam"', at=400, lasts=2000, **first),
        tool(4, "refund", at=2400, lasts=0, error="Refused", **first),
        agent(1, "played", question="And now?", trace=4801, at=3_600_000),
        chat(2, (90_000, 1000), prompt="And now?", at=3_600_000, lasts=500, **second),
        tool(3, "notify", at=3_600_500, lasts=500, **second),
    )


def visit(page, address):
    page.goto(address)
    expect(selected_step(page)).to_be_visible()


def visit_with_stopped_clock(page, address):
    page.clock.install(time=1_800_000_000)
    visit(page, address)
    page.clock.pause_at(1_800_000_600)


def point_at(page, share):
    box = scrubber(page).bounding_box()
    return box["x"] + box["width"] * share, box["y"] + box["height"] * 0.7


def drag(page, start, end, moves=5):
    page.mouse.move(*point_at(page, start))
    page.mouse.down()
    page.mouse.move(*point_at(page, end), steps=moves)
    page.mouse.up()


def test_playing_reaches_the_last_step_and_the_conversations_totals(owner, replay):
    visit(owner, f"{replay}?speed=16")
    expect(player(owner).get_by_role("definition")).to_have_text(["\N{EN DASH}"] * 2)

    button(player(owner), "Play").click()

    expect(heading(panel(owner), "notify")).to_be_visible()
    cost = owner.locator("header dl > div", has_text="Cost").get_by_role("definition").inner_text()
    expect(player(owner).get_by_role("definition")).to_have_text(["91,110", cost])
    expect(button(player(owner), "Play")).to_be_visible()


def test_a_step_lasts_as_long_as_it_did_divided_by_the_speed_and_pause_holds_it(owner, replay):
    visit_with_stopped_clock(owner, replay)
    press(owner, "j", "j", ">", "Space")
    owner.clock.run_for(950)
    expect_step(owner, 3)
    owner.clock.run_for(100)
    expect_step(owner, 4)

    press(owner, "Space")
    owner.clock.run_for(5000)
    expect_step(owner, 4)

    press(owner, "Space")
    owner.clock.run_for(400)
    expect_step(owner, 5)


def test_a_range_is_played_from_its_start_to_its_end(owner, replay):
    visit_with_stopped_clock(owner, replay)
    press(owner, "j", "i", "j", "o", "End")
    expect(button(owner, "Range 2\N{EN DASH}3")).to_be_visible()

    press(owner, "Space")
    expect_step(owner, 2)
    owner.clock.run_for(500)
    expect_step(owner, 3)
    expect(button(player(owner), "Play")).to_be_visible()

    press(owner, "x")
    owner.clock.run_for(5000)
    expect_step(owner, 3)


def test_kinds_are_included_and_excluded_and_exclusion_wins(owner, replay):
    visit(owner, replay)
    button(owner, "Kinds").click()
    for choice in ["Only Model call", "Only Tool call", "Hide Tool call"]:
        button(owner, choice).click()
    press(owner, "Escape", "j")
    expect(steps(owner)).to_contain_text(["chat", "chat"])
    expect(steps(owner)).to_have_count(2)

    press(owner, "j")
    expect_step(owner, 6)
    press(owner, "p")
    expect_step(owner, 2)


def test_each_sort_of_breakpoint_stops_playback_and_says_so(owner, replay):
    visit(owner, f"{replay}?speed=16")
    for condition, value, number, words in [
        ("An error", None, 4, "an error"),
        ("A kind of step", None, 5, "kind Agent run"),
        ("A tool", "notify", 7, "tool notify"),
        ("Text", "rotterdam", 3, "text “rotterdam”"),
        ("Tokens of a step", "5000", 6, "tokens ≥ 5,000"),
        ("Cost of a step ($)", "0.001", 6, "cost ≥ $0.0010"),
        ("Duration of a step (ms)", "1500", 3, "duration ≥ 1.50 s"),
    ]:
        press(owner, "Shift+K", "b")
        owner.get_by_label("Stop playing on").select_option(label=condition)
        if value:
            owner.get_by_role("dialog").locator("input").fill(value)
        button(owner, "Add breakpoint").click()
        press(owner, "Escape", "p")

        expect(player(owner).get_by_role("status")).to_have_text(f"Stopped on {words}")
        expect_step(owner, number)
        press(owner, "b")
        button(owner, "Remove the breakpoint").click()
        press(owner, "Escape")


def test_the_keyboard_reaches_everything(owner, replay):
    visit(owner, replay)
    for key, number in [("]", 5), ("[", 1), ("Shift+J", 7), ("Shift+E", 4), ("Shift+K", 1)]:
        press(owner, key)
        expect_step(owner, number)
    press(owner, "g")
    expect(owner.get_by_label("Step number")).to_be_focused()
    owner.keyboard.type("6\n")
    scrubber(owner).press("ArrowLeft")
    expect_step(owner, 5)

    press(owner, "c")
    expect(steps(owner)).to_contain_text(["Turn 1", "Turn 2"])
    owner.get_by_role("tree").press("ArrowUp")
    press(owner, "ArrowRight")
    expect(steps(owner)).to_have_count(5)

    press(owner, "?")
    expect(owner.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Play or pause")
    press(owner, "j", "Escape")
    expect(owner.get_by_role("dialog")).to_have_count(0)
    expect_step(owner, 1)


def test_the_pointer_previews_seeks_and_selects_a_range(owner, replay):
    visit(owner, replay)
    owner.mouse.move(*point_at(owner, 0.4))
    expect(player(owner)).to_contain_text("lookupStep 3 · Turn 1 · 2.00 s")

    drag(owner, 0.4, 0.95)
    expect(heading(panel(owner), "notify")).to_be_visible()

    owner.keyboard.down("Shift")
    drag(owner, 0.8, 0.05)
    expect(button(owner, "Range 2\N{EN DASH}6")).to_be_visible()


def test_the_address_opens_the_same_and_keeps_typed_text_from_the_server(owner, replay):
    asked = []
    owner.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    visit(owner, f"{replay}?exclude=agent.run&speed=warp&break=nonsense&view=constructor#break=text:Rotterdam")
    press(owner, "j", "i", "j", "j", "o", "<")
    open_tab(owner, "Waterfall")
    open_tab(owner, "Attributes")
    press(owner, "k")
    expect(heading(panel(owner), "lookup")).to_be_visible()

    other = owner.context.new_page()
    other.goto(owner.evaluate("location.href"))

    expect(heading(panel(other), "lookup")).to_be_visible()
    expect(other.get_by_role("tab", selected=True)).to_have_text(["Waterfall", "Attributes"])
    for name in ["Speed 0.5", "Kinds \N{MINUS SIGN}2", "Range 2\N{EN DASH}4", "Breakpoints 1"]:
        expect(button(other, name)).to_be_visible()
    assert [url for url in asked if "Rotterdam" in url] == []


def test_playing_follows_a_running_conversation(owner, project):
    owner.clock.install()
    visit(owner, record(project, tool(2, "early", trace=4802, parent=1, at=1)))
    press(owner, "Space")
    expect(button(owner, "Following live")).to_be_visible()

    project.send(tool(3, "later", trace=4802, parent=1, at=20))
    project.settle()
    owner.clock.fast_forward(3000)

    expect(heading(panel(owner), "later")).to_be_visible()
    expect(button(owner, "Pause")).to_be_visible()


def test_scrubbing_spares_the_server_the_history_and_the_page(owner, project):
    tools = [tool(number, f"tool-{number}", trace=4803, parent=1, at=number * 10) for number in range(2, 1001)]
    owner.add_init_script(
        """window.writes = 0;
        const replace = history.replaceState.bind(history);
        history.replaceState = (...given) => { window.writes++; replace(...given); };"""
    )
    visit_with_stopped_clock(owner, record(project, agent(1, trace=4803), *tools))
    payloads = []
    owner.on("request", lambda request: re.search("/events/[^/]+$", request.url) and payloads.append(request.url))

    drag(owner, 0.1, 1, moves=60)
    expect_step(owner, 1000)
    owner.clock.resume()

    expect(heading(panel(owner), "tool-1000")).to_be_visible()
    expect(owner).to_have_url(re.compile(selected_step(owner).get_attribute("id").replace("step-", "step=")))
    assert len(payloads) < 5
    assert owner.evaluate("writes") < 30
    assert owner.locator("*").count() < 1500
