import re

from playwright.sync_api import expect

from tests.browser.screens import button, heading, list_path, record, rows, set_filter, skip_to_next_poll
from tests.support.spans import agent, chat, tool


def test_filters_live_in_the_address_and_identities_reach_no_log(owner, project):
    record(project, agent(1, "c-1", "bo & co", question="Fine", trace=300))
    record(project, agent(1, "c-2", "bo & co", question="Broken", trace=301), tool(2, trace=301, parent=1, error="No"))
    logged = []
    owner.on("request", lambda request: logged.append(request.url.split("#")[0] + request.headers.get("referer", "")))
    owner.goto(list_path(project))

    set_filter(owner, "End user", "bo & co")
    expect(rows(owner)).to_have_count(2)
    button(owner, "Errors only").click()
    expect(owner).to_have_url(f"{list_path(project)}?status=error#user_id=bo+%26+co")
    owner.reload()
    expect(rows(owner)).to_have_text([re.compile("Broken")])

    rows(owner).click()
    owner.get_by_role("link", name="Back to the list").click()
    expect(rows(owner)).to_have_text([re.compile("Broken")])
    for _ in range(3):
        owner.go_back()
    expect(rows(owner)).to_have_count(2)
    assert logged
    assert [address for address in logged if "user_id" in address] == []


def test_every_filter_narrows_the_list(owner, project):
    record(project, agent(1, "narrow", question="Found", trace=302), tool(2, "slow", trace=302, parent=1, lasts=900))
    owner.goto(list_path(project))
    set_filter(owner, "Conversation id", "narrow")
    set_filter(owner, "Trace id", f"{302:032x}")
    set_filter(owner, "Step name", "slow")
    set_filter(owner, "Minimum duration", "900")
    button(owner, "Kind").click()
    button(owner, "Tool call").click()
    button(owner, "Time").click()
    owner.get_by_label("From", exact=True).fill("2026-05-28T20:00")
    with owner.expect_request(lambda request: "from" in (request.post_data or "")) as search:
        button(owner, "Apply").click()

    assert search.value.post_data_json == {
        "external_id": "narrow",
        "trace_id": f"{302:032x}",
        "name": "slow",
        "min_duration_ms": 900,
        "kind": "tool.call",
        "from": "2026-05-28T20:00:00.000Z",
    }
    expect(rows(owner)).to_have_text([re.compile("Found")])

    set_filter(owner, "Minimum duration", "901")
    expect(heading(owner, "No conversations match")).to_be_visible()
    button(owner, "Show all conversations").click()
    expect(owner).to_have_url(list_path(project))


def test_a_mistyped_filter_is_explained(demo):
    demo.goto(f"{demo.url}?trace_id=short")
    expect(demo.get_by_text("A trace id is 32 hex digits.")).to_be_visible()


def test_an_unknown_cost_is_a_dash_and_a_partial_one_is_marked(owner, project):
    unpriced = {"model": "home-grown", "parent": 1, "at": 100}
    record(project, agent(1, user="cy", question="Unknown", trace=303), chat(2, trace=303, **unpriced))
    priced = chat(3, (1000, 1000), trace=304, parent=1)
    record(project, agent(1, user="cy", question="Partial", trace=304), chat(2, trace=304, **unpriced), priced)
    owner.goto(f"{list_path(project)}#user_id=cy")

    unknown, partial = (rows(owner).filter(has_text=title).get_by_role("cell").last for title in ("Unknown", "Partial"))
    expect(unknown).to_have_text("– (1 model call could not be priced)")
    expect(partial).to_have_text(re.compile(r"^\$0\.\d+\+ \(1 model call"))


def test_scrolling_loads_more_and_back_returns_to_the_same_place(demo):
    expect(rows(demo)).to_have_count(50)
    button(demo, "Load more").evaluate("button => button.scrollIntoView()")
    expect(rows(demo)).to_have_count(100)

    rows(demo).nth(70).click()
    expect(demo.get_by_role("tree")).to_be_visible()
    demo.go_back()

    expect(rows(demo).nth(70)).to_be_in_viewport()


def test_new_conversations_appear_but_never_under_the_pointer(owner, project):
    record(project, agent(1, user="di", question="First", trace=305))
    owner.clock.install()
    owner.goto(f"{list_path(project)}#user_id=di")
    expect(rows(owner)).to_have_count(1)

    record(project, agent(1, user="di", question="Second", trace=306, at=1000))
    skip_to_next_poll(owner)
    expect(rows(owner)).to_contain_text(["Second", "First"])

    rows(owner).last.hover()
    record(project, agent(1, user="di", question="Third", trace=307, at=2000))
    skip_to_next_poll(owner)
    expect(button(owner, "1 new or updated conversation")).to_be_visible()
    expect(rows(owner)).to_have_count(2)
    button(owner, "1 new or updated conversation").press("Enter")
    expect(rows(owner)).to_contain_text(["Third", "Second", "First"])
