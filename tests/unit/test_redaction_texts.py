import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead_server.analysis.redaction.patterns import BadPattern, compile_pattern
from playhead_server.analysis.redaction.rules import Pattern, Rules
from playhead_server.analysis.redaction.texts import TextRedactor

ALL = Rules(True, True, True, True, (Pattern("order", r"ORD-\d+"),), ("password", "*secret*"))
FOUND = {
    "email": ["ann@example.com", "o'brien+x@mail.example.co.uk", "jörg@müller.de", "ann%40example.com"],
    "phone": ["+1 415 555 0132", "+14155550132", "(415) 555-0132", "415-555-0132", "020 7946 0958", "06 12 34 56 78"],
    "card": ["4111111111111111", "4111 1111 1111 1111", "5555-5555-5555-4444", "3782 822463 10005"],
    "API key": [
        "sk-proj-" + "a1B2" * 8,
        "phk_" + "0f" * 32,
        "AKIA" + "A1" * 8,
        "eyJhbGciOiJ9.eyJzdWIiOiIx.c2ln",
        "-----BEGIN PRIVATE KEY-----\nMIIE+/a\n-----END PRIVATE KEY-----",
    ],
    "order": ["ORD-1234"],
}


def redact(text, rules=ALL):
    return TextRedactor(rules).redact(text).text


@pytest.mark.parametrize(("rule", "value"), [(rule, value) for rule, values in FOUND.items() for value in values])
@pytest.mark.parametrize(
    "wrap",
    [
        str,
        lambda text: json.dumps({"a": [text], "n": 2**80}),
        lambda text: json.dumps({"a": json.dumps({"b": text})}),
        lambda text: repr({"a": f"It's {text}"}),
        lambda text: json.dumps({"a": json.dumps({"b": text})})[:-3],
    ],
)
def test_a_value_is_replaced_however_it_is_wrapped(rule, value, wrap):
    assert redact(wrap(f"Voilà:\n{value}. Thanks")) == wrap(f"Voilà:\n[redacted: {rule}]. Thanks")


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-31 09:00:00.123456 +0100, 01-02-2026, 1767225600000, 1767225600000000007",
        "192.168.100.200 10.0.0.1 v1.22.333 react@18.2.0 logo@2x.png +12.345678",
        "41111111-1111-1111-8111-111111111111 call_4111111111111111 0.4111111111111111 4111111111111112",
        '{"id": 4111111111111111, "total_tokens": 4111111111111111}',
        "the bearer of responsibilities; task-management-and-planning-2026",
        "data:image/png;base64,AAAA/4111111111111111+14155550132/AAAA",
    ],
)
def test_lookalikes_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r'{"a":"ann\u0040example.com"}', '{"a":"[redacted: email]"}'),
        ('{"n": 4111111111111111}', '{"n": "[redacted: card]"}'),
        ('{"phone": 4155550132}', '{"phone": "[redacted: phone]"}'),
        ("Bearer abc123def456ghi", "Bearer [redacted: API key]"),
        ("メールはann@example.comです", "メールは[redacted: email]です"),
        ('{"Password": {"a": ["}\\\\", 1]}, "b": 1}', '{"Password": "[redacted: attribute]", "b": 1}'),
        ("{'my_secret': \"it's\", 'b': 1}", "{'my_secret': \"[redacted: attribute]\", 'b': 1}"),
        ("User(password='x', b=1)", "User(password='[redacted: attribute]', b=1)"),
        ('{"password": "cut sho', '{"password": "[redacted: attribute]"'),
    ],
)
def test_replacements(text, expected):
    assert redact(text) == expected
    assert redact(expected) == expected


@given(
    st.recursive(
        st.none() | st.integers() | st.text('ab"\\\né{:'),
        lambda inner: st.lists(inner) | inner.map(json.dumps) | st.dictionaries(st.sampled_from("abc"), inner),
        max_leaves=8,
    )
)
def test_json_stays_valid_under_a_greedy_pattern(value):
    redacted = redact(json.dumps([value]), Rules(patterns=(Pattern("x", "[a1].*"),), attributes=("c",)))
    assert len(json.loads(redacted)) == 1


def test_broad_rules_spare_token_counts_and_tool_call_ids():
    rules = Rules(patterns=(Pattern("n", r"\d{3}"),), attributes=("*token*",))
    text = '{"input_tokens": 1234, "id": "call_416969a1", "token": %s}'
    assert redact(text % 1234, rules) == text % '"[redacted: attribute]"'


def test_every_one_of_many_matches_is_replaced():
    assert redact(("é ORD-1 " * 300 + "x" * 5000) * 2) == ("é [redacted: order] " * 300 + "x" * 5000) * 2


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(Ann", "syntax"), ("a(?=b)", "look-ahead"), ("a*", "empty"), (r"\b", "empty"), (r"\pL{900}", "large|complex")],
)
def test_a_bad_pattern_is_explained_and_not_logged(pattern, cause, capfd):
    with pytest.raises(BadPattern, match=cause):
        compile_pattern(pattern)
    assert capfd.readouterr().err == ""
