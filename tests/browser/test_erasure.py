import json

from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.screens import button
from tests.support.spans import agent


def test_an_admin_erases_an_end_user_and_downloads_the_receipt(page, site, cookies_of):
    project = site.project()
    project.send(agent(1, "hers", "ann@example.com", trace=1), agent(2, "his", "bob@example.com", trace=2))
    project.settle()
    page.context.add_cookies(cookies_of(project.email))

    page.goto(f"/projects/{project.id}/settings/erasure")
    page.get_by_label("End user's id").fill("ann@example.com")
    assert serious_findings(page) == []
    page.keyboard.press("Enter")
    dialog = page.get_by_role("dialog", name="Erase this end user?")
    expect(dialog).to_contain_text("In main (1)")
    dialog.get_by_role("textbox").fill("erase")
    assert serious_findings(page) == []
    dialog.get_by_role("button", name="Erase", exact=True).click()

    with page.expect_download() as download:
        button(page, "Download the receipt").click()
    assert serious_findings(page) == []
    receipt = download.value.path()
    assert json.loads(receipt.read_text())["counts"]["conversations"] == 1
    assert "ann@" not in receipt.read_text()
    site.run("admin", "verify-receipt", str(receipt))
    assert [each["external_id"] for each in project.conversations()] == ["his"]
