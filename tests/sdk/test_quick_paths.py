"""The shortcuts of a traced call must record exactly what the long way does."""

import array
import dataclasses
import datetime as dt
import enum
import functools
import json
import zoneinfo
from collections import OrderedDict, namedtuple
from decimal import Decimal
from typing import Any
from unittest import mock

import attrs
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry import trace
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import playhead
from playhead import _active, _captures, _values, _wire
from playhead._export.stand_in import StandInProvider
from playhead._typed import shaping

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.binary(max_size=4)
BUILT_INS = st.recursive(
    SCALARS | st.just(2**14_001),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.frozensets(st.integers(), max_size=3)
        | st.dictionaries(st.text(max_size=2) | st.integers(0, 2), inner, max_size=3)
    ),
    max_leaves=8,
)


class Size(enum.IntEnum):
    LARGE = 3


class Route(enum.Enum):
    HOME = ["depot"]


@dataclasses.dataclass
class Order:
    lines: Any


@dataclasses.dataclass(frozen=True, slots=True)
class Line:
    content: Any


@attrs.define
class Crate:
    content: Any


class Customer(pydantic.BaseModel, extra="allow"):
    notes: Any = pydantic.Field(serialization_alias="Notes")
    since: dt.datetime | None = None


def with_hidden_state(lines):
    order = Order(lines)
    order.hidden = 1
    return order


RECORDS = st.recursive(
    BUILT_INS | st.sampled_from([Size.LARGE, Decimal("1.50"), dt.date.min, dt.datetime.now(dt.UTC)]),
    lambda inner: st.one_of(
        *(st.builds(make, inner) for make in (Order, Line, Crate, with_hidden_state, pydantic.RootModel[Any])),
        st.builds(Customer, notes=inner),
        st.builds(Customer, notes=st.none(), since=st.just("2026-01-01T12:00+02:00"), extra=inner),
        st.lists(inner, max_size=3),
    ),
    max_leaves=4,
)


class Computed(pydantic.BaseModel):
    @pydantic.computed_field
    def stock(self) -> int:
        return 1


class Serialised(pydantic.BaseModel):
    price: int = 1

    @pydantic.field_serializer("price")
    def in_euros(self, price):
        return price


class Dumped(pydantic.BaseModel):
    def model_dump(self, **options):
        return {}


class Private(pydantic.BaseModel):
    _visits: list[int] = pydantic.PrivateAttr(default_factory=list)


class Live(Order):
    lines = property(lambda self: [], lambda self, lines: None)


class Closing(Order):
    def __del__(self):
        pass


@dataclasses.dataclass
class Rows(list):
    title: str = ""


@dataclasses.dataclass(unsafe_hash=True)
class MovableKey:
    place: Any


class Prompt(enum.Enum):
    LONG = "word " * 100


class Loud:
    def __reduce_ex__(self, protocol):
        pytest.fail("The application's own code ran.")


def containing_itself():
    items = [1]
    items.append(items)
    return items


@given(BUILT_INS | RECORDS)
def test_a_capture_becomes_the_json_and_the_shape_of_the_long_way(value):
    with mock.patch.object(shaping, "is_json", return_value=False):
        shape = shaping.shape_of(value)
    text = _values.encodable(json.dumps(_values.to_plain(value), ensure_ascii=False, separators=(",", ":")))

    recorded = _captures.attributes_from({_wire.TOOL_RESULT: _captures.capture(value)}, "tool.call")

    assert recorded == _wire.given(**{_wire.TOOL_RESULT: text, _wire.OUTPUT_SHAPE: shape})
    assert _values.to_json(value) == text


@pytest.mark.parametrize(
    "value",
    [Route.HOME, OrderedDict(a=1), namedtuple("Point", "x")(1), array.array("b"), bytearray(), len, Loud()],
    ids=lambda value: type(value).__name__,
)
def test_no_shortcut_takes_a_value_of_another_class(value):
    assert _captures.capture({"key": [value]}) is None
    assert _values.exact_json({"key": [value]}) is None


@pytest.mark.parametrize(
    "value",
    [
        *(Computed(), Serialised(), Dumped(), Private(), Live([]), Closing([]), Rows(), Order(Loud())),
        *(object.__new__(Order), object.__new__(Line), dt.datetime.now(zoneinfo.ZoneInfo("Europe/Paris"))),
        MovableKey(1),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_whose_state_does_not_decide_its_recording_is_not_left_for_later(value):
    assert _captures.capture(value) is None


@pytest.mark.parametrize("make", [Order, Line, lambda notes: Customer(notes=notes)])
def test_a_record_that_contains_itself_is_not_captured(make):
    record = make(inner := [])
    inner.append(record)

    assert _captures.capture(record) is None


def test_changes_to_a_record_after_the_call_do_not_show(sent):
    @playhead.trace_tool
    def add_line(order):
        order.lines.append(Customer(notes=["added"]))
        return order

    order = add_line(Order([Line("first")]))
    order.lines[1].notes.clear()
    order.lines = None

    span = sent().span("add_line")
    assert span.input == {"order": {"lines": [{"content": "first"}]}}
    assert span.output == {"lines": [{"content": "first"}, {"Notes": ["added"], "since": None}]}
    assert "Customer" in span.attributes[_wire.OUTPUT_SHAPE]


def test_tracing_does_not_fill_a_cached_property(sent):
    @attrs.define
    class Cart:
        prices: list[int]

        @functools.cached_property
        def total(self):
            return sum(self.prices)

    playhead.trace_tool(name="add")(lambda cart: cart.prices.append(5))(cart := Cart([1]))

    assert (cart.total, sent().span("add").input) == (6, {"cart": {"prices": [1]}})


def test_frozen_records_are_captured_as_keys_too():
    class Tag(pydantic.BaseModel, frozen=True):
        name: str

    keys = Line(1), Tag(name="a"), attrs.make_class("Seat", ["row"], frozen=True, unsafe_hash=True)(1)

    assert _captures.capture(dict.fromkeys(keys)) is not None


def test_what_is_large_as_json_is_not_captured_however_small_in_memory():
    assert _captures.capture(Prompt.LONG) is _captures.capture(Decimal("1" * 1000)) is None
    assert _captures.capture(["x" * 1000] * 50) is not None
    assert _captures.capture(["x" * 1000] * 1_000_000) is None
    assert _captures.capture("x" * _captures.MAX_BYTES) is None
    assert _captures.capture(containing_itself()) is None


def test_changes_after_the_call_do_not_show_in_a_capture(sent):
    @playhead.trace_tool
    def add_line(order):
        order["lines"].append("added")
        return order

    add_line({"lines": ["first"]})["lines"].clear()

    span = sent().span("add_line")
    assert (span.input, span.output) == ({"order": {"lines": ["first"]}}, {"lines": ["first", "added"]})


@pytest.fixture
def stand_in(configure, monkeypatch):
    """As in an application without a provider, but not made the global one."""
    configure()
    provider = StandInProvider()
    monkeypatch.setattr(_active.recorder, "_stand_in", provider)
    configure(tracer_provider=provider)
    return provider


def test_a_span_that_nothing_touches_keeps_its_place_and_is_never_made(stand_in, receiver):
    tracer, seen = stand_in.get_tracer("library"), []

    @playhead.trace_tool
    def look_up():
        seen.append(trace.get_current_span())
        tracer.start_span("query").end()

    with tracer.start_as_current_span("request") as request:
        look_up()
    assert playhead.force_flush()

    outer, step, inner = map(receiver.span, ("request", "look_up", "query"))
    assert (step.parent_id, inner.parent_id) == (outer.id, step.id)
    assert outer.trace_id == step.trace_id == inner.trace_id
    assert outer.start <= step.start <= inner.start <= inner.end <= step.end <= outer.end
    assert seen[0].get_span_context().trace_flags == request.get_span_context().trace_flags
    assert seen[0].is_untouched
    assert not seen[0].is_recording()


def test_what_code_adds_through_opentelemetry_is_recorded(stand_in, receiver):
    @playhead.trace_tool
    def look_up():
        span = trace.get_current_span()
        span.update_name(f"{span.name} again")
        span.set_attribute("cache.hit", True)
        span.add_event("retried", {"times": 2})
        span.set_status(trace.StatusCode.ERROR, "stale")
        return span.is_recording()

    assert look_up()
    assert playhead.force_flush()

    span = receiver.span("look_up again")
    assert (span.attributes["cache.hit"], span.events, span.output) == (True, {"retried": {"times": 2}}, True)
    assert span.failed
    assert span.start < span.end


def test_a_processor_that_is_added_to_the_stand_in_sees_steps(stand_in):
    exporter = InMemorySpanExporter()
    stand_in.add_span_processor(SimpleSpanProcessor(exporter))

    playhead.trace_tool(len)("abc")

    assert [span.name for span in exporter.get_finished_spans()] == ["len"]
