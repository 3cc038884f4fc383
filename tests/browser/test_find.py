import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import add_member, button, expect_step, press, record, selected_step
from tests.support.spans import agent, chat, tool


@pytest.fixture(scope="module")
def replay(project):
    def call(number, *texts):
        messages = [{"role": "user", "parts": [{"type": "text", "content": text}]} for text in texts]
        more = {"gen_ai.input.messages": json.dumps(messages)}
        return chat(number, prompt="", more=more, trace=4200, parent=1, at=number * 20)

    said = "It is in <b>Rotterdam</b> now"
    return record(
        project,
        agent(1, trace=4200),
        tool(2, "track_parcel", result=json.dumps(said), trace=4200, parent=1, at=20),
        call(3, said),
        call(4, said, "Thanks"),
    )


def hits(page):
    return page.get_by_role("list", name="Hits").get_by_role("listitem")


def test_find_lists_hits_as_text_goes_through_them_and_hides_repeats(owner, replay):
    owner.goto(replay)
    expect(selected_step(owner)).to_be_visible()

    owner.keyboard.type("/rotterDAM\n")

    expect_step(owner, 2)
    expect(owner.get_by_role("search")).to_contain_text("1 of 2")
    expect(hits(owner).first).to_contain_text("<b>Rotterdam</b>")
    expect(hits(owner).locator("mark")).to_have_text(["Rotterdam"] * 2)
    owner.wait_for_function("() => [...CSS.highlights.get('found')].join() === 'Rotterdam'")
    for key, number in [("Enter", 3), ("Enter", 2), ("Escape", 2), ("Shift+N", 3)]:
        press(owner, key)
        expect_step(owner, number)

    owner.get_by_label("Show 1 repeat").check()
    hits(owner).nth(2).click()
    expect_step(owner, 4)

    owner.reload()
    expect(hits(owner)).to_have_count(2)
    owner.get_by_role("searchbox").fill("Utrecht")
    expect(owner.get_by_role("search")).to_contain_text("Not found")
    button(owner, "Stop finding").click()
    expect(owner).not_to_have_url(re.compile("find="))


def test_an_analyst_finds_steps_and_stops_on_text_by_name_alone(page, site, project, cookies_of, replay):
    page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, "analyst")))
    refused = []
    page.on("response", lambda response: response.ok or refused.append(response.url))

    page.goto(f"{replay}?speed=16#find=parcel&break=text:chat")
    expect(hits(page).locator("mark")).to_have_text(["parcel"])
    press(page, "p")

    expect(page.get_by_text("Stopped on text “chat”")).to_be_visible()
    expect_step(page, 3)
    assert refused == []
