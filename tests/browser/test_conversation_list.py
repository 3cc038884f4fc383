import re

from playwright.sync_api import expect

from tests.browser.listing import choose_filter, set_filter, time_range
from tests.browser.screens import button, heading, list_path, record, rows, selected_step, skip_to_next_poll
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


def test_filters_combine_and_a_row_opens_at_its_matching_step(owner, project):
    slow = chat(3, (1000, 1000), name="ponder", trace=302, parent=1, at=20, lasts=900)
    record(project, agent(1, "narrow", question="Found", trace=302), tool(2, "refund", trace=302, parent=1), slow)
    owner.goto(f"{list_path(project)}?trace_id={302:032x}")
    set_filter(owner, "Conversation id", "narrow")
    set_filter(owner, "Tool", "refund")
    set_filter(owner, "Cost", "0.5", "At most")
    set_filter(owner, "Duration", "0.7", "At least")
    set_filter(owner, "Model", "gpt-4o-mini")
    set_filter(owner, "Step duration", "900", "At least")
    choose_filter(owner, "Kind")
    with owner.expect_request(lambda request: "kind" in (request.post_data or "")) as search:
        button(owner, "Model call").click()

    assert search.value.post_data_json == {
        "trace_id": f"{302:032x}",
        "external_id": "narrow",
        "tool": "refund",
        "max_cost_usd": 0.5,
        "min_conversation_ms": 700,
        "model": "gpt-4o-mini",
        "min_duration_ms": 900,
        "kind": "llm.call",
    }
    expect(rows(owner)).to_have_text([re.compile("Found.*ponder900 ms")])
    rows(owner).click()
    expect(selected_step(owner)).to_contain_text("ponder")

    owner.go_back()
    button(owner, "Step duration ≥ 900 ms").click()
    owner.get_by_label("At least").fill("901")
    owner.keyboard.press("Enter")
    expect(heading(owner, "No conversations match")).to_be_visible()
    button(owner, "Show all conversations").click()
    expect(owner).to_have_url(list_path(project))


def test_every_field_of_a_selection_has_a_chip_that_clears_it(demo):
    labels = "kind=span&name=n&model=&service=s&environment=e&release=r"
    bounds = "min_duration_ms=1&max_duration_ms=2&min_first_token_ms=3"
    path = demo.url
    demo.goto(f"{path}?range=7d&{labels}&turns=true&status=ok&{bounds}#attribute=a%3D1&attribute=b%3D2")
    expect(button(demo, "Model (none)")).to_be_visible()

    clears = button(demo, re.compile("^Clear (?!filters)"))
    for left in range(12, 0, -1):
        expect(clears).to_have_count(left)
        clears.first.press("Enter")

    expect(demo).to_have_url(f"{path}?range=7d")
    expect(button(demo, "Add filter")).to_be_focused()


def test_a_time_range_alone_opens_rows_at_their_start(demo):
    time_range(demo).click()
    button(demo, "Last 30 days").click()

    expect(demo).to_have_url(re.compile("range=30d"))
    expect(rows(demo).first.get_by_role("link").first).to_have_attribute("href", re.compile("/[0-9a-f-]{36}$"))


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
