import json

from playwright.sync_api import expect

from tests.browser.screens import (
    add_member,
    button,
    heading,
    list_path,
    panel,
    record,
    rows,
    section,
    selected_step,
    steps,
)
from tests.support.spans import agent, chat, tool


def test_buttons_and_keys_move_through_the_steps_and_the_address_follows(owner, project):
    tools = [tool(2, "first", trace=400, parent=1, at=1), tool(3, "second", trace=400, parent=1, at=2, error="Refused")]
    owner.goto(record(project, agent(1, trace=400), *tools))
    expect(selected_step(owner)).to_contain_text("agent")

    for key, name in [("ArrowDown", "first"), ("j", "second"), ("k", "first"), ("Home", "agent"), ("e", "second")]:
        owner.keyboard.press(key)
        expect(selected_step(owner)).to_contain_text(name)
    expect(section(owner, "Error")).to_contain_text("Refused")
    button(owner, "Previous step").click()
    owner.reload()
    expect(heading(panel(owner), "first")).to_be_visible()

    owner.keyboard.press("ArrowLeft")
    owner.keyboard.press("ArrowLeft")
    expect(steps(owner)).to_have_count(1)
    button(owner, "Next error").click()
    expect(selected_step(owner)).to_contain_text("second")


def test_a_running_conversation_names_its_gap_and_grows(owner, project):
    owner.goto(record(project, tool(2, "early", trace=401, parent=1, at=1)))
    gaps = owner.get_by_role("region", name="Gaps")
    expect(gaps).to_contain_text("Missing parent")
    gaps.get_by_role("link", name="early").click()
    expect(panel(owner)).to_contain_text("This step's parent has not arrived")

    # The root names the conversation, which moves the turn from the id in the address to another.
    project.send(
        agent(1, "running", question="One", trace=401), agent(1, "running", question="Two", trace=402, at=2000)
    )

    expect(steps(owner)).to_contain_text(["Turn 1. One", "early", "Turn 2. Two"])
    expect(selected_step(owner)).to_contain_text("early")
    expect(gaps).to_have_count(0)


def test_a_duplicate_is_folded_into_its_model_call_and_can_be_opened(owner, project):
    owner.goto(record(project, chat(1, name="outer", trace=403), chat(2, name="inner", trace=403, parent=1)))
    expect(steps(owner)).to_have_count(1)

    panel(owner).get_by_role("link").filter(has_not_text="dashboard").click()

    expect(panel(owner)).to_contain_text("This is a duplicate of")
    expect(selected_step(owner)).to_have_count(1)


def test_thousands_of_steps_are_all_reachable_with_few_on_the_page(owner, project):
    tools = [tool(number, f"tool-{number}", trace=404, parent=1, at=number) for number in range(2, 2501)]
    owner.goto(record(project, agent(1, trace=404), *tools))
    expect(owner.get_by_text("Step 1 of 2,500", exact=True)).to_be_visible()

    owner.keyboard.press("End")
    expect(steps(owner, "tool-2500")).to_be_in_viewport()
    owner.reload()

    expect(steps(owner, "tool-2500")).to_be_in_viewport()
    assert steps(owner).count() < 60


def test_a_long_prompt_buries_neither_its_newest_message_nor_the_output_and_is_never_cut(owner, project):
    texts = [f"Message {number}. " + "And so on.\n" * 20 for number in range(200)]
    texts.append("The newest. " + "Filler. " * 10_000 + "The very end.")
    prompt = json.dumps([{"role": "user", "parts": [{"type": "text", "content": text}]} for text in texts])
    owner.goto(record(project, chat(1, prompt="", trace=405, more={"gen_ai.input.messages": prompt})))

    expect(section(owner, "Output").get_by_text("An answer.")).to_be_in_viewport()
    expect(section(owner, "Input").get_by_role("button", expanded=True)).to_be_in_viewport()

    button(owner, "Show all").click()
    expect(section(owner, "Input")).to_contain_text("The very end.")
    button(owner, "Expand all").click()
    expect(section(owner, "Input").get_by_role("listitem")).to_have_count(201)
    shown = section(owner, "Input").inner_text()
    assert all(text.strip() in shown for text in texts)


def test_a_decision_shows_its_choice(demo):
    rows(demo).filter(has_text="demo-bad-memory-write").click()

    steps(demo, "Decision").first.click()
    chosen = section(demo, "Choice").get_by_role("listitem").filter(has=demo.get_by_label("Chosen"))
    expect(chosen).to_have_text("search_help_centre")


def test_an_analyst_sees_timings_and_is_offered_nothing_else(page, site, project, cookies_of):
    private = {"question": "A private matter", "trace": 406}
    replay = record(project, agent(1, "private-id", "private-user", **private), chat(2, trace=406, parent=1))
    page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, "analyst")))
    refused = []
    page.on("response", lambda response: response.ok or refused.append(response.url))

    page.goto(f"{list_path(project)}?trace_id={406:032x}")
    expect(rows(page)).to_contain_text(["1.00 s"])
    expect(page.get_by_text("End user")).to_have_count(0)
    rows(page).click()
    expect(page).to_have_url(replay)
    steps(page, "Model call").click()

    expect(panel(page)).to_contain_text("100 in, 10 out")
    expect(heading(page, "Input and output are not shown to analysts")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Timeline", "Waterfall", "Graph"])
    expect(page.locator("body")).not_to_contain_text("private")
    assert refused == []

    page.goto(f"{list_path(project)}#user_id=private-user")
    expect(heading(page, "You may not use these filters")).to_be_visible()
