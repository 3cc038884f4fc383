import json
import re

from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.inspecting import call, step
from tests.browser.screens import button, heading, open_tab, panel, record, section, steps
from tests.support.spans import agent, chat

RETURNS = "Unworn items can be sent back within thirty days of delivery, for a full refund."
REPAIRS = "Torn tents and broken zips are mended free of charge for the first two years."
RULES = "You are the assistant of a shop for outdoor gear. Answer in {}, and never guess."


def test_what_changed_since_the_previous_call_comes_first(owner, project):
    placed = {"trace": 820, "parent": 1}
    documents = [{"id": "returns", "content": RETURNS}, {"id": "repairs", "content": REPAIRS}]
    later = [("system", RULES.format("Dutch")), ("user", REPAIRS), ("user", "Is it free?")]
    spans = [
        agent(1, trace=820),
        step(2, "query.execute", {"query": "help"}, {"documents": documents}, **placed),
        call(3, ("system", RULES.format("English")), ("user", RETURNS), **placed),
        call(4, *later, **placed),
        call(5, *later, **placed),
    ]
    owner.goto(record(project, *spans))
    steps(owner, "call 5").click()
    open_tab(owner, "Context")
    changes = section(owner, "Since the previous call")
    expect(changes).to_contain_text("Nothing changed")

    changes.get_by_role("link", name="call 4").click()
    expect(changes.get_by_role("deletion").first).to_have_text("English")
    expect(changes.get_by_role("insertion").first).to_have_text("Dutch")
    expect(changes.get_by_role("article").filter(has_text="Is it free?")).to_contain_text("Added")
    expect(changes.get_by_role("article").filter(has_text=RETURNS)).to_contain_text("Removed")
    assert serious_findings(owner) == []

    steps(owner, "query.execute").click()
    expect(owner.get_by_role("tab", name="Overview")).to_have_attribute("aria-selected", "true")
    steps(owner, "call 3").click()
    expect(changes).to_contain_text("This is the first call")


def test_the_legend_filters_the_text_and_the_whole_is_copied(owner, project):
    placed = {"trace": 821, "parent": 1}
    tools = {"gen_ai.tool.definitions": json.dumps([{"type": "function", "name": "open_ticket"}])}
    question = f"Use this:\n{RETURNS}\nCan I?"
    search = step(
        2, "query.execute", {"query": "help"}, {"documents": [{"id": "returns", "content": RETURNS}]}, **placed
    )
    prompt = call(3, ("system", "Be brief."), ("user", question), more=tools, **placed)
    owner.context.grant_permissions(["clipboard-read", "clipboard-write"])
    owner.goto(record(project, agent(1, trace=821), search, prompt) + "?view=timeline&tab=overview")
    steps(owner, "call 3").click()
    open_tab(owner, "Context")
    shares, sent = section(owner, "Share of tokens"), section(owner, "Text sent")

    expect(shares).to_contain_text(re.compile("An estimate.*reported 100 in"))
    button(sent, "Tool definitions").click()
    expect(sent).to_contain_text("open_ticket")
    button(shares, "Retrieval").click()
    expect(sent.get_by_role("article")).to_have_text([re.compile(f"Retrievalreturns.*{RETURNS}$")])

    button(sent, "Copy the whole prompt").click()
    expect(button(sent, "Copy the whole prompt")).to_have_text("Copied")
    assert owner.evaluate("navigator.clipboard.readText()").endswith(f"[system]\nBe brief.\n\n[user]\n{question}")
    open_tab(owner, "Waterfall")
    sent.get_by_role("link", name="Step 2").click()
    expect(heading(panel(owner), "query.execute")).to_be_visible()
    expect(owner).to_have_url(re.compile("view=waterfall.*tab=context"))


def test_a_long_history_is_folded_and_all_of_it_can_be_reached(owner, project):
    history = [(["user", "assistant"][at % 2], f"Words {at}.") for at in range(400)]
    owner.goto(record(project, call(1, *history, trace=822)) + "?tab=context")
    sent = section(owner, "Text sent")
    expect(sent.get_by_role("article")).to_have_count(6)

    button(sent, "Show 394 messages in between").click()
    while button(sent, "more messages").count():
        button(sent, "more messages").click()
    assert re.findall(r"Words \d+\.", sent.text_content()) == [text for _, text in history]


def test_a_call_without_messages_says_that_its_prompt_was_not_recorded(owner, project):
    owner.goto(record(project, chat(1, trace=823)) + "?tab=context")
    expect(heading(panel(owner), "The prompt was not recorded")).to_be_visible()
