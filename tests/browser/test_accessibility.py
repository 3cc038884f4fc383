from playwright.sync_api import expect

from tests.browser.axe import findings_in_both_themes
from tests.browser.listing import choose_filter
from tests.browser.phone import WIDEST, check_on_a_phone
from tests.browser.screens import button, heading, link, open_tab, press, rows, section, settings_path, steps

SETTINGS = {
    "Ingest keys": "Bootstrap",
    "Storage and retention": "Compression",
    "Recording and holds": "Sampled share, in percent",
    "Redaction": "Built-in rules",
    "Erasure": "History",
    "Delete": "This tenant",
    "Projects": "Owner",
    "Members": "Open invitations",
    "API tokens": "in all projects",
    "Audit log": "The command line",
}


def test_axe_finds_nothing_serious(demo):
    button(demo, "Errors only").click()
    expect(demo.get_by_text("matching conversations")).to_be_visible()
    choose_filter(demo, "Kind")
    assert findings_in_both_themes(demo) == []

    button(demo, "Tool call").click()
    rows(demo).first.click()
    button(demo, "Next error").click()
    expect(section(demo, "Error")).to_be_visible()
    assert findings_in_both_themes(demo) == []

    steps(demo, "Model call").last.click()
    expect(section(demo, "Output")).to_be_visible()
    assert findings_in_both_themes(demo) == []

    demo.keyboard.type("/order\n")
    expect(demo.get_by_role("list", name="Hits")).to_be_visible()
    press(demo, "Escape", "c", "i", "b")
    button(demo, "Add breakpoint").click()
    assert findings_in_both_themes(demo) == []

    press(demo, "Escape", "f")
    button(demo, "Hide Model call").click()
    assert findings_in_both_themes(demo) == []

    press(demo, "Escape", "?")
    assert findings_in_both_themes(demo) == []

    press(demo, "Escape")
    open_tab(demo, "Attributes")
    button(demo, "Account and theme").click()
    assert findings_in_both_themes(demo) == []

    demo.get_by_role("link", name="Connect").click()
    expect(demo.get_by_role("link", name="Open the latest replay")).to_be_visible()
    assert findings_in_both_themes(demo) == []

    demo.context.clear_cookies()
    demo.goto("/login?link=expired")
    expect(heading(demo, "Log in to Playhead")).to_be_visible()
    assert findings_in_both_themes(demo) == []


def test_a_filter_is_set_and_left_by_keyboard_alone(demo):
    button(demo, "Add filter").press("Enter")
    button(demo, "End user").press("Enter")
    expect(demo.get_by_role("textbox", name="End user")).to_be_focused()
    demo.keyboard.type("demo-noor\n")

    expect(rows(demo)).to_have_count(1)
    expect(button(demo, "End user demo-noor")).to_be_visible()
    expect(button(demo, "Add filter")).to_be_focused()


def test_nothing_spills_sideways_on_a_phone(demo):
    demo.set_viewport_size({"width": 375, "height": 700})
    assert demo.evaluate(WIDEST) <= 375

    rows(demo).first.click()
    steps(demo, "Model call").first.click()
    expect(section(demo, "Output")).to_be_visible()
    assert demo.evaluate(WIDEST) <= 375


def test_the_settings_pass_axe_and_fit_a_phone(owner, project):
    owner.set_viewport_size({"width": 375, "height": 700})
    owner.goto(settings_path(project, "delete"))
    for name, shown in SETTINGS.items():
        link(owner, name).click()
        expect(owner.get_by_text(shown, exact=True).first).to_be_visible()
        check_on_a_phone(owner, name)

    owner.get_by_role("navigation", name="Tenant settings").get_by_role("link", name="General").click()
    expect(heading(owner, "Your membership")).to_be_visible()
    check_on_a_phone(owner, "The tenant")

    link(owner, "Members").click()
    button(owner, "Invite").click()
    owner.get_by_label("Email address").fill("someone.with.a.long.address@accessibility.example")
    check_on_a_phone(owner, "Inviting")

    button(owner, "Create invitation").click()
    invitation = owner.get_by_role("figure").locator("pre").inner_text()
    owner.context.clear_cookies()
    owner.goto(invitation)
    expect(button(owner, "Accept invitation")).to_be_visible()
    check_on_a_phone(owner, "The invitation")
