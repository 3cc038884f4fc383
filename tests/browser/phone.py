"""Check a page on a narrow screen."""

from tests.browser.axe import serious_findings

PHONE = {"width": 375, "height": 700}

WIDEST = "Math.max(...[...document.querySelectorAll('body, main, table, form')].map((box) => box.scrollWidth))"


def check_on_a_phone(page, name):
    assert page.evaluate(WIDEST) <= 375, name
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_findings(page) == [], name
