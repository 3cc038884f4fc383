import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.guard import Guard
from tests.browser.screens import (
    button,
    dialog,
    heading,
    link,
    panel,
    record,
    settings_path,
    skip_to_next_poll,
    submit_login,
    tenant_path,
)
from tests.support.spans import agent
from tests.support.stack import PASSWORD
from tests.support.team import members


@pytest.fixture(scope="module")
def team(site):
    """A project in a tenant whose members and names these tests may change."""
    return site.project()


@pytest.fixture
def head(page, team, cookies_of):
    """The page, logged in as the owner of `team`."""
    page.context.add_cookies(cookies_of(team.email))
    return page


@pytest.fixture
def guest(chromium, site):
    """Someone else's browser, in which nobody is logged in."""
    with chromium.new_context(base_url=site.url) as context:
        guard = Guard(context, site.url)
        yield context.new_page()
    assert guard.offences == []


def invite(project, email, **place):
    return project.call("POST", f"/tenants/{project.tenant}/invitations", {"email": email, **place}).json()["link"]


def join(page, address):
    page.goto(address)
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password, again").fill(PASSWORD)
    button(page, "Accept invitation").click()
    expect(button(page, "Account and theme")).to_be_visible()


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def take_secret(page):
    secret = dialog(page).get_by_role("figure").locator("pre").inner_text()
    button(page, "Done").click()
    expect(page.get_by_text(secret)).to_have_count(0)
    return secret


def test_an_admin_invites_a_viewer_who_reads_a_replay_and_cannot_change_retention(page, guest, team):
    replay = record(team, agent(1, question="Where is my parcel?", trace=900))
    join(page, invite(team, "ada@team.example", role="admin"))
    link(page, "Settings").click()
    link(page, "Members").click()
    expect(row(page, "ada@team.example").get_by_role("button", name="Change role")).to_be_visible()
    expect(row(page, team.email).get_by_role("button")).to_have_count(0)
    button(page, "Invite").click()
    page.get_by_label("Email address").fill("vic@team.example")
    expect(dialog(page).get_by_role("option")).to_have_text(["Analyst", "Viewer", "Member", "Admin"])
    dialog(page).get_by_role("combobox").select_option("viewer")
    button(page, "Create invitation").click()
    expect(dialog(page)).to_contain_text("It was not emailed.")
    invitation = take_secret(page)

    join(guest, invitation)
    guest.get_by_role("link", name="Where is my parcel?").click()
    expect(panel(guest)).to_contain_text("Where is my parcel?")
    link(guest, "Settings").click()
    link(guest, "Storage and retention").click()
    expect(guest.get_by_role("checkbox", name="Follow the tenant's default")).to_be_disabled()
    expect(button(guest, "Save")).to_have_count(0)
    token = {"X-CSRFToken": guest.request.get("/api/v1/session").json()["csrf_token"]}
    refusal = guest.request.patch(f"/api/v1/projects/{team.id}", data={"retention_seconds": 86400}, headers=token)
    assert (refusal.status, refusal.json()["detail"]) == (403, "This needs the role admin or higher. Yours is viewer.")
    guest.goto(invitation)
    expect(heading(guest, "This invitation no longer works")).to_be_visible()

    link(page, "Audit log").click()
    page.get_by_label("Actor").fill("vic@team.example")
    page.get_by_role("combobox", name="Action").select_option("conversation")
    page.reload()
    entries = page.get_by_role("main").get_by_role("listitem")
    expect(entries).to_have_text([re.compile("vic@team.example opened conversation")])
    button(page, "Export").click()
    with page.expect_download() as saved:
        link(page, "CSV").click()
    written = csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())
    assert [(line["actor"], line["action"]) for line in written] == [("vic@team.example", "conversation.opened")]
    entries.get_by_role("link").click()
    expect(page).to_have_url(replay)


def test_an_open_page_says_when_its_member_is_demoted_and_removed(head, guest, team, project, cookies_of):
    # Someone with another tenant, since an account goes with its last.
    email = project.email
    guest.context.add_cookies(cookies_of(email))
    guest.clock.install()
    guest.goto(invite(team, email, projects=[{"project_id": team.id, "role": "admin"}]))
    button(guest, "Accept invitation").click()
    expect(button(guest, "Switch project")).to_contain_text(team.tenant_slug)
    link(guest, "Settings").click()
    link(guest, "Storage and retention").click()
    expect(button(guest, "Save")).to_have_text(["Save for this project"])
    expect(guest.get_by_role("link", name=re.compile("Erasure|Members|API tokens|Audit log"))).to_have_count(0)

    head.goto(tenant_path(team, "members"))
    button(head, f"Change role: {email}").click()
    head.get_by_label("Role in main").select_option("viewer")
    button(head, "Save role").click()
    expect(row(head, email)).to_contain_text("Viewer in main")
    guest.clock.fast_forward(10_000)
    expect(guest.get_by_text("Your role here is now viewer.")).to_be_visible()
    expect(button(guest, "Save")).to_have_count(0)

    button(head, f"More for {email}").click()
    button(head, "Remove from the tenant").click()
    button(head, "Remove member").click()
    expect(row(head, email)).to_have_count(0)
    skip_to_next_poll(guest)
    skip_to_next_poll(guest)
    expect(heading(guest, "You no longer have access to main")).to_be_visible()


def test_someone_removed_from_their_only_tenant_is_told_so(guest, team):
    join(guest, invite(team, "gone@team.example", role="viewer"))
    team.call("DELETE", f"/members/{members(team)['gone@team.example']['id']}")
    guest.reload()
    expect(guest.get_by_text("You no longer belong to any tenant")).to_be_visible()


def test_someone_with_an_account_logs_in_to_it_accepts_and_leaves(guest, team, project, cookies_of):
    invitation = invite(team, project.email, role="member")
    guest.context.add_cookies(cookies_of(team.email))
    guest.goto(invitation)
    expect(guest.get_by_text(f"but you are logged in as {team.email}")).to_be_visible()
    # Other tests share that session, so logging out must not reach it.
    guest.context.clear_cookies(name=re.compile("session"))
    button(guest, "Log out and continue").click()
    button(guest, "Log in to accept").click()
    submit_login(guest, project.email)
    button(guest, "Accept invitation").click()

    button(guest, "Switch project").click()
    guest.get_by_role("region", name=team.tenant_slug).get_by_role("link", name="Tenant settings").click()
    button(guest, "Leave this tenant").click()
    dialog(guest).get_by_role("button", name="Leave").click()
    expect(button(guest, "Switch project")).to_contain_text(project.tenant_slug)
    assert project.email not in json.dumps(team.every(f"/tenants/{team.tenant}/members"))


def test_keys_and_tokens_are_shown_once_and_work_until_revoked(head, team):
    head.goto(settings_path(team, "keys"))
    button(head, "New ingest key").click()
    head.get_by_label("Name").fill("<b>Edge</b>")
    button(head, "Create ingest key").click()
    key = {"authorization": f"Bearer {take_secret(head)}"}
    assert team.export(b"", **key).status == 200
    button(head, "Revoke <b>Edge</b>").click()
    button(head, "Revoke ingest key").click()
    expect(row(head, "Edge")).to_have_count(0)
    assert team.export(b"", **key).status == 401

    head.clock.install()
    link(head, "API tokens").click()
    button(head, "New API token").click()
    head.get_by_label("Name").fill("Nightly")
    for name, choice in {"Expires": "In 7 days", "Project": "main", "Role": "Analyst"}.items():
        head.get_by_role("combobox", name=name).select_option(label=choice)
    button(head, "Create API token").click()
    token = take_secret(head)
    assert [(one["id"], one["role"]) for one in team.every("/projects", token=token)] == [(team.id, "analyst")]
    expect(row(head, "Nightly")).to_contain_text("in main")
    expect(row(head, "Nightly")).not_to_contain_text("Expired")
    head.clock.fast_forward(8 * 86_400_000)
    expect(row(head, "Nightly")).to_contain_text("Expired")
    button(head, "Revoke Nightly").click()
    button(head, "Revoke API token").click()
    expect(row(head, "Nightly")).to_have_count(0)
    assert team.call("GET", "/projects", token=token).status == 401


def test_the_audit_log_pages_back_and_filters_by_target_and_time(head, team):
    key = team.call("POST", f"/projects/{team.id}/keys", {"name": "Oldest"}).json()
    for number in range(50):
        team.change(cold_after_seconds=86_400 * (number + 1))
    head.goto(tenant_path(team, "audit"))
    entries = head.get_by_role("main").get_by_role("listitem")
    expect(entries).to_have_count(50)
    expect(entries.first).to_contain_text("changed the wait for cold storage to 50 days in main")
    button(head, "Show older entries").click()
    expect(entries.nth(50)).to_contain_text("created the ingest key “Oldest”")

    head.get_by_label("Target").fill(key["id"])
    head.keyboard.press("Enter")
    expect(entries).to_have_count(1)
    button(head, "Time range").click()
    button(head, "Last hour").click()
    button(head, "Earlier").click()
    expect(head.get_by_text("No entries match.")).to_be_visible()


def test_a_tenant_without_projects_gets_one_and_both_are_renamed(head, team):
    head.route("**/api/v1/projects?*", lambda route: route.fulfill(json={"results": [], "next": None}))
    head.goto("/")
    expect(head.get_by_role("heading", name="has no projects yet")).to_be_visible()
    button(head, "Switch project").click()
    link(head, "New project").click()
    head.unroute("**/api/v1/projects?*")
    head.get_by_label("Name").fill("Zürich bot")
    button(head, "Create project").click()
    expect(heading(head, "Connect an agent")).to_be_visible()

    link(head, "Settings").click()
    expect(head.get_by_label("Slug")).to_have_value("zurich-bot")
    head.get_by_role("textbox", name="Name").fill("Barista")
    button(head, "Save changes").click()
    head.get_by_role("navigation", name="Tenant settings").get_by_role("link", name="General").click()
    expect(head.get_by_label("Slug")).to_have_value(team.tenant_slug)
    head.get_by_role("textbox", name="Name").fill(f"{team.tenant_slug} & Co")
    button(head, "Save changes").click()

    expect(button(head, "Switch project")).to_contain_text("& Co /Barista")
