import pytest

from playhead._erasure.plans import IDS_A_REQUEST, parts
from playhead._errors import UnreadableFile
from playhead._id_lists.reading import read_id_list
from playhead._id_lists.text import MAX_BYTES

IDS = ["007", "zoë", "u-3"]


def read(text, kind="user_ids", **choices):
    return read_id_list(text if isinstance(text, bytes) else text.encode(), kind, **choices)


@pytest.mark.parametrize(
    "saved",
    [
        "007\nzoë\nu-3",
        "\ufeff007\r\n\r\n zoë\xa0\r\nu-3\r\n007\r\n",
        "007\rzoë\ru-3\r",
        "007,\nzoë,\nu-3,\n,\n",
        *(separator.join(IDS) for separator in (",", ", ", ";", "\t", "|")),
        "'007', 'zoë', 'u-3'",
        'User ID\n"007"\n"zoë"\n"u-3"\n',
        'user_id\n="007"\nzoë\nuser_id\nu-3\n',
        "user_id\n007\nzoë\nu-3\n".encode("utf-16"),
        "name;user_id\nDoe, J;007\n;\nZ;zoë\nU;u-3\n".encode("cp1252"),
        'sep=;\nid;userId\n1;007\n2;"zoë" \n3;u-3',
        'Requests,,\n\nemail,end_user_id,why\na@b.c,007,"two\nlines"\n,zoë,\n,u-3,customer\n',
        '["007", "zoë", "u-3", null]',
        '[{"user_id": "007", "n": 1}, {"user_id": "zoë"}, {"user_id": "u-3"}]',
    ],
)
def test_a_list_is_read_however_it_was_saved(saved):
    assert read(saved).ids == IDS


@pytest.mark.parametrize(
    ("saved", "ids"),
    [
        ("user_id\nDoe, Jane\nA B\n", ["Doe, Jane", "A B"]),
        ('"Doe, Jane"\n"Roe, Rick"\n', ["Doe, Jane", "Roe, Rick"]),
        ("auth0|1\nauth0|2\n", ["auth0|1", "auth0|2"]),
        ("auth0|1,auth0|2", ["auth0|1", "auth0|2"]),
        ("[12345678901234567890123, 2]", ["12345678901234567890123", "2"]),
        ("Kundennummer\n1\n", ["Kundennummer", "1"]),
        ("u1,user,u3", ["u1", "user", "u3"]),
    ],
)
def test_no_id_is_cut_or_skipped(saved, ids):
    assert read(saved).ids == ids


@pytest.mark.parametrize(
    "saved",
    ["1,ann\n2,bob\n", "id,email\n1,a@b.c\n", "conversation_id\nc1\n", "Doe, J\nann\n", "1,customer\n2,staff\n"],
)
def test_a_guess_that_could_erase_other_people_is_a_question(saved):
    found = read(saved)
    assert found.question
    assert found.ids == []


def test_choices_settle_a_question():
    assert read("1,ann\n2,bob\n", column="2").ids == ["ann", "bob"]
    assert read("1,customer\n2,staff\n", column="1").ids == ["1", "2"]
    assert read("1,ann\n2,bob\n", column="all").ids == ["1", "ann", "2", "bob"]
    assert read("Nr;Kunde\n1;ann\n", column="kunde").ids == ["ann"]
    assert read("Nr;Kunde\n1;ann\n", column="2", header=True).ids == ["ann"]
    assert read("Doe, J\nann\n", separator="none").ids == ["Doe, J", "ann"]
    assert read("user\nann\n", header=False).ids == ["user", "ann"]


def test_rounded_numbers_are_pointed_out():
    assert "rounded 1 of the ids" in read("1.23E+15\n42\n").notes[0]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"PK\x03\x04rest", "workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
        (b" \n\n", "empty"),
        (b"user_id\n", "no ids"),
        (b'user_id,name\na,"open\nb,Bob\n', "Line 2"),
        (b'["a", ', "JSON"),
        pytest.param(b"a" * (MAX_BYTES + 1), "16 MiB", id="large"),
    ],
)
def test_what_is_no_list_is_refused_with_its_cause(saved, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(saved)


def test_a_long_list_is_sent_in_parts():
    ids = [str(number) for number in range(IDS_A_REQUEST + 1)]
    assert list(parts(ids)) == [ids[:-1], ids[-1:]]
