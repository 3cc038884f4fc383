"""Filter and search the conversation list as a member would."""

from tests.browser.screens import button


def choose_filter(page, name):
    button(page, "Add filter").click()
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()


def set_filter(page, name, value, field=None):
    choose_filter(page, name)
    page.get_by_role("dialog").get_by_label(field or name).fill(value)
    page.keyboard.press("Enter")


def search_for(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def time_range(page):
    return button(page, "Time range")
