"""A branch is a conversation of its own, and counts in nothing that describes production."""

import random

import pytest
from django.utils import timezone

import playhead
from playhead_server.alerts.evaluation import evaluate_due
from playhead_server.api.fields import iso_time
from tests.store.linking import links, visit
from tests.support.alerts import add_rule, rules
from tests.support.annotations import add, event_id, later_feedback, link, listed
from tests.support.branching import branch, branches, launch, marked, recorded, rerun_spans
from tests.support.dialogue import memory_read, memory_write
from tests.support.erasing import exported, from_now
from tests.support.spans import START_NS, agent, chat, log, tool, usage

HOUR = {"from": iso_time(START_NS - 40 * 10**9), "to": iso_time(START_NS + 3560 * 10**9)}
# Of 100 tokens in and 10 out.
PRICE = 21e-6


def figures(project):
    def get(route, **query):
        return project.get(f"/projects/{project.id}/{route}", **query)

    explained = get("explain", **HOUR, kind="tool.call")
    return {
        **{route: get(route, **HOUR) for route in ("metrics", "dashboard", "costliest")},
        **{route: get(route) for route in ("stats", "tags", "recording/preview")},
        "explained": (explained["selected_total"], explained["baseline"]),
        "listed": project.conversations(),
        "the end user's": project.conversations(user_id="ann"),
        "behind a chart": project.conversations(**HOUR, kind="tool.call"),
    }


def spent(project, run):
    conversation = project.get(f"/conversations/{run.branch['id']}")
    return conversation["input_tokens"], pytest.approx(conversation["cost_usd"])


@pytest.mark.parametrize("order", ["mark first", "mark last", "shuffled"])
def test_no_figure_and_nothing_of_the_parent_changes_whenever_the_mark_arrives(project, order):
    parent = recorded(project)
    project.seal()
    before, original = figures(project), exported(project, parent)
    run = launch(project, parent)
    # Another exporter in the agent's process knows nothing of branches, and names the parent as it always does.
    naming = {"gen_ai.conversation.id": "talk", "user.id": "ann"}
    mark, *others = [
        marked(agent(1, "talk", "ann", trace=2), branch=run.launched["branch_name"]),
        marked(chat(2, prompt="hers", parent=1, trace=2, more=naming), provenance="recorded"),
        tool(3, "only in the branch", parent=1, trace=2, error="failed"),
        chat(4, (200, 20), prompt="new", model="gpt-4o", parent=1, trace=2, at=500, more=naming),
    ]
    spans = [*others, mark] if order == "mark last" else [mark, *others]
    if order == "shuffled":
        spans = random.Random(1).sample(spans * 2, 8)

    for span in spans:
        project.record(span)
        project.seal()
    add(project, run.branch, "tags", name="tried")

    assert figures(project) == before
    assert exported(project, parent) == original
    assert [event["provenance"] for event in project.events(run.branch)].count("recorded") == 1
    assert spent(project, run) == (200, 200 * 2.5e-6 + 20 * 10e-6)


def test_the_list_leaves_branches_out_unless_it_is_asked(project):
    parent = recorded(project)
    run = branch(project, parent, *rerun_spans(2, name="talk", user="ann"), label="Snow")

    def found(**filters):
        return {one["id"] for one in project.conversations(**filters)}

    for filters in ({}, {"user_id": "ann"}, {"q": "hers"}, {"tool": "lookup"}):
        assert found(**filters) == {parent["id"]}
        assert found(**filters, branches="only") == {run.branch["id"]}
        assert found(**filters, branches="include") == {parent["id"], run.branch["id"]}
    [shown] = project.conversations(branches="only")
    lineage = {"experiment_id": run.id, "parent_id": parent["id"], "label": "Snow"}
    assert (parent["branch"], shown["branch"]) == (None, lineage | {"is_combined": False, "is_reconstructed": False})
    assert project.call("GET", f"/projects/{project.id}/conversations", branches="yes").status == 400


def test_a_failing_branch_fires_no_alert(project):
    add_rule(project, metric="error_rate", threshold=0.5, window_minutes=10, min_events=1, delay_minutes=0)
    at = from_now() - 120_000

    def state():
        list(evaluate_due(timezone.now(), everything=True))
        return rules(project)[0]["state"]

    branch(project, recorded(project), tool(1, trace=2, at=at, error="failed"))
    assert state() != "firing"
    project.record(tool(1, trace=3, at=at, error="failed"))
    assert state() == "firing"


def test_only_calls_that_were_sent_cost_anything(project):
    parent = recorded(project)

    def call(number, trace, **marks):
        return marked(chat(number, prompt="hers", trace=trace, at=number * 100, lasts=50), **marks)

    def report(number, trace, **fields):
        """Of call 1, by an instrumentation that takes it for a real one."""
        return chat(number, prompt="hers", trace=trace, at=101, lasts=48, **fields)

    runs = {
        "recorded": ([call(1, 2, provenance="recorded")], 0),
        "edited": ([call(1, 3, provenance="edited")], 0),
        "edited and sent": ([call(1, 4, provenance="edited", was_sent=True)], 1),
        "live": ([call(1, 5, provenance="live"), call(2, 5)], 2),
        "summed up by its agent": (
            [agent(9, trace=9, more=usage(100, 10)), marked(chat(1, None, trace=9, parent=9), provenance="recorded")],
            0,
        ),
        "reported again below": ([call(1, 6, provenance="recorded"), report(2, 6, parent=1)], 0),
    }
    for name, (spans, paid) in runs.items():
        run = branch(project, parent, *spans)
        assert spent(project, run) == (100 * paid, PRICE * paid), name
        compared = project.get(f"/conversations/{parent['id']}/compare/{run.branch['id']}")
        assert compared["input_tokens"]["b"] == 100 * paid, name

    apart = launch(project, parent)
    apart.send(agent(1, trace=7), report(2, 7, parent=1), scope="a framework")
    project.settle()
    apart.send(call(1, 8, provenance="recorded"))
    project.settle()
    assert spent(project, apart) == (0, 0)


def test_a_run_cannot_add_to_its_parent_or_score_it(project):
    parent = recorded(project)
    before = project.details(parent)
    run = launch(project, parent)

    refused = [run.send(tool(9, parent=1, trace=1)), run.send_logs(log(2, "said", "more", trace=1))]
    run.send(
        later_feedback("good", 1, about=link(1), trace=2),
        agent(1, "talk", "ann", trace=3),
        resource={"playhead.branch": "another"},
    )
    project.settle()

    assert all(b"belongs to another conversation" in answer.body for answer in refused)
    assert run.launched["taken_trace_ids"] == [f"{1:032x}"]
    assert (project.conversations(), project.details(parent), listed(project, parent, "scores")) == (
        [parent],
        before,
        [],
    )
    assert branches(project) == {run.branch["id"]}


def test_what_a_branch_remembers_is_nothing_to_production(project):
    visit(project, 1, "maya", memory_write, "city", "Lives in Lisbon")
    [parent] = project.conversations()
    read = {"key": "city", "content": "Lives in Porto"}
    steps = [memory_write(2, "city", "Lives in Porto", trace=2, at=2000), memory_read(3, read, trace=2, at=2500)]
    run = branch(project, parent, agent(1, None, "maya", trace=2, at=2000), *steps)
    visit(project, 3, "maya", memory_read, read)

    in_branch = project.get(f"/conversations/{run.branch['id']}/events/{event_id(3, trace=2)}/links")
    assert in_branch["memories"][0]["write"]["event_id"] == event_id(2, trace=2)
    assert links(project, 2, trace=3)["memories"][0]["write"]["event_id"] == event_id(2, trace=1)


def test_exports_and_the_replayer_say_how_each_step_came_about(project, new_project, tmp_path):
    parent = recorded(project)
    edits = [{"event_id": event_id(number), "action": "skip"} for number in (2, 3)]
    run = branch(project, parent, *rerun_spans(2), edits=edits, label="Snow")

    def export(conversation, form):
        return project.call("GET", f"/conversations/{conversation['id']}/export", format=form).body

    (tmp_path / "bundle").write_bytes(export(run.branch, "bundle"))
    recording = playhead.Recording.load(tmp_path / "bundle")
    assert [step["provenance"] for step in recording.steps] == ["live", "recorded", "edited", "live"]
    for text in (export(run.branch, "text").decode(), export(run.branch, "markdown").decode()):
        assert "1 recorded, 1 edited, 2 live; the combined effect of several changes" in text
        assert (parent["id"] in text, "Snow" in text, text.count("edited")) == (True, True, 2)
    assert "edited" in list(playhead.Replayer(recording).play())[2].to_text()
    assert b"Branch" not in export(parent, "text")

    elsewhere = new_project()
    assert elsewhere.export(export(run.branch, "otlp")).status == 200
    elsewhere.settle()
    [imported] = elsewhere.conversations(branches="only")
    assert (elsewhere.conversations(), imported["cost_usd"]) == ([], pytest.approx(2 * PRICE))


def test_a_comparison_pairs_each_step_with_the_one_that_it_stands_for(project):
    def lookup(number, trace, result, at):
        return tool(number, result=result, trace=trace, parent=1, at=at)

    project.record(agent(1, "talk"), lookup(2, 1, "1", 10), lookup(3, 1, "2", 100))
    [parent] = project.conversations()

    def rerun(trace, number, result):
        """One call alone, edited so that it looks just like the parent's other one."""
        call = marked(lookup(5, trace, result, 10), provenance="edited", source=event_id(number))
        return branch(project, parent, agent(1, trace=trace), call).branch

    def pairs(a, b):
        found = project.get(f"/conversations/{a['id']}/compare/{b['id']}")["pairs"]
        return [
            (pair["a"]["id"], pair["b"]["id"], pair["differences"]) for pair in found[1:] if pair["a"] and pair["b"]
        ]

    second, first, second_again = rerun(2, 3, "1"), rerun(3, 2, "2"), rerun(4, 3, "3")
    assert pairs(parent, second) == [(event_id(3), event_id(5, 2), ["output"])]
    assert pairs(first, parent) == [(event_id(5, 3), event_id(2), ["output"])]
    assert pairs(second, second_again) == [(event_id(5, 2), event_id(5, 4), ["output"])]
