from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes
from tests.browser.screens import add_member, button, link, panel, record, submit_login
from tests.support.spans import chat


def test_a_saved_attribute_name_and_price_take_effect_and_no_typing_is_lost(owner, project):
    owner.goto(f"/projects/{project.id}/settings")
    owner.get_by_role("textbox", name="Conversation").fill("shop.ticket")
    button(owner, "Add a price").click()
    owner.keyboard.type("house-model")
    owner.get_by_label("Input of price 1").fill("2")
    owner.get_by_label("Output of price 1").fill("9999999")
    owner.keyboard.press("Enter")
    expect(owner.get_by_role("alert")).to_contain_text("Price 1, output:")
    assert findings_in_both_themes(owner) == []

    link(owner, "Ingest").click()
    owner.get_by_role("link", name="Settings", exact=True).click()
    owner.get_by_label("Output of price 1").fill("10")
    button(owner, "Save changes").click()
    expect(owner.get_by_text("Saved.")).to_be_visible()

    call = chat(1, (1_000_000, 100_000), model="house-model", more={"shop.ticket": "T-77"}, trace=700)
    owner.goto(record(project, call))
    expect(panel(owner)).to_contain_text("$3.00 estimated")
    assert len(project.conversations(external_id="T-77")) == 1


def test_unsaved_settings_wait_for_the_member_who_typed_them(page, site):
    project = site.project()
    page.clock.install()
    page.goto(f"/projects/{project.id}/settings")
    submit_login(page, project.email)
    (field := page.get_by_role("textbox", name="Conversation")).fill("shop.ticket")

    for email, shown in ((add_member(site, project.tenant_slug, "admin"), ""), (project.email, "shop.ticket")):
        page.context.clear_cookies()
        page.clock.fast_forward(2000)
        page.evaluate("dispatchEvent(new Event('visibilitychange'))")
        submit_login(page, email)
        expect(field).to_have_value(shown)


def test_a_viewer_can_only_read_the_settings(demo):
    demo.get_by_role("link", name="Settings").click()
    expect(demo.get_by_role("textbox", name="End user")).not_to_be_editable()
    expect(button(demo, "Save changes")).to_have_count(0)

    sections = demo.get_by_role("navigation", name="Project settings").get_by_role("link")
    expect(sections).to_have_text(["General", "Storage and retention", "Recording and holds"])
    expect(demo.get_by_role("navigation", name="Tenant settings").get_by_role("link")).to_have_text(
        ["General", "Projects"]
    )
    link(demo, "Storage and retention").click()
    expect(demo.get_by_role("spinbutton", name="Keep metrics for")).to_be_disabled()
    expect(button(demo, "Save")).to_have_count(0)
