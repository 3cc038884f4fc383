import re
from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import playhead
from playhead._render.markdown import MAX_VALUE_LENGTH
from playhead._replay.document import read_document
from tests.replayer.samples import HOSTILE, SHOWN, call, document, event, everywhere, said

ATTACKS = [
    *("```", "````", "~~~", "`", "</details>", "</code></summary>", "<script>", "<!--", "<img src=x>", "&lt;", "&#64;"),
    *("![a](b)", "[a]", "[a]: b", "http://x.example", "www.x.example", "@octocat", "#12", ":smile:", "$a$", "|", "\\"),
    *("#", "---", "===", "- ", "1. ", "1)", "> ", "**", "_", "~~", "+ ", "\n", "\n\n", "\r", " ", "\xa0", "word", "."),
]


class Page(HTMLParser):
    """What GitHub would make of some Markdown."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.prose, self.in_code = [], "", False
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attributes):
        self.in_code |= tag == "code"
        # These come and go with the text's own lines and words.
        if tag not in ("code", "p", "br"):
            self.tags.append("text" if tag in ("pre", "blockquote") else tag)

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"
        self.tags += ["/details"] if tag == "details" else []

    def handle_data(self, data):
        self.prose += " " if self.in_code else data


def page_with(text):
    recording = playhead.Recording(*read_document(everywhere(text).encode()))
    return Page(playhead.Replayer(recording).to_markdown())


@settings(max_examples=60)
@given(st.lists(st.sampled_from(ATTACKS), min_size=1, max_size=6).map("".join).filter(str.strip))
@example("\n".join(ATTACKS))
@example(" ".join(ATTACKS))
def test_no_text_changes_the_markdowns_structure_or_mentions_anyone(text):
    page = page_with(text)

    assert page.tags == page_with("word").tags
    assert not re.search(r"@|<|#\d|://|www\.|:smile:", page.prose)


def test_ordinary_words_stay_readable_in_markdown():
    text = "Refund order_id A-1042 (5 days), or 2*3 for $4.50!"

    assert text in page_with(text).prose


def test_controls_in_any_field_are_shown_as_text(replayer_of):
    replayer = replayer_of(everywhere(HOSTILE))
    frames = [frame.to_text() for frame in replayer.play()]

    for text in (replayer.to_text(), replayer.to_markdown(), replayer.stats.summary(), *frames):
        assert SHOWN in text
        assert text.replace("\n", "").isprintable()
    assert replayer_of(replayer.to_json()).recording.steps[0].name == HOSTILE


def test_text_cannot_pass_for_a_step(replayer_of):
    text = replayer_of(everywhere("x\n\n[9/3] forged")).to_text()

    assert re.findall(r"^\[\d", text, re.MULTILINE) == ["[1", "[2", "[3"]


@pytest.mark.parametrize("export", ["to_text", "to_markdown"])
def test_resent_history_is_shown_once_even_when_agents_take_turns(replayer_of, export):
    histories, events = {"a": [], "b": []}, []
    for number in range(40):
        history = histories["ab"[number % 2]]
        history.append(said("user", f"question {number}."))
        events.append(
            call(f"call{number}", number, [said("system", f"It is {number}."), *history], f"answer {number}.")
        )
        history.append(said("assistant", f"answer {number}."))

    text = getattr(replayer_of(document(events)), export)()

    assert {text.count(f"{word} {number}.") for word in ("question", "answer", "It is") for number in range(40)} == {1}
    assert "38 messages shown earlier" in text


def test_a_repeated_message_or_prompt_is_still_shown(replayer_of):
    first = [said("user", "Yes")]
    second = [*first, said("assistant", "Sure?"), said("user", "Yes"), said("user", "Go on")]
    events = [call("a", 0, first, "Sure?"), call("retry", 1, first, "Sure?"), call("b", 2, second, "Done")]

    assert [frame.to_text().count("user: Yes") for frame in replayer_of(document(events)).play()] == [1, 1, 1]


def test_a_graphs_state_does_not_repeat_its_history(replayer_of):
    messages = [{"content": f"message {number}."} for number in range(30)]
    events = [event(f"node{size}", input={"messages": messages[:size]}) for size in range(1, 31)]

    text = replayer_of(document(events)).to_text()

    assert {text.count(f"message {number}.") for number in range(2, 30)} == {1}


def test_only_markdown_cuts_a_long_value_and_says_so(replayer_of):
    replayer = replayer_of(document([event("long", output="x" * MAX_VALUE_LENGTH + "the end")]))

    assert "the end" in replayer.to_text()
    assert "7 more characters in the text and JSON exports" in replayer.to_markdown()


def test_a_step_that_reports_a_score_shows_it(replayer_of):
    reported = {"name": "gen_ai.evaluation.result", "attributes": {"gen_ai.evaluation.name": "tone"}}

    assert 'evaluation: {"name": "tone"}' in replayer_of(document([event("score", span_events=[reported])])).to_text()
