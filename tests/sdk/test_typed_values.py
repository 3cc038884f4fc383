"""A tool's result, brought back from its plain JSON and its shape."""

import collections
import dataclasses
import datetime as dt
import enum
import functools
import ipaddress
import json
import math
import pathlib
import sys
import types
import uuid
import zoneinfo
from decimal import Decimal
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import attrs
import pydantic
import pydantic.v1
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.types import Command, Interrupt, Send

from playhead import _wire
from playhead._captures import attributes_from, capture
from playhead._typed import Unrestorable, restore, shape_of, why_unrestorable
from playhead._values import to_json

T = TypeVar("T")
DAY = dt.date(2026, 3, 29)
IN_PARIS = dt.datetime(2026, 3, 29, 12, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
ran = []


class Sky(enum.Enum):
    FOG = "fog"
    SNOW = "snow"
    UNKNOWN = None


class Access(enum.IntFlag):
    READ = 1
    WRITE = 2


class Point(NamedTuple):
    x: int
    day: dt.date | None = None


@dataclasses.dataclass(frozen=True, slots=True)
class Line:
    sku: str
    price: Decimal
    shipped: dt.date | None = None
    tags: list[Sky] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Doubled:
    amount: int
    label: str = dataclasses.field(init=False)

    def __post_init__(self):
        ran.append("post_init")
        self.amount *= 2
        self.label = f"#{self.amount}"

    @functools.cached_property
    def half(self):
        return self.amount // 2


@attrs.frozen
class Parcel:
    _grams: int = attrs.field(converter=lambda kilos: kilos * 1000)
    stops: tuple = attrs.Factory(tuple)


class Customer(pydantic.BaseModel):
    full_name: str = pydantic.Field(alias="fullName")
    age: int = pydantic.Field(30, ge=0)
    _visits: int = 0

    @pydantic.field_validator("full_name")
    @classmethod
    def titled(cls, name):
        ran.append("validator")
        return f"Dr {name}"

    @pydantic.computed_field
    def initial(self) -> str:
        return self.full_name[0]


class Member(Customer):
    level: Literal["gold", "silver"] = "gold"


class Order(pydantic.BaseModel, extra="allow", frozen=True):
    customer: Customer | None = None
    lines: list[Line] = []
    placed: dt.datetime | None = None
    link: pydantic.HttpUrl | None = None
    by_number: dict[int, Point] = {}
    due: dt.date | str = "soon"
    anything: Any = None


class Page(pydantic.BaseModel, Generic[T]):
    items: list[T]


class Days(pydantic.RootModel[list[dt.date]]):
    pass


class Serialised(pydantic.BaseModel):
    price: Decimal
    at: dt.datetime
    note: str = pydantic.Field("", exclude=True)

    @pydantic.field_serializer("price")
    def as_number(self, price):
        return round(float(price), 2)

    @pydantic.field_serializer("at")
    def as_text(self, at):
        return at.isoformat()


class Login(pydantic.BaseModel):
    password: pydantic.SecretStr


class Old(pydantic.v1.BaseModel, extra="allow"):
    day: dt.date = pydantic.v1.Field(alias="Day")
    count: int = 1


@dataclasses.dataclass
class Connection:
    url: str

    def __enter__(self):
        return self


class Row(dict):
    def __init__(self, *args):
        ran.append("init")
        super().__init__(*args)


class Sku(str):
    pass


NOON = dt.datetime(2026, 1, 1, 12, tzinfo=dt.UTC)
LINE = Line("a", Decimal("1.50"), DAY, [Sky.FOG])
ORDER = Order(
    customer=Customer(fullName="Ada"),
    lines=[LINE, Line("b", Decimal(2))],
    placed="2026-01-01T12:00:00+02:00",
    link="https://shop.example/a",
    by_number={7: Point(1, DAY)},
    anything=(Member(fullName="Bo"), {DAY}, Parcel(1)),
    extra_day=DAY,
)
VALUES = [
    *(ORDER, Member(fullName="Bo", level="silver"), Page[Line](items=[LINE]), Days([DAY]), [Days([])]),
    *(pydantic.RootModel[None](None), Serialised(price="1.5", at=NOON), Old(Day=DAY, other=(1,))),
    *(Doubled(2), Parcel(2, (DAY,)), Point(1, DAY), types.SimpleNamespace(day=DAY, n=1)),
    *((), (1, (2, [3, (4,)])), {1, 2}, frozenset({(1, 2)}), [None, DAY, None, "2026-03-29", Sky.UNKNOWN, None]),
    *(Sky.SNOW, Access.READ | Access.WRITE, Access(0), b"text", b"\xff\x00", bytearray(b"\xff"), range(1, 9, 2)),
    *(DAY, NOON, NOON.replace(tzinfo=None), NOON.replace(tzinfo=zoneinfo.ZoneInfo("UTC")), NOON.timetz()),
    *(dt.timedelta(-2, 5, 60), dt.timedelta(0), Decimal("1E+3"), uuid.UUID(int=7), pathlib.Path("/a/b")),
    *(pathlib.PureWindowsPath("C:/a"), [math.inf, -math.inf, "Infinity"], ipaddress.ip_network("10.0.0.0/8")),
    {1: "a", "1": "b", None: "c", (1, DAY): "d", DAY: "e", Sky.FOG: "f", 2.5: "g", False: "h"},
    *({"base64": "AAAA", "real": b"\xff"}, collections.OrderedDict(b=1, a=DAY), collections.Counter("aab")),
    *(collections.defaultdict(list, a=[1]), collections.deque([DAY]), Row({"day": DAY}), Sku("a"), {"a": 1}.keys()),
    [Document("text", id="d1", metadata={"day": DAY}), Document("more")],
    [HumanMessage("Hi"), AIMessage("", tool_calls=[{"name": "a", "args": {}, "id": "1"}])],
    Command(update={"messages": [ToolMessage("done", tool_call_id="1", artifact=LINE)]}, graph=Command.PARENT),
    Command(goto=[Send("a", {"n": (1, 2)}), Send("b", {"messages": [HumanMessage("Hi", id="m1")]})]),
    (Interrupt({"ask": DAY}, "i1"),),
]


def plain_of(value):
    return json.loads(to_json(value))


def brought_back(value, **options):
    return restore(plain_of(value), shape_of(value, **options), is_edited=False)


def edited(value, plain):
    return restore(plain, shape_of(value), is_edited=True, recorded=plain_of(value))


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_as_it_was_and_none_of_its_code_runs(value):
    ran.clear()

    assert why_unrestorable(shape_of(value)) is None
    for restored in (brought_back(value), edited(value, plain_of(value))):
        assert (type(restored), restored, repr(restored)) == (type(value), value, repr(value))
    assert ran == []


def test_what_is_captured_is_recorded_alike_and_none_of_its_code_runs():
    ran.clear()

    for value in VALUES:
        if captured := capture(value):
            at_once = _wire.given(**{_wire.TOOL_RESULT: to_json(value), _wire.OUTPUT_SHAPE: shape_of(value)})
            assert attributes_from({_wire.TOOL_RESULT: captured}, "tool.call") == at_once
    assert ran == []


def test_what_equality_does_not_show_comes_back_too():
    cached = Doubled(2)
    assert cached.half == 2

    assert math.isnan(brought_back([math.nan])[0])
    assert math.isnan(brought_back(Page[float](items=[math.nan])).items[0])
    assert brought_back(-(10**5000)) == -(10**5000)
    assert brought_back(ORDER).model_dump(exclude_unset=True) == ORDER.model_dump(exclude_unset=True)
    assert brought_back(ORDER).customer._visits == 0
    assert brought_back(cached).half == 2


LEAVES = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(max_size=3), st.dates()),
    *(st.timedeltas(), st.decimals(allow_nan=False), st.binary(max_size=3), st.sampled_from(Sky)),
)
NESTED = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        *(st.lists(inner), st.lists(inner).map(tuple), st.builds(Point, inner, inner)),
        st.dictionaries(st.sampled_from(["a", "b", 1, "1", None, DAY, (1,)]), inner),
        st.builds(lambda value: Order(anything=value), inner),
    ),
    max_leaves=12,
)


@settings(max_examples=50)
@given(NESTED)
def test_any_nesting_comes_back(value):
    assert repr(brought_back(value)) == repr(value)


def test_plain_json_needs_no_shape():
    assert [shape_of(value) for value in (None, "a", 1, 1.5, {"a": [1, None, {"b": True}]}, [])] == [None] * 6


def test_like_records_share_one_entry():
    def lines(count):
        return [Line("a", Decimal(n), None if n % 2 else DAY, [Sky.FOG] * ((n + 1) % 3)) for n in range(count)]

    assert shape_of(lines(1000)) == shape_of(lines(1))
    assert brought_back(lines(1000)) == lines(1000)


def test_a_shape_holds_no_payload():
    value = {
        "ada@example.com": [IN_PARIS, Sky.SNOW, Order(ada_was_here=DAY), types.SimpleNamespace(ada=DAY)],
        ("ada",): Send("ada", {"ada": (1,)}),
        "unreadable": Login(password="ada"),
    }

    assert not any(word in shape_of(value).lower() for word in ("ada", "paris", "snow", "2026"))


def test_a_time_keeps_its_offset_and_on_request_its_zone():
    assert brought_back(IN_PARIS).isoformat() == "2026-03-29T12:00:00+02:00"
    assert repr(brought_back(IN_PARIS, names_zones=True)) == repr(IN_PARIS)


class Unreadable(list):
    def __iter__(self):
        raise RuntimeError("private")


def lost_values():
    cycle, stateful, visited = [], Doubled(1), Customer(fullName="Ada")
    cycle.append(cycle)
    stateful.connection, visited._visits = object(), 3
    return [
        ({"client": object()}, "type object cannot be rebuilt"),
        (iter([1]), "type list_iterator"),
        (Login(password="a"), "SecretStr hides its content"),
        (Connection("https://ada:secret@shop.example"), "Connection is a client"),
        (cycle, "list contains itself"),
        (functools.reduce(lambda inner, _: [inner], range(200), []), "nested too deeply"),
        (stateful, "Doubled is recorded without its attribute 'connection'"),
        (visited, "'_visits'"),
        (Order(customer=Member(fullName="Bo", level="silver")), "Member is recorded without its attribute 'level'"),
        (Serialised(price=1, at=NOON, note="a"), "'note'"),
        (Serialised(price="1.239", at=NOON), "Decimal is changed by its model's serialiser"),
        (Send("a", {"day": DAY}), "Send is recorded only as it prints"),
        ({b"a": 1, "a": 2}, "keys that read alike"),
        (Unreadable(), r"could not be read \(RuntimeError\)"),
    ]


@pytest.mark.parametrize(("value", "reason"), lost_values(), ids=range(len(lost_values())))
def test_what_cannot_come_back_is_known_when_it_is_recorded(value, reason):
    with pytest.raises(Unrestorable, match=reason) as refusal:
        brought_back(value)

    assert why_unrestorable(shape_of(value)) == str(refusal.value)
    assert str(refusal.value).endswith("or edit this step.")


def test_a_masked_value_keeps_its_types_or_says_which_field_is_spoilt():
    shape = shape_of({"ada@example.com": LINE})
    masked = plain_of(LINE) | {"sku": "[sku]"}

    assert restore({"[email]": masked}, shape, is_edited=False) == {"[email]": dataclasses.replace(LINE, sku="[sku]")}
    with pytest.raises(Unrestorable, match=r"field \[email\].shipped is not a valid date"):
        restore({"[email]": masked | {"shipped": "[date]"}}, shape, is_edited=False)


def test_an_edit_takes_the_recorded_types_and_the_defaults():
    assert edited(LINE, {"sku": "b", "price": 2.5}) == Line("b", Decimal("2.5"))
    assert edited([LINE], [{"sku": s, "price": "1"} for s in "ab"]) == [Line(s, Decimal(1)) for s in "ab"]
    assert edited((DAY,), ["2026-01-02", None]) == (dt.date(2026, 1, 2), None)
    assert edited(Point(1), [2, "2026-03-29"]) == Point(2, DAY)
    assert edited(Parcel(1), {"_grams": 3000}) == Parcel(3)
    assert repr(edited(Member(fullName="Bo"), {"full_name": "Cy"})).startswith("Member(full_name='Cy', age=30, level=")
    assert edited(Send("a", 1), {"node": "b", "arg": 2}) == Send("b", 2)
    assert edited(Login(password="a"), {"password": "b"}) == Login(password="b")
    assert edited({"client": object(), "day": DAY}, {"client": 1, "day": "2026-03-29"}) == {"client": 1, "day": DAY}


def test_an_edit_follows_annotations_where_the_recording_had_nothing():
    typed = {"lines": [plain_of(LINE)], "by_number": {"7": {"x": 1}}, "link": "https://shop.example/", "due": "later"}

    order = edited(Order(due=DAY), typed)

    assert order == Order(lines=[LINE], by_number={7: Point(1)}, link="https://shop.example/", due="later")


def test_an_edit_may_move_and_add_entries():
    moved = edited({"day": DAY, "text": "a"}, {"new": "b", "text": "2026-03-29", "day": "2026-03-29"})
    messages = [HumanMessage("Hi"), AIMessage("Hello")]

    assert moved == {"new": "b", "text": "2026-03-29", "day": DAY}
    assert edited({1: DAY}, {"2": "2026-03-29", "note": "late"}) == {2: DAY, "note": "late"}
    assert edited(messages, [{"type": "ai", "content": "Bye"}, plain_of(messages[0])]) == [
        AIMessage("Bye"),
        messages[0],
    ]


@pytest.mark.parametrize("plain", ["The shop is closed.", None, 7, [1]])
def test_an_edit_of_another_sort_is_handed_over_as_it_is(plain):
    assert edited(ORDER, plain) == plain
    assert edited([LINE], [plain]) == [plain]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"placed": "yesterday"}, "field placed is not a valid datetime"),
        ({"lines": [{"sku": "a"}]}, r"field lines\[0\].price is missing"),
        ({"lines": [{"sku": "a", "price": 1, "colour": "red"}]}, r"lines\[0\].colour does not exist in Line"),
        ({"lines": [{"sku": 1, "price": 1}]}, r"lines\[0\].sku must be text"),
        ({"lines": [{"sku": "a", "price": 1, "tags": ["hail"]}]}, 'is not a valid Sky, such as "fog", "snow"'),
        ({"lines": "none"}, "field lines must be a list"),
        ({"customer": {"fullName": "Ada", "age": "old"}}, "customer.age must be a whole number"),
        ({"customer": {"fullName": "Ada", "age": -1}}, "customer.age is out of bounds"),
        ({"customer": "Ada"}, "customer must be an object with the fields of Customer"),
        ({"link": "nowhere"}, "link is not a valid HttpUrl"),
        ({"due": 7}, "due fits none of the types"),
    ],
)
def test_an_invalid_edit_is_refused_by_its_field(change, cause):
    with pytest.raises(Unrestorable, match=cause):
        edited(ORDER, plain_of(ORDER) | change)


def shape_with(node):
    return json.dumps({"version": 1, "root": 1, "nodes": [["plain"], node]})


@pytest.mark.parametrize("name", ["subprocess:Popen", "os:system", "builtins:eval", "pathlib:Path.touch"])
def test_a_recording_cannot_have_anything_run(name, tmp_path):
    command = f"touch {tmp_path}/ran"
    nodes = [["record", kind, name, [], [], 0] for kind in ("dataclass", "pydantic", "attrs", "named tuple", "Send")]
    nodes += [["enum", name], ["quoted", name], ["numpy", name], ["subclass", name, "list", 0]]

    for node in nodes:
        for plain in (command, command.split(), {"args": command.split()}):
            with pytest.raises(Unrestorable, match="so it was refused"):
                restore(plain, shape_with(node), is_edited=False)
    assert list(tmp_path.iterdir()) == []


def test_a_recording_cannot_have_anything_imported(tmp_path, monkeypatch):
    (tmp_path / "unloaded.py").write_text("import enum\nclass Sky(enum.Enum):\n    FOG = 'fog'")
    monkeypatch.syspath_prepend(tmp_path)
    lazy = types.ModuleType("lazy")
    lazy.__getattr__ = lambda name: __import__("unloaded").Sky
    monkeypatch.setitem(sys.modules, "lazy", lazy)

    for name in ("unloaded:Sky", "lazy:Sky"):
        with pytest.raises(Unrestorable, match="is not loaded"):
            restore("fog", shape_with(["enum", name]), is_edited=False)
    assert "unloaded" not in sys.modules


def test_a_class_inside_a_function_is_found_while_there_is_only_one():
    def make():
        @dataclasses.dataclass(frozen=True, slots=True)
        class Local:
            day: dt.date

        return Local(DAY)

    first = make()
    assert brought_back(first) == first

    second = make()
    with pytest.raises(Unrestorable, match="Several classes are named"):
        brought_back(second)


def test_a_scripts_class_is_found_when_the_script_is_imported_instead():
    shape = shape_of(Parcel(1)).replace(__name__, "__main__")

    assert restore(plain_of(Parcel(1)), shape, is_edited=False) == Parcel(1)


def test_a_class_may_have_gained_and_lost_fields_since():
    assert restore({"sku": "a", "price": "1", "gone": 1}, shape_of(LINE), is_edited=False) == Line("a", Decimal(1))


@pytest.mark.parametrize(
    "shape", ["{", "[]", shape_with(["items", "list"]), shape_with(["null", 1]), shape_with(["scalar", "eval"])]
)
def test_a_damaged_shape_is_refused(shape):
    with pytest.raises(Unrestorable, match="damaged"):
        restore("1", shape, is_edited=False)


def test_a_newer_shape_asks_for_an_upgrade():
    assert "Upgrade" in why_unrestorable('{"version": 2}')
