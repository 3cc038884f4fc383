import json

import pytest

from playhead_server.lifecycle.erasure.receipts import NotGenuine, public_key, sign, verify

OURS, THEIRS = bytes(range(32)), bytes(32)
FIELDS = {"requester": "zoë@example.com", "counts": {"turns": 4}, "completed_at": None}
RECEIPT = sign(FIELDS, OURS)


@pytest.mark.parametrize(
    "saved",
    [
        RECEIPT.encode(),
        RECEIPT.replace("\n", "\r\n").encode("utf-8-sig"),
        RECEIPT.encode("utf-16"),
        json.dumps(json.loads(RECEIPT), sort_keys=True, ensure_ascii=False).encode(),
        json.dumps({"status": "complete", "receipt": json.loads(RECEIPT)}).encode(),
    ],
)
def test_a_receipt_verifies_however_it_was_saved(saved):
    assert verify(saved, public_key(OURS)).items() >= FIELDS.items()


@pytest.mark.parametrize(
    ("document", "complaint"),
    [
        (RECEIPT.replace('"turns": 4', '"turns": 5'), "was changed"),
        (RECEIPT.replace('"turns": 4', '"turns": 5, "turns": 4'), "a field twice"),
        (RECEIPT.replace('"counts"', '"note": "", "counts"'), "was changed"),
        (json.dumps(json.loads(RECEIPT) | {"signature": 7}), "was changed"),
        (sign(FIELDS, THEIRS), "another install"),
        (sign(FIELDS, THEIRS).replace(public_key(THEIRS), public_key(OURS)), "was changed"),
        (json.dumps(FIELDS), "no signature"),
        ("[]", "no signature"),
        ("[" * 100_000, "not JSON"),
        ("", "not JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused_with_the_reason(document, complaint):
    with pytest.raises(NotGenuine, match=complaint):
        verify(document.encode(), public_key(OURS))
