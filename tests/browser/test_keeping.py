from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.screens import button, record, rows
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

    owner.goto(f"/projects/{project.id}/settings/recording")
    expect(owner.get_by_role("list", name="Holds")).to_contain_text("Doe v. Acme")
    expect(owner.get_by_role("region", name="Preview")).to_contain_text("would keep their payloads")
    assert serious_findings(owner) == []
    button(owner, "Release").click()
    button(owner, "Release hold").click()
    expect(owner.get_by_text("There are none.")).to_be_visible()

    owner.get_by_role("link", name="See the pinned conversations").click()
    expect(rows(owner)).to_have_count(1)
    expect(rows(owner)).to_contain_text("Pinned")
    assert not named(project, "kept-ticket")["is_held"]
