import sys

from playwright.sync_api import expect

from tests.browser.axe import serious_findings
from tests.browser.screens import button, dialog, link, list_path, open_tab, steps
from tests.rerun.graphs.model import answer
from tests.rerun.lab import Lab
from tests.rerun.runners import waiting_runner
from tests.support.scripted_model import ScriptedModel

AGENT = "tests.rerun.graphs.trips"


def state_after(page, node):
    page.get_by_role("navigation", name="Checkpoints").get_by_role("button", name=f"After {node}").first.click()
    state = page.get_by_role("region", name="The graph's state")
    expect(state.get_by_role("heading", level=2)).to_contain_text(f"After {node}")
    return state


def test_a_graph_is_branched_from_the_browser_by_a_waiting_runner(owner, site, project, tmp_path):
    with ScriptedModel(default=answer) as model:
        lab = Lab(site, project, model, tmp_path)
        parent, _ = lab.record_command(sys.executable, "-m", AGENT)
        with waiting_runner(lab, "--app", f"{AGENT}:graph", "--name", "laptop"):
            owner.goto(f"{list_path(project)}/{parent}")
            steps(owner, "forecast").click()
            button(owner, "Branch from here").click()
            expect(dialog(owner)).to_contain_text(f"laptop runs {AGENT}:graph")
            dialog(owner).locator("textarea").fill("snow")
            button(dialog(owner), "Run").click()
            expect(owner.get_by_role("region", name="Progress")).to_contain_text("Finished", timeout=120_000)
        assert (lab.effects(), len(model.requests)) == ([], 2)

    link(owner, "Open the branch").click()
    expect(steps(owner, "chat")).to_contain_text(["Recorded", "Live", "Live"])
    expect(steps(owner, "forecast")).to_contain_text("Edited")
    expect(steps(owner, "book").filter(has_text="Recorded")).to_have_count(1)
    open_tab(owner, "State")
    added = state_after(owner, "tools").locator("[data-change=added]", has_text="tool_call_id")
    expect(added).to_contain_text(["snow", "Booked Oslo."])

    owner.goto(f"{list_path(project)}/{parent}?view=state")
    state = state_after(owner, "tools")
    expect(state).to_contain_text("fog")
    expect(state).not_to_contain_text("snow")
    assert serious_findings(owner) == []
    button(state, "Branch from this checkpoint").click()
    expect(dialog(owner)).to_contain_text("Starts from checkpoint")

    # Cancelling takes the checkpoint out of a plan that has other steps too.
    button(dialog(owner), "Cancel").click()
    open_tab(owner, "Timeline")
    steps(owner, "forecast").click()
    button(owner, "Branch from here").click()
    dialog(owner).locator("textarea").fill("snow")
    button(dialog(owner), "Add another step").click()
    open_tab(owner, "State")
    button(state_after(owner, "tools"), "Branch from this checkpoint").click()
    button(dialog(owner), "Cancel").click()
    button(owner, "Review and run").click()
    expect(dialog(owner)).to_contain_text("Output edited")
    expect(dialog(owner)).not_to_contain_text("Starts from checkpoint")
