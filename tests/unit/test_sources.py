import html
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead_server.analysis.changes import mark_changes
from playhead_server.analysis.clues import document_clues, other_clues, tool_clues
from playhead_server.analysis.pieces import Piece
from playhead_server.analysis.sources import sections_of
from playhead_server.dialects.types import Content

DOCUMENT = '"Sale" items — even Zürich\'s 🧥 — can be returned & refunded\nwithin 30 days (see C:\\new\\terms).'
OTHER = "Postage is free with our prepaid label, which you can print from the Orders page of your account."


def documents(event_id, *texts):
    return document_clues(event_id, [{"id": f"doc-{n}", "content": text} for n, text in enumerate(texts, 1)])


def divide(text, clues, role="user"):
    sections = sections_of([(Piece(role, "text", text),)], clues)
    return [(section.source, section.event_id, section.text) for section in sections]


@pytest.mark.parametrize(
    "pasted",
    [
        DOCUMENT,
        json.dumps(DOCUMENT)[1:-1],
        json.dumps(DOCUMENT, ensure_ascii=False)[1:-1],
        json.dumps(json.dumps(DOCUMENT)[1:-1])[1:-1],
        repr(DOCUMENT)[1:-1],
        html.escape(DOCUMENT),
        textwrap.indent(DOCUMENT, "    ").strip(),
        " ".join(DOCUMENT.split()),
    ],
)
def test_a_document_is_found_to_the_character_however_it_was_pasted(pasted):
    assert divide(f"Context: {pasted}</doc> Why?", documents("search", DOCUMENT)) == [
        ("user", None, "Context: "),
        ("retrieval", "search", pasted),
        ("user", None, "</doc> Why?"),
    ]


@pytest.mark.parametrize("text", ["返品は三十日以内に受け付けます。", "Возврат возможен в течение месяца."])
@pytest.mark.parametrize("escape", [str, lambda text: json.dumps(text)[1:-1]])
def test_other_scripts_are_found(text, escape):
    assert divide(f"資料{escape(text)}質問", documents("search", text))[1] == ("retrieval", "search", escape(text))


def test_the_start_or_an_excerpt_of_a_document_is_found():
    long = " ".join(f"sentence number {n} of the handbook." for n in range(40))
    assert divide(f"[1] {OTHER[:51]}… Why?", documents("s", OTHER))[1] == ("retrieval", "s", OTHER[:51])
    [_, (source, _, text), _] = divide(f"[1] {long[700:950]}… Why?", documents("s", long))
    assert (source, text) == ("retrieval", long[700:950].strip(" ."))


def test_a_near_duplicate_that_was_left_out_claims_none_of_the_other():
    clues = documents("old", "Never. " + OTHER) + documents("new", OTHER + " Always.")
    assert divide(f"{OTHER} Always.", clues) == [("retrieval", "new", f"{OTHER} Always.")]


def test_documents_inside_a_tools_result_are_the_retrievals():
    result = {"hits": [OTHER], "took": 3}
    clues = tool_clues("tool", Content(output=result), None, None) + documents("search", OTHER)
    assert divide(json.dumps(result), clues, "tool") == [
        ("tool", "tool", '{"hits": ["'),
        ("retrieval", "search", OTHER),
        ("tool", "tool", '"], "took": 3}'),
    ]


@pytest.mark.parametrize("pasted", [str({"order": "A-1042", "late": "yes"}), OTHER])
def test_a_tools_result_or_one_field_of_it_is_found_in_another_message(pasted):
    clues = tool_clues("a", Content(output={"order": "A-1042", "late": "yes"}), None, None)
    clues += tool_clues("b", Content(output={"id": 7, "note": OTHER}), None, None)
    assert [(source, text) for source, _, text in divide(f"Seen: {pasted}", clues)] == [
        ("user", "Seen: "),
        ("tool", pasted),
    ]


def test_equal_results_lead_to_their_own_calls_when_the_oldest_was_dropped():
    clues = [clue for n in "abc" for clue in tool_clues(n, Content(output="pending"), None, None)]
    prompt = [(Piece("tool", "tool_call_response", "pending"),)] * 2
    assert [section.event_id for section in sections_of(prompt, clues)] == ["b", "c"]


def test_a_result_that_was_reworded_is_linked_by_its_call_id():
    clues = tool_clues("a", Content(output="one"), "call-a", None) + tool_clues(
        "b", Content(output="2"), "call-b", None
    )
    assert sections_of([(Piece("tool", "tool_call_response", "Result omitted", "call-a"),)], clues)[0].event_id == "a"


def test_the_users_words_stay_theirs_when_a_memory_repeats_them():
    words = "I am allergic to peanuts and to all other tree nuts"
    clues = other_clues("agent", "agent.run", Content(input=words))
    clues += other_clues("read", "memory.read", Content(output=[words]))
    assert divide(words, clues) == [("user", "agent", words)]
    assert divide(f"Known: {words}", clues, "system")[1] == ("memory", "read", words)


def test_a_short_text_is_not_found_inside_a_word():
    clues = other_clues("read", "memory.read", Content(output=["vegetarian"]))
    assert divide("A nonvegetarian menu", clues, "system") == [("system", None, "A nonvegetarian menu")]
    assert divide("Diet: vegetarian", clues, "system")[1] == ("memory", "read", "vegetarian")


_awkward = st.lists(
    st.sampled_from(
        [
            *"ab é🧥\n\\\"'&;u",
            "\\n",
            "\\u00e9",
            "\\ud83e",
            "\\udde5",
            "&amp;",
            "&#1;",
            "word " * 9,
            "-",
            ".",
            "5",
            "&#49;",
            "\xa0",
        ]
    ),
    max_size=30,
).map("".join)


@given(st.lists(_awkward, min_size=1, max_size=4), _awkward, st.sampled_from(["system", "user", "assistant", "tool"]))
def test_sections_always_join_into_the_exact_text(texts, glue, role):
    clues = documents("search", *texts) + tool_clues("tool", Content(output=texts), None, None)
    text = glue.join([*texts, json.dumps(texts), texts[0][:-3], repr(texts[-1])])
    assert "".join(part for *_, part in divide(text, clues, role)) == text


def changes(before, after, clues=()):
    def sections(prompt):
        return sections_of([(Piece(role, "text", text),) for role, text in prompt], clues)

    marked, removed = mark_changes(sections(before), sections(after))
    return [(one.change, one.previous_text) for one in marked], [section.text for section in removed]


def test_changes_tell_added_changed_and_removed_apart():
    was = "You are the assistant of a shop. Today is Monday."
    before = [("system", was), ("user", "Where is it?"), ("assistant", "In Leeds."), ("user", "Thanks")]
    after = [
        ("system", was.replace("Monday", "Friday")),
        ("assistant", "In Leeds."),
        ("user", "Thanks"),
        ("user", "Bye"),
    ]
    assert changes(before, after) == (
        [("changed", was), ("kept", None), ("kept", None), ("added", None)],
        ["Where is it?"],
    )


def test_a_swapped_document_leaves_the_rest_of_its_message_kept():
    clues = documents("search", DOCUMENT, OTHER)
    assert changes([("system", f"Use this: {DOCUMENT}")], [("system", f"Use this: {OTHER}")], clues) == (
        [("kept", None), ("added", None)],
        [DOCUMENT],
    )


@pytest.mark.parametrize("unit", ["a", "ab ", "\\", "&amp;", "\\u00e9"])
def test_long_and_repetitive_text_is_divided_in_bounded_time(unit):
    text = unit * 200_000
    clues = documents("search", unit * 20, unit * 5000 + "end", "start" + unit * 5000)
    assert "".join(part for *_, part in divide(text, clues)) == text


def test_a_sign_or_a_decimal_point_tells_two_texts_apart():
    clues = documents("a", "-1.50 is the balance") + documents("b", "150 is the balance", "1.50 is the balance")
    assert divide("Note: -1.50 is the balance", clues)[1] == ("retrieval", "a", "-1.50 is the balance")


def test_both_ends_of_a_document_cut_in_the_middle_are_found():
    long = " ".join(f"sentence number {n} of the handbook" for n in range(40))
    sources = [source for source, *_ in divide(f"{long[:204]} [snipped] {long[-51:]}", documents("s", long))]
    assert sources == ["retrieval", "user", "retrieval"]


def test_other_kinds_of_space_and_quote_do_not_hide_a_document():
    pasted = 'Returns take 30 days, "always" and everywhere'
    clues = documents("s", "Returns take 30\xa0days, “always”\u2003and everywhere")
    assert divide(pasted, clues) == [("retrieval", "s", pasted)]


def test_a_short_value_is_found_where_it_stands_as_a_value():
    clues = other_clues("read", "memory.read", Content(output=[{"key": "city", "content": "Berlin"}]))
    clues += tool_clues("tool", Content(output="18C"), None, None)
    assert divide("city: Berlin; We are in Berlin too", clues, "system")[1] == ("memory", "read", "Berlin")
    assert divide("Observation: 18C", clues)[1] == ("tool", "tool", "18C")
    assert len(divide("We are in Berlin at 18C", clues)) == 1


def test_a_result_is_found_with_its_keys_sorted():
    clues = tool_clues("tool", Content(output={"wind": "calm", "sky": "clear"}), None, None)
    assert divide('Seen: {"sky": "clear", "wind": "calm"}', clues)[1][:2] == ("tool", "tool")


def test_a_memory_of_an_earlier_turns_words_pasted_into_a_new_message_is_the_memorys():
    words = "I prefer window seats on long flights"
    clues = [clue for turn in (words, "Book me a flight") for clue in other_clues(turn, "agent.run", Content(turn))]
    clues += other_clues("read", "memory.read", Content(output=[words]))
    found = divide(f"Memories: {words}\nBook me a flight", clues)
    assert [event_id for _, event_id, _ in found] == [None, "read", "Book me a flight"]


def test_a_one_word_question_is_not_found_in_the_instructions():
    clues = other_clues("agent", "agent.run", Content("password"))
    assert len(divide("Never ask for a password.", clues, "system")) == 1
