from playwright.sync_api import expect

from tests.browser.screens import button, heading, list_path, record, rows, submit_login
from tests.support.spans import agent


def test_logging_in_returns_to_the_page_that_was_asked_for(page, project):
    record(project, agent(1, "asked-for", "ana", question="Still here?", trace=100))
    address = f"{list_path(project)}?kind=agent.run#external_id=asked-for"
    page.goto(address)

    submit_login(page, project.email, "not the password")
    expect(page.get_by_role("alert")).to_have_text("The email address or the password is wrong.")
    submit_login(page, project.email)

    expect(rows(page)).to_contain_text(["Still here?"])
    expect(page).to_have_url(address)


def test_logging_out_leaves_nothing_for_the_next_member(page, project, demo_reader):
    replay = record(project, agent(1, question="For my eyes only", trace=101))
    page.goto(replay)
    submit_login(page, project.email)
    expect(heading(page, "For my eyes only")).to_be_visible()

    button(page, "Account and theme").click()
    button(page, "Log out").click()
    expect(page).to_have_url("/")
    expect(heading(page, "Log in to Playhead")).to_be_visible()
    assert page.request.get("/api/v1/projects").status == 401
    page.go_back()
    submit_login(page, demo_reader)

    expect(page).to_have_url(replay)
    expect(heading(page, "Project not found")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("For my eyes only")


def test_a_link_cannot_choose_where_logging_in_leads(page, site, project):
    page.goto(f"/login?next=//localhost:{site.port}/")
    submit_login(page, project.email)
    expect(page).to_have_url(list_path(project))


def test_an_ended_session_asks_for_a_login_and_carries_on(demo, demo_reader):
    demo.context.clear_cookies(name="playhead_session")
    button(demo, "Errors only").click()

    expect(demo.get_by_text("Your session has ended")).to_be_visible()
    submit_login(demo, demo_reader)

    expect(button(demo, "Errors only")).to_have_attribute("aria-pressed", "true")
    expect(rows(demo).first).to_contain_text("error")


def test_guessing_passwords_is_throttled(page):
    page.goto("/login")
    for _ in range(6):
        submit_login(page, "nobody@example.com", "a guess")
    expect(page.get_by_role("alert")).to_contain_text("Too many attempts")
