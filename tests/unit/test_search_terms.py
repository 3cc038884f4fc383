import base64
import json
import random

import pytest

from playhead_server.analysis.attributes import short_values
from playhead_server.analysis.search import bloom
from playhead_server.analysis.search.fields import terms_of
from playhead_server.analysis.search.finding import Finder
from playhead_server.analysis.search.query import BadQuery, parse_query
from playhead_server.analysis.search.snippets import Highlighter
from playhead_server.analysis.search.words import spelling
from playhead_server.otlp.spans import RawSpan
from tests.support.spans import key_values, span

FILE = random.Random(0).randbytes(100_000)


def records(value):
    sent = span(1, events=[{"name": "said", "attributes": key_values({"input.value": value})}])
    return [RawSpan(sent.trace_id, sent.span_id, b"", sent.SerializeToString())]


def marked(value, q):
    """What a search highlights, or None if it finds nothing. Whatever it finds, the terms must allow."""
    [clause], held = parse_query(q), records(value)
    finder = Finder([clause])
    finder.read(held)
    if finder.missing:
        return None
    assert any(terms_of(held).issuperset(way) for way in clause.ways())
    parts, _ = Highlighter([clause]).snippet(finder.hits[0].text, clause)
    return [part.text for part in parts if part.is_match]


@pytest.mark.parametrize(
    ("value", "q", "expected"),
    [
        ("Refund the refunded REFUND", "refund", ["Refund", "REFUND"]),
        ("write to Ann.Lee@example.com.", "ann.lee@example.com", ["Ann.Lee@example.com"]),
        ("call refund_order", "order", ["order"]),
        ("not\n  found", "“not found”", ["not found"]),
        ("found not", '"not found', None),
        ("die Straße hier", "STRASSE", ["Straße"]),
        ("un cafe\u0301 noir", "CAFÉ", ["cafe\u0301"]),
        ("İstanbul", "istanbul", ["İstanbul"]),
        ("ΟΔΟΣ", "οδος", ["ΟΔΟΣ"]),
        ("\uff21\uff22\uff23 Acme™", '"abc acme"', ["\uff21\uff22\uff23 Acme™"]),
        ("我要退款。谢谢", "退款", ["退款"]),
        ("我要退款", "款", ["款"]),
        ("退出 付款", "退款", None),
        ("订单A-1042已发货", "单a-1042已", ["单A-1042已"]),
        ("ขอคืนเงินครับ", "คืนเงิน", ["คืนเงิน"]),
        ("환불을 원해요", "환불", ["환불"]),
        ("मेरा पैसा वापस", "पैसा", ["पैसा"]),
        ("मेरा पैसा वापस", "पास", None),
        ("thanks🎉🎉 ❤\ufe0f", "❤", ["❤"]),
        ("thanks🎉", "thanks", ["thanks"]),
        (json.dumps({"a": json.dumps([json.dumps("x\nЗАКАЗ 🎉")])}), '"заказ 🎉"', ["ЗАКАЗ 🎉"]),
        ('{"cut": "one\\nzebra \\u9000\\u6b3e', '"zebra 退款"', ["zebra 退款"]),
        (json.dumps({"path": "C:\\Users\\nancy"}), "nancy", ["nancy"]),
        ('["\\ud83d zebra"]', "zebra", ["zebra"]),
        ("[" * 5000 + "zebra", "zebra", ["zebra"]),
        ('{"n": 123456789012345678901234567890, "p": 12.50}', "12.50", ["12.50"]),
        ({"nested": [{"n": 4711}]}, "4711", ["4711"]),
        (["vip", "new"], "input.value=VIP", ["input.value = vip"]),
        ("see https://a.example/?id=5", "https://a.example/?id=5", ["https://a.example/?id=5"]),
        ("the tier gold", "tier=gold", None),
        ("/".join(f"folder{n}" for n in range(99)), "folder50", ["folder50"]),
        ("\n".join(f"{n:064x}" for n in range(9)), f"{5:064x}", [f"{5:064x}"]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_found_and_marked(value, q, expected):
    assert marked(value, q) == expected


def test_any_run_of_a_texts_words_is_found_however_it_is_escaped():
    rng = random.Random(0)
    alphabet = "abnu19ßİΣςЯé\u0301ﬁ½™退款ｶ\uff9eกำ한🎉\u200d\ufe0f🏽-_.'\\/&\0"
    for _ in range(500):
        words = ["".join(rng.choices(alphabet, k=rng.randint(1, 5))) for _ in range(6)]
        value = rng.choice(" \n\t\u3000").join(words)
        for _ in range(rng.randrange(3)):
            value = json.dumps({"text": value}, ensure_ascii=rng.random() < 0.5)
        start = rng.randrange(6)
        try:
            assert marked(value, '"' + " ".join(words[start : start + rng.randint(1, 3)]) + '"')
        except BadQuery:
            continue


@pytest.mark.parametrize(
    "bulky",
    [
        f"data:image/png;base64,{base64.b64encode(FILE).decode()}",
        base64.urlsafe_b64encode(FILE).decode(),
        base64.encodebytes(FILE).decode(),
        FILE,
        [n / 7 for n in range(1536)],
    ],
    ids=range(5),
)
def test_files_and_vectors_add_next_to_no_terms(bulky):
    value = ["zebra", bulky]
    assert len(terms_of(records(value))) < 20
    assert marked(value, "zebra") == ["zebra"]


def test_a_long_text_keeps_every_word():
    words = [f"word{n}" for n in range(30_000)]
    assert terms_of(records(" ".join(words))) >= {word.encode() for word in words}


def test_a_filter_holds_its_terms_in_two_bytes_each_and_passes_few_others():
    hasher, terms = bloom.Hasher(b"key"), [b"%d" % n for n in range(1000)]
    built = bloom.build(terms, hasher)

    assert len(built) == 2048
    assert bloom.may_hold(built, [hasher[term] for term in terms])
    assert sum(bloom.may_hold(built, [hasher[b"other %d" % n]]) for n in range(20_000)) < 40
    assert built != bloom.build(terms, bloom.Hasher(b"another key"))


def test_stored_filters_stay_readable():
    """If this fails, the hashing has changed: raise `bloom.VERSION`."""
    assert (bloom.VERSION, bloom.Hasher(b"key")[b"word"][0]) == (1, 14862805)


def test_short_attributes_are_scalars_as_text():
    sent = {"a": "x" * 100, "b": "x" * 101, "c": True, "d": 7, "e": 0.5, "f": [1], "g": None, "h=": "x"}
    found = {key: texts for key, value in sent.items() if (texts := short_values(key, value))}
    assert found == {"a": ["x" * 100], "c": ["true"], "d": ["7"], "e": ["0.5"], "f": ["1"]}


@pytest.mark.parametrize(("typed", "written"), [("استرداد", "اِسْتِرْدَاد"), ("שלום", "שָׁלוֹם")])
def test_optional_vowels_are_ignored(typed, written):
    assert spelling(typed) == spelling(written)
