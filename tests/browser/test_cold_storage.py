import re

from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.cold import damaged, objects_of, store_away
from tests.browser.listing import search_for
from tests.browser.screens import button, dialog, heading, list_path, open_tab, panel, rows, settings_path, steps
from tests.support.keeping import named


def open_replay(page, project, name):
    page.goto(f"{list_path(project)}/{named(project, name)['id']}")


def test_a_cold_replay_says_that_the_store_is_away_and_recovers(archivist, archive, site):
    with store_away(site):
        open_replay(archivist, archive, "parcel")
        expect(archivist.get_by_text("Cold storage", exact=True)).to_be_visible()
        steps(archivist, "Model call").click()
        expect(panel(archivist)).to_contain_text("100 in, 10 out")
        expect(heading(archivist, "Storage is unavailable")).to_be_visible()
        expect(panel(archivist)).to_contain_text("The cold folder is missing.")
        expect(archivist.get_by_text("Cannot reach Playhead")).to_have_count(0)
        with archivist.expect_response(lambda response: response.status == 503):
            button(archivist, "Try again").click()
        assert serious_findings(archivist) == []

    expect(panel(archivist)).to_contain_text("An answer.")


def test_a_damaged_object_is_named_and_the_timings_still_show(archivist, archive, site):
    with damaged(objects_of(site, archive)):
        open_replay(archivist, archive, "parcel")
        expect(panel(archivist)).to_contain_text("its object is damaged")
        open_tab(archivist, "Waterfall")
        expect(archivist.get_by_role("tree", name="Waterfall")).to_contain_text("takes 10 ms")

    button(archivist, "Try again").click()
    expect(panel(archivist)).to_contain_text("Where is my parcel?")


def test_a_search_says_what_it_could_not_read(archivist, archive, site):
    left_out = "1 conversation could not be searched. The cold folder is missing."
    with store_away(site):
        archivist.goto(list_path(archive))
        search_for(archivist, "invoice")
        expect(archivist.get_by_text(left_out)).to_be_visible()
        button(archivist, "Erase these conversations").click()
        expect(dialog(archivist)).to_contain_text(f"{left_out} Those will not be erased.")
        button(archivist, "Cancel").click()

    button(archivist, "Search again").click()
    expect(rows(archivist)).to_contain_text("Resend my invoice")
    expect(archivist.get_by_text(left_out)).to_have_count(0)


def test_the_storage_page_shows_the_tiers_and_the_stores_problem(archivist, archive, site):
    cold = archive.get(f"/projects/{archive.id}/storage")["cold"]
    with store_away(site):
        archivist.goto(settings_path(archive, "storage"))
        expect(archivist.get_by_role("alert")).to_contain_text("The cold folder is missing.")

    expect(rows(archivist).filter(has_text="Cold").get_by_role("cell")).to_have_text(
        [
            re.compile("^[1-9]"),
            re.compile("^[1-9]"),
            f"{cold['sent_bytes'] / cold['stored_bytes']:.1f}\N{MULTIPLICATION SIGN}",
        ]
    )
    assert serious_findings(archivist) == []
