"""Find things on screen as a member would: by role and by name."""

from playwright.sync_api import expect

from tests.support.stack import PASSWORD

VIEWS = {
    "Chat": ("region", "Chat"),
    "Waterfall": ("tree", "Waterfall"),
    "Graph": ("group", "Decision graph"),
    "Findings": ("region", "Findings"),
}


def add_member(site, tenant_slug, role):
    email = f"{role}@{tenant_slug}.example"
    site.admin("add-member", "--tenant", tenant_slug, "--email", email, "--role", role, "--password", PASSWORD)
    return email


def submit_login(page, email, password=PASSWORD):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    with page.expect_response(lambda response: response.request.method == "POST"):
        button(page, "Log in").click()


def record(project, *spans, **origin):
    """Send the spans of one conversation, and return the path of its replay."""
    project.send(*spans, **origin)
    project.settle()
    [conversation] = project.conversations(trace_id=spans[0].trace_id.hex())
    return f"{list_path(project)}/{conversation['id']}"


def skip_to_next_poll(page):
    """Only saves waiting. The page needs `page.clock.install()` first."""
    page.clock.fast_forward(3000)


def list_path(project):
    return f"/projects/{project.id}/conversations"


def settings_path(project, section):
    return f"/projects/{project.id}/settings/{section}"


def tenant_path(project, section):
    return f"/tenants/{project.tenant}/settings/{section}"


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def dialog(page):
    return page.get_by_role("dialog")


def button(page, name):
    return page.get_by_role("button", name=name)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def rows(page):
    return page.get_by_role("table").locator("tbody tr")


def steps(page, name=None):
    return page.get_by_role("treeitem", name=name)


def selected_step(page):
    return page.get_by_role("treeitem", selected=True)


def panel(page):
    return page.get_by_role("region", name="Selected step")


def section(page, title):
    return panel(page).get_by_role("region", name=title, exact=True)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def show(page, view):
    open_tab(page, view)
    role, name = VIEWS[view]
    shown = page.get_by_role(role, name=name, exact=True)
    expect(shown).to_be_visible()
    return shown


def player(page):
    return page.get_by_role("region", name="Player")


def scrubber(page):
    return page.get_by_role("slider", name="Playhead")


def expect_step(page, number):
    expect(scrubber(page)).to_have_attribute("aria-valuenow", str(number))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def progress(page):
    return page.get_by_role("region", name="Progress")


def banner(page):
    return page.get_by_role("region", name="Branch", exact=True)
