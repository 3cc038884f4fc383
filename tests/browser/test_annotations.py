import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.listing import choose_filter
from tests.browser.screens import add_member, button, list_path, panel, record, rows, section
from tests.support.annotations import add, event_id, listed, result_event
from tests.support.spans import agent, tool

HOSTILE = "<img src=x onerror=alert(1)> **plain**"


def turn(project, trace):
    """The path of its replay, and the conversation."""
    judged = tool(2, "refund", trace=trace, parent=1, events=[result_event("safe", 0.25, "no", HOSTILE)])
    path = record(project, agent(1, user=f"noted {trace}", question="Refund?", trace=trace), judged)
    return path, {"id": path.rsplit("/", 1)[1]}


def notes_tab(path, trace, number=2):
    return f"{path}?step={event_id(number, trace)}&tab=notes"


def test_a_note_is_written_edited_and_deleted_and_its_draft_is_never_lost(owner, project):
    path, conversation = turn(project, 4100)
    owner.goto(notes_tab(path, 4100))
    field, notes = panel(owner).get_by_label("Add a note on this step"), section(owner, "Notes").get_by_role("listitem")

    field.fill(HOSTILE)
    owner.keyboard.press("Escape")
    owner.keyboard.press("k")
    expect(field).to_have_value("")
    owner.keyboard.press("j")
    owner.route("**/notes", lambda route: route.abort(), times=1)
    field.press("Control+Enter")
    expect(panel(owner).get_by_role("alert")).to_have_text("Not saved. The server did not answer.")
    field.press("Control+Enter")
    expect(notes).to_contain_text([f"{HOSTILE}{project.email}"])
    expect(field).to_have_value("")

    button(owner, "Edit note").click()
    owner.keyboard.type(", twice")
    assert serious_findings(owner) == []
    owner.keyboard.press("Control+Enter")
    expect(notes).to_contain_text(["edited"])
    assert listed(project, conversation, "notes", "text", "event_id") == [(f"{HOSTILE}, twice", event_id(2, 4100))]

    button(owner, "Delete note").click()
    notes.get_by_role("button", name="Delete", exact=True).click()
    expect(notes).to_have_count(0)


def test_a_step_is_scored_and_thumbs_are_changed_and_taken_back(owner, project):
    path, conversation = turn(project, 4101)
    owner.goto(notes_tab(path, 4101))
    scores = section(owner, "Scores").get_by_role("listitem")
    expect(scores).to_contain_text([f"safe0.25no{HOSTILE}Evaluation"])

    for name in ("Good step", "Bad step"):
        button(owner, name).click()
        expect(button(owner, name)).to_have_attribute("aria-pressed", "true")
    expect(scores).to_contain_text(["safe", "Bad"])
    button(owner, "Bad step").click()
    expect(scores).to_have_count(1)

    button(owner, "Score this step").click()
    for text, key in (("tone", "Tab"), ("0.5", "Tab"), ("Curt.", "Enter")):
        owner.keyboard.type(text)
        owner.keyboard.press(key)
    expect(button(owner, "Score this step")).to_be_focused()
    assert listed(project, conversation, "scores", "name", "value", "comment", "source")[1:] == [
        ("tone", 0.5, "Curt.", "ui")
    ]


def test_tags_and_feedback_reach_the_list_and_filter_it(owner, project):
    path, _ = turn(project, 4102)
    add(project, turn(project, 4103)[1], "tags", name="wrong refund")
    owner.goto(f"{list_path(project)}#user_id=noted+4102")
    rows(owner).click()

    button(owner, "Add tag").click()
    owner.get_by_role("textbox", name="Tag").fill("WRONG REF")
    button(owner, "wrong refund").click()
    expect(owner.get_by_role("dialog")).to_be_hidden()
    button(owner, "Bad conversation").click()
    expect(button(owner, "Bad conversation")).to_have_attribute("aria-pressed", "true")
    owner.get_by_role("link", name="Back to the list").click()
    expect(rows(owner)).to_contain_text(["wrong refund"])

    button(owner, "Clear filters").click()
    choose_filter(owner, "Tag")
    button(owner, "wrong refund").click()
    expect(rows(owner)).to_have_count(2)
    choose_filter(owner, "Score")
    assert serious_findings(owner) == []
    button(owner, "Bad feedback").click()
    expect(owner).to_have_url(f"{list_path(project)}#tag=wrong+refund&score=feedback&max_score=0")
    expect(rows(owner)).to_have_count(1)
    expect(rows(owner).get_by_role("img", name="Bad feedback")).to_be_visible()

    owner.goto(path)
    button(owner, "Remove the tag wrong refund").click()
    expect(owner.get_by_role("list", name="Tags")).to_be_hidden()


@pytest.fixture
def reading_as(page, site, project, cookies_of):
    return lambda role: page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, role)))


def test_a_viewer_sees_a_teammates_note_arrive_and_follows_it_to_its_step(page, project, reading_as):
    path, conversation = turn(project, 4104)
    reading_as("viewer")
    page.clock.install()
    page.goto(path)
    button(page, "1 score").click()
    everything = page.get_by_role("dialog", name="Notes and scores")
    expect(everything).to_contain_text("No notes.")

    add(project, conversation, "notes", text="Paid twice.", event_id=event_id(2, 4104))
    page.clock.fast_forward(5000)
    expect(everything).to_contain_text("Paid twice.")
    assert serious_findings(page) == []
    everything.get_by_role("link", name="Step 2: refund").first.click()

    expect(section(page, "Notes")).to_contain_text("Paid twice.")
    expect(panel(page).get_by_role("textbox")).to_have_count(0)
    expect(button(page, re.compile("Add tag|Delete|Edit note|Good |Score this"))).to_have_count(0)


def test_an_analyst_asks_for_no_annotations(page, project, reading_as):
    path, _ = turn(project, 4105)
    reading_as("analyst")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(notes_tab(path, 4105))

    expect(panel(page)).to_contain_text("refund")
    assert [address for address in asked if re.search(r"/(notes|tags|scores)\b", address)] == []


def test_playback_pauses_for_a_note_to_be_written(owner, project):
    path, _ = turn(project, 4190)
    owner.clock.install()
    owner.goto(f"{notes_tab(path, 4190, number=1)}&speed=0.25")
    field = panel(owner).get_by_label("Add a note on this step")
    expect(field).to_be_visible()
    owner.clock.pause_at(owner.evaluate("Date.now()") / 1000 + 60)
    owner.keyboard.press("p")
    expect(button(owner, "Pause")).to_be_visible()

    field.focus()
    expect(button(owner, "Pause")).to_have_count(0)
    owner.clock.run_for(5000)
    owner.keyboard.type("just kept")

    expect(field).to_have_value("just kept")
