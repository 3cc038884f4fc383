import json
import shlex

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.listing import choose_filter
from tests.browser.phone import PHONE, check_on_a_phone
from tests.browser.screens import (
    add_member,
    banner,
    button,
    dialog,
    heading,
    link,
    list_path,
    progress,
    record,
    rows,
    skip_to_next_poll,
)
from tests.support.branching import add_runner, arm, branch, rerun_spans, spans_of_turn
from tests.support.failing import LIVE, judged, mark, shown, start, verification

REVISION = "abc1234" + "0" * 33
PERSON = {"type": "person"}


@pytest.fixture(scope="module")
def project(site):
    """Of their own, since they read its whole list of failures."""
    return site.project()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def runs(page):
    return region(page, "Runs").get_by_role("listitem")


def recorded(project, name, trace):
    return {"id": record(project, *spans_of_turn(trace, name, "ann", "hers")).rpartition("/")[2]}


def live_spans(trace):
    return spans_of_turn(trace, None, None, "hers", ("live",) * 3)


def copied(page, what):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, f"Copy {what} command").click()
    return shlex.split(page.evaluate("navigator.clipboard.readText()"))


def test_a_conversation_is_marked_with_a_warning_then_found_and_withdrawn(owner, project):
    conversation = recorded(project, "marked", trace=0xFA11)
    owner.goto(f"{list_path(project)}/{conversation['id']}")
    button(owner, "Mark as failed").click()
    form = dialog(owner)
    expect(form).to_contain_text("past retention, but not past erasure")
    form.get_by_label("Expected outcome").fill("<b>No lookup</b> of order 7.")
    form.get_by_label("Validator").select_option("predicates")
    form.get_by_label("What must hold").select_option("no_error")
    button(form, "Mark as failed").click()
    expect(form).to_contain_text("already passes on the original")

    button(form, "Withdraw it").click()
    button(form, "Add a predicate").click()
    form.get_by_label("What must hold").last.select_option("tool_called")
    expect(form.locator("datalist option")).to_have_attribute("value", "lookup")
    form.get_by_label("Tool", exact=True).fill("refund")
    form.get_by_label("With these arguments").fill("[7]")
    button(form, "Mark as failed").click()
    expect(form.get_by_text("Give an object")).to_be_visible()
    assert serious_findings(owner) == []
    form.get_by_label("With these arguments").fill('{"order": 7}')
    button(form, "Mark as failed").click()
    expect(form).to_have_count(0)

    [failure] = project.get(f"/conversations/{conversation['id']}/failures")["results"]
    call = {"type": "tool_called", "name": "refund", "arguments": {"order": 7}}
    assert failure["validator"] == {"type": "all", "of": [{"type": "no_error"}, call]}
    expect(owner.get_by_role("link", name="Marked failed")).to_be_visible()
    owner.goto(f"{list_path(project)}?range=all")
    choose_filter(owner, "Marked failed")
    button(owner, "Yes").click()
    expect(rows(owner).filter(has_text="marked")).to_contain_text(["Marked failed"])
    assert "is_failure=true" in owner.url

    link(owner, "Failures").click()
    link(owner, "<b>No lookup</b> of order 7.").click()
    button(owner, "Withdraw").click()
    button(dialog(owner), "Withdraw").click()
    expect(owner).to_have_url(f"/projects/{project.id}/failures")
    assert project.call("GET", f"/failures/{failure['id']}").status == 404


def test_a_run_is_evidence_until_a_verdict_makes_a_proof_and_a_later_run_regresses(owner, project):
    failure = mark(project, recorded(project, "proven", trace=0xFA21), PERSON, "It says yes.")
    run = start(project, failure, revision=REVISION, is_dirty=True)
    owner.clock.install()
    owner.set_viewport_size(PHONE)
    owner.goto(f"/failures/{failure['id']}")
    expect(runs(owner)).to_contain_text(["Running"])
    expect(button(owner, "Give a verdict")).to_have_count(0)

    run.send(*live_spans(0xFA22))
    run.finish(counts=LIVE)
    project.settle()
    skip_to_next_poll(owner)
    expect(runs(owner)).to_contain_text(["Evidence only"])
    expect(owner.locator("[data-tone=success]")).to_have_count(0)
    link(runs(owner), "Verification").click()
    expect(progress(owner)).to_contain_text("Finished")
    expect(region(owner, "Result")).to_contain_text("Evidence only")
    expect(owner.locator("[data-tone=success]")).to_have_count(0)
    expect(button(owner, "Run again")).to_have_count(0)

    link(owner, "It says yes.").click()
    button(owner, "Give a verdict").click()
    dialog(owner).get_by_label("Pass").check()
    dialog(owner).get_by_label("Comment").fill("<i>Reads well.</i>")
    button(owner, "Save the verdict").click()
    expect(region(owner, "Status")).to_contain_text("Verified")
    expect(runs(owner)).to_contain_text(["<i>Reads well.</i>"])
    expect(region(owner, "Proofs")).to_contain_text(f"{REVISION}Uncommitted changes")
    assert copied(owner, "regression")[:5] == ["playhead", "regression", "new", failure["id"], "--offline"]
    check_on_a_phone(owner, "a verified failure")

    judged(project, failure, verification(project, failure, *live_spans(0xFA23), purpose="regression"), verdict="fail")
    link(owner, "Failures").click()
    owner.get_by_label("Regressed").check()
    link(owner, "It says yes.").click()
    expect(region(owner, "Status")).to_contain_text("Regressed")
    link(runs(owner).filter(has_text="Regression run"), "Recording").click()
    expect(banner(owner)).to_contain_text("Nothing heldFailure: It says yes. Fail")


def test_the_judge_is_asked_with_a_key_and_a_combined_pass_offers_bisect(owner, project, upstream):
    conversation = recorded(project, "judged", trace=0xFA31)
    calls = [event["id"] for event in project.events(conversation) if event["kind"] == "llm.call"]
    edits = [{"event_id": call, "action": "edit", "output": "Yes."} for call in calls]
    run = branch(project, conversation, *rerun_spans(0xFA32), edits=edits)
    failure = mark(project, conversation, {"type": "judge", "upstream": "openai", "model": "gpt-4o"})
    upstream.script(json.dumps({"verdict": "pass", "reason": "It agrees."}))
    owner.goto(f"/failures/{failure['id']}")
    button(owner, "Ask the judge").click()
    dialog(owner).get_by_label("Your provider key").fill("sk-mine")
    button(dialog(owner), "Ask").click()

    expect(runs(owner)).to_contain_text(["Pass Probabilistic"])
    expect(region(owner, "Status")).to_contain_text("Open")
    assert upstream.requests[-1].headers["authorization"] == "Bearer sk-mine"
    owner.get_by_label("The command that starts your agent").fill("node bot.js")
    bisect = ["playhead", "bisect", run.branch["id"], "--failure", failure["id"], "--", "node", "bot.js"]
    assert copied(owner, "bisect") == bisect


def test_running_again_on_the_same_runner_is_a_repeat(owner, project):
    conversation = recorded(project, "repeated", trace=0xFA41)
    first = arm(project, conversation, runner_id=add_runner(project)["id"])
    project.call("POST", f"/experiments/{first['id']}/cancel")
    owner.goto(f"/experiments/{first['id']}")
    button(owner, "Run again").click()

    expect(progress(owner)).to_contain_text("The runner takes it")
    assert project.get(f"/experiments/{owner.url.rpartition('/')[2]}")["repeat_of"] == first["id"]


def test_a_viewer_pages_through_the_runs_and_cannot_act(page, site, project, cookies_of):
    conversation = recorded(project, "viewed", trace=0xFA51)
    failure = mark(project, conversation, PERSON)
    oldest = verification(project, failure, *live_spans(0xFA52))
    for _ in range(20):
        project.call("POST", f"/experiments/{arm(project, conversation)['id']}/cancel")
    assert shown(project, failure, oldest)["result"] is None
    page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, "viewer")))
    page.goto(f"{list_path(project)}/{conversation['id']}")
    page.get_by_role("link", name="Marked failed").wait_for()
    expect(button(page, "Mark a")).to_have_count(0)
    page.get_by_role("link", name="Marked failed").click()

    expect(runs(page)).to_have_count(20)
    button(page, "Show earlier runs").click()

    expect(runs(page).last).to_contain_text("It waits for a person")
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    expect(heading(page, "What to do next")).to_have_count(0)
