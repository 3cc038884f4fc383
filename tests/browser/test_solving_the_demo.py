"""The demo's three cases, from the list of conversations to the cause, as an engineer would solve them."""

import re

from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes, serious_findings
from tests.browser.inspecting import pasted
from tests.browser.listing import set_filter
from tests.browser.screens import button, open_tab, panel, rows, section, show


def _open_chat(demo, conversation):
    set_filter(demo, "Conversation id", conversation)
    expect(rows(demo)).to_have_count(1)
    rows(demo).click()
    return show(demo, "Chat")


def test_a_wrong_answer_is_traced_to_an_outdated_article(demo):
    chat = _open_chat(demo, "demo-wrong-answer")
    chat.get_by_text("Sale items are final").click()
    expect(section(demo, "Output")).to_contain_text("Sale items are final")

    demo.get_by_role("link", name="See sources and changes").click()
    expect(pasted(demo, "Sale items are final")).to_contain_text("Retrieval")
    expect(pasted(demo, re.compile("sale items.*can be returned", re.IGNORECASE))).to_contain_text("Retrieval")
    expect(section(demo, "Findings about this step")).to_contain_text(re.compile("near-duplicate", re.IGNORECASE))
    assert findings_in_both_themes(demo) == []

    pasted(demo, "Sale items are final").get_by_role("link").click()
    outdated_first = re.compile("Rank 1returns-sale-items-2022.*Reached a prompt whole.*Rank 2")
    expect(section(demo, "Documents")).to_contain_text(outdated_first)
    assert serious_findings(demo) == []


def test_a_bad_memory_is_followed_from_the_prompt_to_its_write_in_another_conversation(demo):
    chat = _open_chat(demo, "demo-bad-memory-read")
    chat.get_by_text("Lisbon").click()
    open_tab(demo, "Context")
    pasted(demo, re.compile("Memory.*Lisbon")).get_by_role("link").click()
    section(demo, "Memories found").get_by_role("link", name="Go to the write").first.click()

    expect(demo.get_by_text("demo-bad-memory-write")).to_be_visible()
    expect(section(demo, "Written").get_by_role("deletion")).to_contain_text("Amsterdam")
    expect(section(demo, "Written").get_by_role("insertion")).to_contain_text("Lisbon")
    assert findings_in_both_themes(demo) == []
    demo.go_back()
    demo.go_back()
    expect(section(demo, "Text sent")).to_be_visible()


def test_a_tool_loop_is_found_with_its_cost_its_steps_and_its_cycle(demo):
    _open_chat(demo, "demo-tool-loop")
    loop = show(demo, "Findings").get_by_role("article", name="Loop: ")
    expect(loop).to_contain_text(re.compile(r"[\d,]+ tokens · \$0\.\d+"))
    tool, rounds = re.fullmatch(r"Loop: (\w+) × (\d+)", loop.get_by_role("heading").inner_text()).groups()

    button(loop, tool).first.click()
    expect(panel(demo)).to_contain_text(re.compile("try again shortly", re.IGNORECASE))
    button(demo, "Later in this finding").first.click()
    expect(section(demo, "Findings about this step")).to_contain_text(f"2 of {rounds}")

    graph = show(demo, "Graph")
    expect(button(graph, f"Tool call: {tool}")).to_contain_text(f"2/{rounds}")
    there_and_back = graph.locator("text").all_text_contents()
    assert len([count for count in there_and_back if int(count[1:]) >= int(rounds) - 1]) >= 2
