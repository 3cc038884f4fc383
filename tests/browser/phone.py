"""Check a page on a narrow screen."""

from tests.browser.axe import findings_in_both_themes

PHONE = {"width": 375, "height": 700}

WIDEST = "Math.max(...[...document.querySelectorAll('body, main, table, form')].map((box) => box.scrollWidth))"


def check_on_a_phone(page, name):
    assert page.evaluate(WIDEST) <= 375, name
    assert findings_in_both_themes(page) == [], name
