"""Find and work the dashboard's charts and its drill-down."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect


def dashboard_path(project, search=""):
    return f"/projects/{project.id}/dashboard{search}"


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def chart(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def drill_down(page):
    return page.get_by_role("complementary", name="Drill down")


def matches(page):
    return region(page, "Matching conversations").get_by_role("link")


def drag(plot, start, end):
    """Each end is a share of the plot's width, and of its height from the bottom."""
    plot.scroll_into_view_if_needed()
    box, mouse = plot.bounding_box(), plot.page.mouse
    for (across, up), act in ((start, mouse.down), (end, mouse.up)):
        mouse.move(box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"])
        act()
    expect(drill_down(plot.page)).to_be_visible()


def address(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query, keep_blank_values=True))


def selection(page):
    return {name.removeprefix("sel_"): value for name, value in address(page).items() if name.startswith("sel_")}
