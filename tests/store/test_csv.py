import csv
import io

import pytest

from playhead_server.api.cells import as_text_cell
from playhead_server.conversations.search import spreadsheet
from tests.support.spans import agent, chat


def export(project, token=None, **body):
    answer = project.call("POST", f"/projects/{project.id}/conversations/csv", body, token=token)
    assert (answer.status, answer.body[:3]) == (200, b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(answer.body.decode("utf-8-sig"), newline="")))
    return rows, answer.headers.get("Playhead-Truncated")


@pytest.fixture(scope="module")
def three(new_project):
    project = new_project()
    project.record(
        agent(1, "12345678901234567890", "@ann", question='=HYPERLINK("x", "退款")'),
        chat(2, parent=1),
        agent(1, "b", trace=2, at=100),
        agent(1, "c", trace=3, at=200),
    )
    return project


def test_a_row_is_a_conversation_that_matches(three):
    [row], cut = export(three, q="退款")

    assert (row["external_id"], row["user_ids"]) == ("'12345678901234567890", "'@ann")
    assert (row["title"], row["duration_ms"], row["cost_usd"]) == ('\'=HYPERLINK("x", "退款")', "1000", "0.000021")
    assert cut is None


def test_an_analyst_gets_no_titles_or_identities(three):
    rows, _ = export(three, three.token("analyst"))
    assert (len(rows), {"external_id", "title", "user_ids", "tags"} & rows[0].keys()) == (3, set())


@pytest.mark.parametrize(
    ("limit", "value", "kept", "cut"),
    [("MAX_ROWS", 3, 3, None), ("MAX_ROWS", 2, 2, "2 rows"), ("MAX_SECONDS", 0, 1, "0 seconds")],
)
def test_a_limit_that_is_reached_shows(three, monkeypatch, limit, value, kept, cut):
    monkeypatch.setattr(spreadsheet, "_ROWS_AT_ONCE", 1)
    monkeypatch.setattr(spreadsheet, limit, value)
    rows, header = export(three)

    assert header == cut
    assert [row["id"].startswith("Incomplete") for row in rows] == [False] * kept + [True] * bool(cut)


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", "\ta", "\ra", "  =1", "\u00a0+1", "007", "12e34", "1" * 16])
def test_what_a_spreadsheet_would_run_or_change_is_marked_as_text(text):
    assert as_text_cell(text) == f"'{text}"
    assert as_text_cell(f"a{text}") == f"a{text}"


def test_a_formula_after_another_locales_separator_is_marked_too():
    assert as_text_cell("a;=1+1;b\n@c") == "a;'=1+1;b\n'@c"
