import shlex
from contextlib import contextmanager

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
    panel,
    progress,
    record,
    rows,
    steps,
)
from tests.rerun.lab import Lab, python
from tests.support.branching import add_runner, arm, branch, launch, marked, step_of
from tests.support.processes import kill, spawn
from tests.support.programs import ROOT
from tests.support.scripted_model import Reply, ScriptedModel, ToolCall
from tests.support.spans import agent, chat
from tests.support.stack import PLAYHEAD

AGENT = python("agents", "openai")
LOOKING = Reply(tool_calls=[ToolCall("weather", {"city": "Oslo"})])
BOOKING = Reply(tool_calls=[ToolCall("book", {"what": "a taxi"})])
A_PROCESS_MS = 120_000


def pause_at(page, number):
    pause = page.get_by_role("region", name=f"Paused at Step {number}")
    expect(pause).to_be_visible(timeout=A_PROCESS_MS)
    return pause


def forks(page):
    return page.get_by_role("navigation", name="Branches").get_by_role("link")


@contextmanager
def running_the_copied_command(page, lab, log):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("The command that starts your agent").fill(shlex.join(AGENT))
    button(page, "Copy command").click()
    program, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert program == "playhead"
    environment = {name: value for name, value in lab.environment().items() if not name.startswith("PLAYHEAD_")}
    process = spawn([PLAYHEAD, *arguments], log, cwd=ROOT, env=environment)
    try:
        yield process
    finally:
        kill(process)


def talk(trace, **marks):
    call = chat(2, prompt="Weather in Oslo?", answer="Fog until noon.", parent=1, trace=trace)
    return agent(1, trace=trace), marked(call, **marks)


def recorded_talk(project, trace):
    path = record(project, *talk(trace))
    parent = {"id": path.rpartition("/")[2]}
    return path, parent, step_of(project, parent, "llm.call")


def test_a_run_is_armed_paused_edited_and_continued_and_its_branch_forks_from_the_parent(
    owner, site, project, tmp_path
):
    with ScriptedModel() as model:
        lab = Lab(site, project, model, tmp_path)
        parent, _ = lab.record_command(*AGENT, replies=[LOOKING, BOOKING, "A light coat."])
        owner.goto(f"{list_path(project)}/{parent}")
        steps(owner, "weather").click()
        expect(button(owner, "Branch from here")).to_be_visible()
        owner.keyboard.press("Shift+B")
        expect(dialog(owner).get_by_label("Output", exact=True)).to_be_focused()
        dialog(owner).get_by_label("Pause here").check()
        button(owner, "Add another step").click()
        steps(owner, "chat").last.click()
        button(owner, "Branch from here").click()
        dialog(owner).get_by_label("Pause here").check()
        dialog(owner).get_by_label("Label").fill("<b>Snow</b>")
        assert serious_findings(owner) == []
        dialog(owner).get_by_label("Label").press("Enter")

        model.script(BOOKING, "Your warmest coat.")
        with running_the_copied_command(owner, lab, tmp_path / "log") as process:
            pause = pause_at(owner, 3)
            expect(pause).to_contain_text("fog")
            pause.get_by_label("Edit the output").check()
            pause.get_by_label("Output", exact=True).fill('{"sky": "snow"')
            button(pause, "Continue").click()
            expect(pause.get_by_role("alert")).to_contain_text("not valid JSON")
            pause.get_by_label("Output", exact=True).fill('{"sky": "snow", "degrees": -4}')
            button(pause, "Continue").click()

            pause = pause_at(owner, 6)
            expect(pause).to_contain_text("Runs live if kept")
            expect(pause).to_contain_text("Forecast(sky='snow', degrees=-4)")
            pause.get_by_label("Edit the messages").check()
            pause.get_by_label("Message 1: Text").fill("Be kind.")
            assert serious_findings(owner) == []
            button(pause, "Continue").click()
            expect(progress(owner)).to_contain_text("Finished", timeout=A_PROCESS_MS)
            assert process.wait(60) == 0

    assert "Your warmest coat." in (tmp_path / "log").read_text()
    assert [request.json["messages"][0]["content"] for request in model.requests] == ["Be brief.", "Be kind."]
    assert lab.effects() == []

    link(owner, "Open the branch").click()
    expect(steps(owner)).to_contain_text(["Live", "Recorded", "Edited", "Live", "Recorded", "Edited"])
    expect(banner(owner)).to_contain_text("Combined effect")
    link(banner(owner), "Do I need a coat in Oslo?").click()
    expect(panel(owner)).to_contain_text("fog")
    expect(forks(owner)).to_have_text(["1 <b>Snow</b> from Step 3: weather"])
    forks(owner).click()
    link(owner, "Compare with parent").click()
    expect(owner.get_by_role("option", selected=True)).to_contain_text("weather")
    expect(owner.get_by_role("main")).to_contain_text("snow")


def test_branches_are_branched_again_compared_with_each_other_and_listed_on_request(owner, project):
    path, parent, call = recorded_talk(project, 0xB7A1)
    edits = [{"event_id": call, "action": "edit", "output": "Snow."}]
    snow = branch(project, parent, *talk(0xB7A2, provenance="edited"), label="Snow", edits=edits)
    rain = branch(project, parent, *talk(0xB7A3, provenance="edited"), label="Rain", edits=edits)
    owner.goto(path)
    expect(forks(owner)).to_have_count(2)
    assert serious_findings(owner) == []

    forks(owner).filter(has_text="Snow").click()
    expect(banner(owner)).to_contain_text("Snow")
    link(owner, "Compare").click()
    owner.get_by_role("link", name="Rain").click()
    expect(owner).to_have_url(f"{list_path(project)}/{snow.branch['id']}/compare?with={rain.branch['id']}")
    expect(owner.get_by_role("main")).to_contain_text("Branch: Rain")

    link(owner, "Back to the replay").click()
    steps(owner, "chat").click()
    button(owner, "Branch from here").click()
    expect(dialog(owner)).to_contain_text("Reconstructed")
    dialog(owner).get_by_label("Text of the answer").fill("Hail.")
    dialog(owner).get_by_label("Only the tools").check()
    button(owner, "Arm").click()
    button(progress(owner), "Cancel").click()
    expect(progress(owner)).to_contain_text("Cancelled")
    [made] = project.get(f"/conversations/{snow.branch['id']}/experiments")["results"]
    [edit] = project.get(f"/experiments/{made['id']}")["edits"]
    assert (made["hold"], edit["output"]) == ("tools", {"text": "Hail.", "tool_calls": []})

    link(owner, "Conversations").click()
    expect(rows(owner).first).to_be_visible()
    expect(rows(owner).filter(has_text="Branch: Rain")).to_have_count(0)
    choose_filter(owner, "Branches")
    button(owner, "Included").click()
    expect(rows(owner).filter(has_text="Branch: Rain")).to_have_count(1)


def test_a_stop_shows_its_diff_and_a_changed_prompt_is_tried_with_only_the_tools_held(owner, project):
    _, parent, call = recorded_talk(project, 0xB7B1)
    run = launch(project, parent)
    diff = 'messages[0].content\n  - recorded: "Be brief."\n  + now:      "<i>Be thorough.</i>"'
    problem = {"code": "diverged", "message": "To try it, use --hold tools.", "event_id": call, "diff": diff}
    divergences = [{"code": "another_tool", "message": "Now calls book."}]
    compared = {"event_id": call, "step": 2, "kind": "llm.call", "name": "chat", "tries": 3, "differing": 2}
    owner.set_viewport_size(PHONE)
    owner.goto(f"/experiments/{run.id}")
    expect(progress(owner)).to_contain_text("Running")

    assert run.finish("stopped", problem=problem, comparisons=[compared | {"divergences": divergences}]).status == 200

    expect(owner.get_by_role("figure", name="Difference")).to_contain_text("<i>Be thorough.</i>")
    expect(owner.get_by_role("region", name="Compared with")).to_contain_text("Differed in 2 of 3 tries")
    check_on_a_phone(owner, "a stopped run")
    button(owner, "Hold only the tools").click()
    expect(heading(owner, "Run this where your agent is")).to_be_visible()
    expect(owner.get_by_role("region", name="The plan")).to_contain_text("Only the tools are held")
    check_on_a_phone(owner, "the command")


def test_a_viewer_follows_an_experiment_and_cannot_act(page, site, project, cookies_of):
    path, parent, call = recorded_talk(project, 0xB7C1)
    arm(project, parent, label="Later")
    run = launch(project, parent, label="Now", pauses=[call])
    assert run.pause(call, kind="llm.call", output={"text": "Fog until noon.", "tool_calls": []}).status < 300
    page.context.add_cookies(cookies_of(add_member(site, project.tenant_slug, "viewer")))
    page.goto(path)
    steps(page, "chat").click()
    expect(panel(page)).to_contain_text("Fog until noon.")
    expect(button(page, "Branch from here")).to_have_count(0)
    expect(forks(page)).to_contain_text(["Later Waiting", "Now Paused"])

    forks(page).last.click()

    expect(pause_at(page, 2)).to_contain_text("Fog until noon.")
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    expect(page.get_by_role("radio")).to_have_count(0)


def test_the_runner_on_offer_stays_chosen_when_another_arrives(page, site, cookies_of):
    project = site.project()
    path, parent, _ = recorded_talk(project, 0xB7D1)
    laptop = add_runner(project, name="laptop")
    page.context.add_cookies(cookies_of(project.email))
    page.goto(path)
    steps(page, "chat").click()
    button(page, "Branch from here").click()
    expect(button(page, "Run on laptop")).to_be_visible()

    add_runner(project, name="desktop")
    expect(dialog(page)).to_contain_text("desktop")
    button(page, "Run on laptop").click()

    expect(progress(page)).to_contain_text("The runner takes it")
    [made] = project.get(f"/conversations/{parent['id']}/experiments")["results"]
    assert made["runner_id"] == laptop["id"]
