import json
import re

from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.inspecting import call, step
from tests.browser.screens import button, open_tab, panel, record, section, steps
from tests.support.spans import agent, identity, span, tool

MARKDOWN = (
    "## Returns\n\n**Yes**, see [the policy](https://shop.example/returns).\n\n| Days | Fee |\n|-|-|\n| 30 | none |"
)


def test_markdown_is_rendered_until_the_exact_text_is_asked_for(owner, project):
    owner.goto(record(project, call(1, ("user", "Can I?"), answer=MARKDOWN, trace=800)))
    output = section(owner, "Output")
    expect(output.get_by_role("cell")).to_have_text(["30", "none"])
    expect(output.get_by_role("link", name="the policy")).to_have_attribute("rel", "noopener noreferrer")
    expect(output).to_contain_text("(https://shop.example/returns)")
    assert serious_findings(owner) == []

    button(owner, "Exact text").click()
    owner.reload()
    expect(output).to_contain_text("**Yes**, see [the policy]")
    expect(output.get_by_role("cell")).to_have_count(0)


def test_a_long_history_opens_at_its_newest_message_and_its_answer(owner, project):
    history = [(["user", "assistant"][at % 2], f"Message {at}. " + "More words. " * 80) for at in range(399)]
    owner.goto(record(project, call(1, ("system", "Be brief."), *history, answer="At last.", trace=801)))

    expect(section(owner, "Output").get_by_text("At last.")).to_be_in_viewport()
    expect(section(owner, "Input").get_by_text("Message 398.")).to_be_in_viewport()
    assert section(owner, "Input").get_by_role("listitem").count() < 10


def test_each_document_says_whether_it_reached_a_prompt(owner, project):
    whole, cut, unused = (" ".join(f"{word}{at}" for at in range(80)) for word in ("tent", "boot", "rope"))
    documents = [{"id": f"doc-{at}", "content": text, "score": 0.5} for at, text in enumerate([whole, cut, unused])]
    placed = {"trace": 802, "parent": 1}
    search = step(2, "query.execute", {"query": "gear"}, {"documents": documents}, **placed)
    prompt = call(3, ("user", f"{whole}\n\n{cut[:250]}"), **placed)
    owner.goto(record(project, agent(1, trace=802), search, prompt))
    steps(owner, "query.execute").click()

    fates = "doc-0.*Reached a prompt whole.*doc-1.*Reached a prompt cut short.*doc-2.*Never reached a prompt"
    expect(section(owner, "Documents")).to_contain_text(re.compile(fates))
    owner.get_by_role("link", name="See it in the prompt").first.click()
    expect(section(owner, "Text sent")).to_contain_text("doc-0")


def test_the_payload_is_shown_while_its_links_fail_and_they_can_be_retried(owner, project):
    search = step(1, "query.execute", {"query": "gear"}, {"documents": [{"content": "Tents."}]}, trace=803)
    owner.route("**/links", lambda route: route.fulfill(status=500), times=1)
    owner.goto(record(project, search))

    expect(section(owner, "Documents")).to_contain_text(re.compile("could not be worked out.*Tents"))
    button(panel(owner), "Try again").click()
    expect(section(owner, "Documents")).not_to_contain_text("could not be worked out")


def test_a_memory_leads_back_through_the_writes_of_other_conversations(owner, project):
    def memory(trace, user, kind, sent, received=None):
        more = identity(f"memory-{trace}", user)
        return record(project, step(1, kind, sent, received, more=more, trace=trace, at=trace * 1000))

    memory(804, "ana", "memory.write", {"key": "parcel", "content": "Leave parcels with the baker."})
    memory(805, "ana", "memory.write", {"key": "parcel", "content": "Leave parcels with the florist."})
    found = [{"key": "parcel", "content": "Leave parcels with the florist."}, {"key": "pet", "content": "Has a dog."}]
    owner.goto(memory(806, "ben", "memory.read", {"query": "ben"}, {"results": found}))

    expect(section(owner, "Memories found")).to_contain_text(
        re.compile("in another conversation.*Written for another end user.*Has a dog.No write of this was recorded")
    )
    owner.get_by_role("link", name="Go to the write").click()
    expect(section(owner, "Written").get_by_role("deletion")).to_have_text("baker")
    expect(section(owner, "Written").get_by_role("insertion")).to_have_text("florist")
    owner.get_by_role("link", name="Go to the earlier write").click()
    expect(section(owner, "Written")).to_contain_text("No earlier write was recorded")


def test_a_snapshot_shows_what_changed_since_the_one_before(owner, project):
    def snapshot(number, state):
        attributes = {"playhead.snapshot": True, "playhead.output": json.dumps(state)}
        return span(number, "state", attributes, trace=807, parent=1, at=number * 20)

    before, after = {"order": 2**64, "user": "ana", "draft": True}, {"order": 2**64 + 1, "user": "ana", "paid": 5}
    owner.goto(record(project, agent(1, trace=807), snapshot(2, before), snapshot(3, after)))
    steps(owner, "state").last.click()

    change = section(owner, "Change of state")
    expect(change).to_contain_text(re.compile(f"Changedorder{2**64}{2**64 + 1} Removeddraft.*Addedpaid"))
    expect(change).not_to_contain_text("ana")
    button(change, "1 unchanged part").click()
    expect(change).to_contain_text("ana")
    assert serious_findings(owner) == []
    change.get_by_role("link").click()
    expect(section(owner, "State")).to_contain_text("draft")


def test_a_large_payload_is_paged_and_all_of_it_can_be_saved(owner, project):
    result = "".join(f"Line {at} of the log.\n" for at in range(150_000)) + "The very end."
    owner.goto(record(project, tool(1, result=result, trace=808)))
    shown = section(owner, "Result")

    button(shown, "Show all").click()
    button(shown, "Last page").click()
    expect(shown).to_contain_text("The very end.")
    assert len(shown.text_content()) < len(result) / 20
    with owner.expect_download() as download:
        button(shown, "Save result").click()
    assert download.value.path().read_text() == result


def test_many_attributes_can_be_filtered_and_the_raw_span_is_there(owner, project):
    owner.goto(record(project, span(1, attributes={f"field.{at}": at for at in range(300)}, trace=809)))
    owner.get_by_label("Filter attributes by name").fill("D.299")
    expect(section(owner, "Attributes").get_by_role("term")).to_have_text(["field.299"])
    open_tab(owner, "JSON")
    expect(section(owner, "Raw span")).to_contain_text(f"{809:032x}")


def test_the_notes_tab_counts_the_notes_on_its_step(owner, project):
    owner.goto(record(project, tool(1, trace=811)) + "?tab=notes")
    panel(owner).get_by_role("textbox").first.fill("This is where it went wrong.")
    owner.keyboard.press("Control+Enter")
    expect(panel(owner).get_by_role("tab", selected=True)).to_have_text("Notes 1")


def test_a_conversation_is_downloaded_in_each_format_and_copied_for_a_pull_request(owner, project):
    owner.context.grant_permissions(["clipboard-read", "clipboard-write"])
    owner.goto(record(project, call(1, ("user", "Where is my tent?"), trace=810)))
    for name, ending in {"Markdown": "md", "Text": "txt", "JSON": "json", "Bundle, with notes": "playhead"}.items():
        button(owner, "Export").click()
        with owner.expect_download() as download:
            owner.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
        assert download.value.suggested_filename.endswith(f".{ending}")
        assert ending == "playhead" or "Where is my tent?" in download.value.path().read_text()

    button(owner, "Export").click()
    button(owner, "Copy for a pull request").click()
    expect(owner.get_by_text("Copied as Markdown.")).to_be_visible()
    assert "Where is my tent?" in owner.evaluate("navigator.clipboard.readText()")
