import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes
from tests.browser.screens import VIEWS, add_member, button, heading, open_tab, panel, press, record, show
from tests.support.spans import agent, chat, span, tool


def marked(view):
    return view.locator("[aria-current=step], [aria-selected=true]")


def looping_turn(
    trace, conversation, rounds, *, at=0, name="track_parcel", question="Where is it?", answer="**Late.**"
):
    """An agent, then a model call and the same tool call in each round, then the answer."""
    within = {"trace": trace, "parent": 1}
    spans = [agent(1, conversation, question=question, trace=trace, at=at, lasts=rounds * 200 + 500)]
    for start in range(at + 10, at + rounds * 200, 200):
        spans.append(chat(len(spans) + 1, at=start, lasts=90, **within))
        spans.append(tool(len(spans) + 1, name, '{"id": 7}', '"Try again"', at=start + 100, lasts=90, **within))
    streamed = {"gen_ai.response.time_to_first_chunk": 0.1}
    last = {"prompt": question, "answer": answer, "more": streamed, "at": at + rounds * 200 + 100, "lasts": 400}
    return [*spans, chat(len(spans) + 1, name="answering", **last, **within)]


@pytest.fixture(scope="module")
def parcel(project):
    """Steps 1 to 18 are a loop that ends in an answer. Step 19 is a turn that fails."""
    failing = agent(1, "parcel", question="Hello?", trace=4402, at=9000, error="Timed out")
    return record(project, *looping_turn(4401, "parcel", 8), failing)


def test_the_chat_can_be_read_at_once_and_its_answer_arrives_with_the_playhead(owner, parcel):
    owner.goto(parcel)
    view = show(owner, "Chat")
    first, second = view.get_by_role("article").all()
    expect(first.locator("strong", has_text="Late.")).to_be_visible()
    expect(first).to_contain_text("Yet to come")
    expect(second).to_contain_text("This turn failed, and no answer was recorded.")

    press(owner, "j", "j")
    expect(marked(view)).to_contain_text("Working: track_parcel")

    view.get_by_text("Late.").click()
    expect(heading(panel(owner), "answering")).to_be_visible()
    expect(first).to_contain_text("Waited 2.10 s")
    expect(first).not_to_contain_text("Yet to come")

    button(second, "holds this question").press("Enter")
    expect(marked(view)).to_contain_text("Hello?")


def test_the_waterfall_places_bars_and_is_driven_by_keys(owner, parcel):
    owner.goto(parcel)
    view = show(owner, "Waterfall")
    answering = view.get_by_role("treeitem", name="answering")
    expect(answering).to_have_attribute("data-future", "true")
    track = answering.get_by_title("Starts at 1.70 s, takes 400 ms, first token after 100 ms")
    whole, bar = track.bounding_box(), track.locator("> span").bounding_box()
    assert bar["width"] / whole["width"] == pytest.approx(400 / 2100, abs=0.01)
    assert (bar["x"] - whole["x"]) / whole["width"] == pytest.approx(1700 / 2100, abs=0.01)

    answering.click()
    expect(heading(panel(owner), "answering")).to_be_visible()
    button(owner, "Magnify time").click()
    assert track.locator("> span").bounding_box()["width"] == pytest.approx(2 * bar["width"], abs=1)

    view.press("ArrowUp")
    expect(marked(view)).to_contain_text("track_parcel")
    view.press("ArrowLeft")
    expect(marked(view)).to_contain_text("Agent run")
    view.press("ArrowLeft")
    expect(view.get_by_role("treeitem")).to_have_count(4)
    view.press("ArrowDown")
    expect(marked(view).get_by_role("img", name="Error")).to_be_visible()


def test_the_graph_shows_a_loop_as_a_cycle_and_leads_to_each_of_its_steps(owner, parcel):
    owner.goto(parcel)
    view = show(owner, "Graph")
    node = button(view, "Tool call: track_parcel, 8 steps")
    expect(view.locator("text")).to_have_text(["×8", "×7"])
    expect(node).to_have_attribute("data-future", "true")

    for run in ["1/8", "2/8"]:
        node.click()
        expect(marked(view)).to_contain_text(run)
    expect(heading(panel(owner), "track_parcel")).to_be_visible()
    expect(view.locator("g[data-tense=now]")).to_have_text("×8")
    press(owner, "j")
    expect(marked(view)).to_have_accessible_name(re.compile("^Model call: chat"))

    node.press("ArrowDown")
    press(owner, "Enter")
    expect(heading(panel(owner), "answering")).to_be_visible()
    button(owner, "This turn").click()
    press(owner, "j")
    expect(view.get_by_role("button")).to_have_count(1)
    expect(marked(view)).to_have_accessible_name("Agent run: agent, 1 step, 1 error")


def test_the_graph_zooms_pans_and_fits(owner, parcel):
    owner.goto(parcel)
    view = show(owner, "Graph")
    for _ in range(4):
        button(owner, "Enlarge the graph").click()
    expect(view).not_to_be_in_viewport(ratio=1)

    before, pane = view.bounding_box(), owner.get_by_role("tabpanel", name="Graph").bounding_box()
    owner.mouse.move(pane["x"] + 10, pane["y"] + 100)
    owner.mouse.down()
    owner.mouse.move(pane["x"] + 10, pane["y"] + 110)
    owner.mouse.up()
    assert view.bounding_box()["y"] == pytest.approx(before["y"] + 10, abs=1)

    button(owner, "Fit the graph").click()
    expect(view).to_be_in_viewport(ratio=0.99)


def test_hidden_kinds_are_left_out_of_the_waterfall_and_the_graph(owner, parcel):
    owner.goto(f"{parcel}?exclude=llm.call")
    for name in ["Waterfall", "Graph"]:
        view = show(owner, name)
        expect(view).to_contain_text("track_parcel")
        expect(view).not_to_contain_text("Model call")


def test_a_finding_leads_to_its_steps_and_stands_out_there(owner, parcel):
    owner.goto(parcel)
    expect(owner.get_by_role("tab", name="Findings 1")).to_be_visible()
    view = show(owner, "Findings")
    expect(marked(view)).to_have_count(0)
    links = button(view, re.compile(r"^Step \d"))
    expect(links).to_have_count(6)

    button(view, re.compile(r"Show \d+ more")).click()
    button(view, "Step 17 track_parcel").click()
    expect(heading(panel(owner), "track_parcel")).to_be_visible()
    expect(view.get_by_role("article")).to_have_attribute("aria-current", "step")

    button(view, "Show fewer").click()
    expect(links).to_have_count(6)
    expect(marked(view).last).to_contain_text("17")


def test_the_views_grow_with_a_running_conversation(owner, project):
    owner.clock.install()
    owner.goto(record(project, *looping_turn(4403, "growing", 0)))
    expect(show(owner, "Findings")).to_contain_text("A loop of repeated calls")
    view = show(owner, "Chat")
    drawn = view.get_by_role("article").element_handle()

    record(project, *looping_turn(4404, "growing", 5, at=5000, answer="Still late."))
    owner.clock.fast_forward(10_000)
    expect(view).to_contain_text("Still late.")
    assert drawn.evaluate("turn => turn.isConnected")
    owner.clock.fast_forward(10_000)
    expect(owner.get_by_role("tab", name="Findings 1")).to_be_visible()


def test_findings_say_when_not_every_step_was_read(owner, parcel):
    partial = {"results": [], "next": None, "steps_read": 12, "is_complete": False}
    owner.route("**/findings", lambda route: route.fulfill(json=partial))
    owner.goto(parcel)
    show(owner, "Findings")
    expect(owner.get_by_text("could not be checked whole")).to_contain_text("12 steps")


def test_a_long_conversation_draws_few_elements_and_keeps_the_playhead_in_view(owner, project):
    turns = [looping_turn(4500 + n, "many", 5, at=n * 5000, name=f"tool_{n}") for n in range(150)]
    owner.goto(record(project, *(step for turn in turns for step in turn)))
    show(owner, "Waterfall").press("End")
    expect(heading(panel(owner), "answering")).to_be_visible()
    press(owner, "k")

    for name in VIEWS:
        view = show(owner, name)
        expect(marked(view).last).to_contain_text("tool_149")
        expect(marked(view).last).to_be_in_viewport()
        assert view.locator("*").count() < 1500
    open_tab(owner, "Graph")
    expect(owner.get_by_text("Too large to draw whole")).to_contain_text("of 153 nodes")


def test_a_step_whose_clock_is_behind_is_marked(owner, project):
    owner.goto(record(project, agent(1, trace=4406), span(2, "remote", parent=1, at=-60_000, trace=4406)))
    expect(show(owner, "Waterfall").get_by_role("img", name="Moved by 1 min 0 s")).to_be_visible()


def test_axe_finds_nothing_serious_in_any_view(owner, parcel):
    owner.goto(parcel)
    button(show(owner, "Graph"), "track_parcel").click()
    for name in VIEWS:
        show(owner, name)
        assert findings_in_both_themes(owner) == []


def test_an_analyst_has_the_views_that_need_no_payloads(page, site, project, cookies_of, parcel):
    page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, "analyst")))
    refused = []
    page.on("response", lambda response: response.ok or refused.append(response.url))
    page.clock.install()
    page.goto(f"{parcel}?view=chat")

    for name in ["Waterfall", "Graph"]:
        expect(show(page, name)).to_contain_text("track_parcel")
        page.clock.fast_forward(3000)
    expect(page.get_by_role("tab", name=re.compile("Chat|Findings"))).to_have_count(0)
    expect(page.locator("body")).not_to_contain_text("Where is it?")
    assert refused == []
