import pytest

from tests.support.spans import chat, span


def change(project, **settings):
    return project.call("PATCH", f"/projects/{project.id}", settings)


def test_a_project_names_its_own_attributes(project):
    change(project, conversation_attributes=["app.ticket"])
    assert change(project, user_attributes=["app.customer"]).json()["conversation_attributes"] == ["app.ticket"]

    project.record(span(1, attributes={"app.ticket": 81, "session.id": "browser"}), resource={"app.customer": "ann"})

    assert [(found["external_id"], found["user_id"]) for found in project.conversations()] == [("81", "ann")]


def test_a_projects_price_beats_the_list_and_a_reported_cost_beats_both(project):
    change(project, prices=[{"model": "gpt-4o-mini", "input": 10, "output": 100, "cached": 1}])
    cache = {"gen_ai.usage.cache_read.input_tokens": 600, "gen_ai.usage.cache_write.input_tokens": 100}

    project.record(chat(1, (1000, 10), more=cache), chat(2, at=20, more={"llm.cost.total": 2}))

    events = project.events(project.conversations()[0])
    assert [(event["cost_usd"], event["cost_is_reported"]) for event in events] == [(0.0056, False), (2, True)]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"prices": [{"model": "m", "input": -1, "output": 1}]}, "input"),
        ({"prices": [{"model": "m", "input": "nan", "output": 1}]}, "input"),
        ({"prices": [{"model": "m", "input": 1}]}, "output"),
        ({"prices": [{"model": "m", "input": 1, "output": 1}] * 2}, "twice"),
        ({"user_attributes": "user"}, "user_attributes"),
        ({"user_attributes": ["a"] * 11}, "10"),
        ({"user_attributes": ["nul\0"]}, "user_attributes"),
        ({"is_demo": True}, "is_demo"),
    ],
)
def test_bad_settings_are_refused_by_name(project, settings, cause):
    answer = change(project, **settings)
    assert (answer.status, cause in answer.json()["detail"]) == (400, True)


def test_an_empty_change_changes_nothing(project):
    assert change(project).json() == project.get(f"/projects/{project.id}")
