import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes
from tests.browser.listing import search_for, set_filter, time_range
from tests.browser.screens import add_member, button, heading, list_path, record, rows, selected_step
from tests.support.spans import agent, tool

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def shop(site):
    shop = site.project()
    record(
        shop,
        agent(1, "s-1", "ana", question="Where is my parcel?", more={"tier": "gold"}, trace=1),
        tool(2, "track", result=f"{MARKUP} Held at customs since Monday", trace=1, parent=1, at=10),
    )
    record(shop, agent(1, "s-2", "bo", question="=1+1 customs fees, held back", trace=2, at=5000))
    return shop


@pytest.fixture
def shopper(page, shop, cookies_of):
    page.context.add_cookies(cookies_of(shop.email))
    page.goto(list_path(shop))
    expect(rows(page)).to_have_count(2)
    return page


def test_a_snippet_stays_text_and_opens_the_replay_at_its_step(shopper, shop):
    logged = []
    shopper.on("request", lambda request: logged.append(request.url.split("#")[0]))
    shopper.keyboard.press("/")
    shopper.keyboard.type('"held at customs"\n')

    expect(shopper).to_have_url(f"{list_path(shop)}#q=%22held+at+customs%22")
    expect(rows(shopper).locator("mark")).to_have_text(["Held at customs"])
    expect(rows(shopper).locator("img")).to_have_count(0)
    shopper.get_by_role("link", name=MARKUP).click()

    expect(selected_step(shopper)).to_contain_text("track")
    expect(shopper).to_have_url(re.compile(r"#find=Held\+at\+customs$"))
    shopper.get_by_role("link", name="Back to the list").click()
    expect(shopper.get_by_role("searchbox")).to_have_value('"held at customs"')
    assert [address for address in logged if "customs" in address] == []


def test_a_search_combines_with_attributes_and_filters(shopper):
    search_for(shopper, "customs tier=gold")
    expect(rows(shopper)).to_contain_text(["parcel"])
    expect(rows(shopper)).to_have_count(1)

    set_filter(shopper, "End user", "bo")
    expect(heading(shopper, "No conversations match")).to_be_visible()
    search_for(shopper, "customs")
    expect(rows(shopper)).to_contain_text(["fees"])


def test_a_search_follows_empty_pages_and_can_be_stopped_and_resumed(shopper, shop):
    found, pages, has_more = shop.conversations(user_id="ana"), [], [True]

    def answer(route):
        pages.append(route.request.url)
        empty = {"results": [], "next": f"{route.request.url.split('?')[0]}?cursor={len(pages)}"}
        route.fulfill(json=(empty if has_more else {"results": found, "next": None}) | {"unsearched": []})

    shopper.route("**/conversations/search?*", answer)
    with shopper.expect_request(re.compile("cursor=3")):
        search_for(shopper, "rare")
    expect(shopper.get_by_text("Searching older conversations… Nothing found so far.")).to_be_visible()

    button(shopper, "Stop").click()
    expect(shopper.get_by_text("Stopped before the oldest")).to_be_visible()
    has_more.clear()
    button(shopper, "Keep searching").click()
    expect(shopper.get_by_text("1 matching conversation")).to_be_visible()


def test_a_view_is_saved_opened_renamed_and_deleted(shopper, shop):
    shopper.goto(f"{list_path(shop)}?from=2026-01-01T00:00Z&tool=track#q=customs&user_id=ana")
    button(shopper, "Saved views").click()
    shopper.get_by_label("Save these filters").fill(MARKUP)
    shopper.keyboard.press("Enter")
    expect(button(shopper, "Saved views")).to_contain_text(MARKUP)

    shopper.goto(list_path(shop))
    button(shopper, "Saved views").click()
    shopper.get_by_role("button", name=MARKUP, exact=True).click()
    expect(time_range(shopper)).to_contain_text("From Jan 1")
    expect(shopper).to_have_url(re.compile("&tool=track#q=customs&user_id=ana$"))
    expect(rows(shopper)).to_have_count(1)

    button(shopper, "Saved views").click()
    button(shopper, "Rename").click()
    shopper.get_by_label("New name").fill("Customs")
    shopper.keyboard.press("Enter")
    button(shopper, "Delete Customs").click()
    button(shopper, "Delete for all").click()
    expect(shopper.get_by_text("No saved views yet.")).to_be_visible()


def test_a_viewer_opens_views_but_changes_none(demo):
    button(demo, "Saved views").click()
    expect(demo.get_by_text("No saved views yet.")).to_be_visible()
    expect(demo.get_by_role("dialog").get_by_role("textbox")).to_have_count(0)


def test_the_csv_holds_what_the_filters_match(shopper):
    search_for(shopper, "fees")
    with shopper.expect_download() as download:
        button(shopper, "CSV").click()

    assert download.value.suggested_filename.endswith(".csv")
    [_, row] = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert "'=1+1 customs fees, held back" in row
    expect(shopper.get_by_role("alert")).to_have_count(0)


def test_a_csv_that_was_cut_short_says_so(shopper):
    last_line = '"Incomplete: the export stopped at its limit of 10,000 rows. Narrow the time range.",'
    shopper.route("**/conversations/csv", lambda route: route.fulfill(body=f"id,title\r\n{last_line}\r\n"))
    with shopper.expect_download():
        button(shopper, "CSV").click()

    expect(shopper.get_by_role("alert")).to_contain_text("incomplete: the export stopped at its limit of 10,000 rows")


def test_axe_finds_nothing_serious_in_a_search(shopper):
    set_filter(shopper, "Tool", "track")
    search_for(shopper, "customs")
    expect(rows(shopper).locator("mark")).to_have_text(["customs"])

    for menu in ("Add filter", "Time range", "Saved views"):
        button(shopper, menu).click()
        assert findings_in_both_themes(shopper) == []
        shopper.keyboard.press("Escape")


def test_an_analyst_filters_by_timings_but_cannot_search(page, site, shop, cookies_of):
    page.context.add_cookies(cookies_of(add_member(site, shop.tenant_slug, "analyst")))
    page.goto(f"{list_path(shop)}#q=customs")
    expect(heading(page, "You may not use these filters")).to_be_visible()
    button(page, "Show all conversations").click()

    set_filter(page, "Step name", "track")
    expect(rows(page)).to_have_text([re.compile("^Conversation .*track")])
    button(page, "Add filter").click()
    expect(button(page, re.compile("End user|Attribute|Tag|Saved views"))).to_have_count(0)
    expect(page.get_by_role("searchbox")).to_have_count(0)
