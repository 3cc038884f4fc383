from playwright.sync_api import expect

from tests.browser.screens import button, list_path, panel, record, rows, settings_path
from tests.support.spans import agent


def test_a_rule_is_previewed_and_a_recording_that_it_changed_says_so(owner, project):
    owner.goto(settings_path(project, "redaction"))
    button(owner, "Add a pattern").click()
    owner.get_by_label("Name of pattern 1").fill("voucher")
    owner.get_by_role("textbox", name="Pattern 1", exact=True).fill(r"VOUCHER-\d{6}")
    owner.get_by_label("Text to try").fill("Use VOUCHER-123456")
    expect(owner.get_by_role("region", name="Preview")).to_contain_text("Use [redacted: voucher]")
    button(owner, "Save rules").click()
    expect(owner.get_by_text("Saved.")).to_be_visible()

    record(project, agent(1, "voucher-ticket", question="Is VOUCHER-654321 valid?", trace=0x766F7563))
    owner.goto(f"{list_path(project)}#external_id=voucher-ticket")
    expect(rows(owner).get_by_text("Redacted", exact=True)).to_be_visible()
    expect(rows(owner)).not_to_contain_text("gap")
    rows(owner).click()
    expect(panel(owner)).to_contain_text("Is [redacted: voucher] valid?")
    expect(panel(owner)).to_contain_text("The agent saw the original values.")
    expect(owner.get_by_text("Redacted", exact=True)).to_be_visible()
    expect(owner.get_by_role("region", name="Gaps")).to_have_count(0)
