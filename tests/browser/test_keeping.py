from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.cold import maintain
from tests.browser.screens import button, dialog, heading, list_path, panel, record, rows, settings_path, show
from tests.support.erasing import turn
from tests.support.keeping import named
from tests.support.spans import agent


def test_an_admin_pins_holds_and_releases_a_conversation(owner, project):
    record(project, agent(1, "kept-ticket", question="Keep this one", trace=0x6B656570))
    owner.goto(f"/conversations/{named(project, 'kept-ticket')['id']}")
    pin = owner.get_by_role("button", name="Pin", exact=True)
    pin.click()
    expect(pin).to_have_attribute("aria-pressed", "true")
    button(owner, "Legal hold").click()
    owner.get_by_label("Reason").fill("Doe v. Acme")
    button(owner, "Place hold").click()
    expect(button(owner, "Under legal hold")).to_be_visible()

    owner.goto(settings_path(project, "recording"))
    expect(owner.get_by_role("list", name="Holds")).to_contain_text("Doe v. Acme")
    assert serious_findings(owner) == []
    button(owner, "Release").click()
    expect(dialog(owner)).to_contain_text("This is its last hold.")
    button(owner, "Release hold").click()
    expect(owner.get_by_text("There are none.")).to_be_visible()

    owner.get_by_role("link", name="See the pinned conversations").click()
    expect(rows(owner)).to_have_count(1)
    expect(rows(owner)).to_contain_text("Pinned")
    assert not named(project, "kept-ticket")["is_held"]


def test_a_conversation_that_selective_recording_passed_over_says_why(page, site, cookies_of):
    project = site.project()
    page.context.add_cookies(cookies_of(project.email))
    page.goto(settings_path(project, "recording"))
    page.get_by_label("Record selectively").check()
    page.get_by_label("Sampled share").fill("0")
    page.get_by_role("spinbutton", name="Grace period").fill("0")
    button(page, "Save changes").click()
    expect(page.get_by_text("Saved.")).to_be_visible()

    project.send(*turn(1, "fine", "ann", "All is well"), agent(1, "broken", question="Help", error="Boom", trace=2))
    maintain(site)
    page.reload()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("50% would keep their payloads")

    page.goto(list_path(project))
    expect(rows(page).filter(has_text="Help")).not_to_contain_text("Payloads gone")
    rows(page).filter(has_text="Payloads gone").click()
    expect(heading(page, "Only the timings were kept")).to_be_visible()
    expect(panel(page)).to_contain_text("Selective recording removed them")
    expect(show(page, "Chat")).to_contain_text("The answer is no longer stored.")
    assert serious_findings(page) == []
