"""The shop's systems, which the agent reaches through tools."""

import zlib
from dataclasses import dataclass
from typing import Literal

import playhead
from playhead_demo.timing import Timing

PRICES_EUR = {
    "Ridgeline rain jacket": 189,
    "Scree hiking boots": 145,
    "Tarn two-person tent": 329,
    "Cirrus sleeping bag": 219,
    "Bothy fleece": 69,
    "Glimmer head torch": 39,
    "Ember camping stove": 54,
    "Wayfarer backpack": 119,
    "Beck water filter": 45,
    "Moorland trekking poles": 79,
}

# Working days, and the price of standard shipping in euros.
_DELIVERY = {
    "Amsterdam": ("1 to 2", 4),
    "Berlin": ("2 to 3", 4),
    "Boston": ("3 to 4", 7),
    "Denver": ("4 to 5", 7),
    "Dublin": ("3 to 4", 6),
    "Kraków": ("3 to 4", 6),
    "Lisbon": ("5 to 7", 9),
    "Lyon": ("2 to 3", 5),
    "Seattle": ("4 to 6", 7),
    "Toronto": ("4 to 6", 9),
}


class ShopError(Exception):
    """A tool failed. The model is told why."""


class OrderNotFound(ShopError):
    pass


class CarrierTimeout(ShopError):
    pass


class PaymentProviderError(ShopError):
    pass


@dataclass
class Order:
    id: str
    item: str
    total_eur: int
    status: Literal["processing", "shipped", "delivered", "cancelled", "refunded"]
    days_in_status: int
    on_sale: bool = False
    tracking_number: str | None = None


class Shop:
    """`failure_rate` is how often the carrier and the payment provider let it down."""

    def __init__(self, timing: Timing, *, failure_rate: float = 0.0) -> None:
        self.orders: dict[str, Order] = {}
        # Where the carrier last scanned each parcel. A parcel that it never picked up is missing here.
        self.scans: dict[str, str] = {}
        self._timing = timing
        self._failure_rate = failure_rate

    @playhead.trace_tool
    def lookup_order(self, order_id: str, *, tool_call_id: str) -> Order:
        self._timing.wait(0.06)
        return self._order(order_id)

    @playhead.trace_tool
    def track_parcel(self, tracking_number: str, *, tool_call_id: str) -> dict[str, object]:
        self._timing.wait(0.35)
        if tracking_number not in self.scans:
            return {"status": "pending", "detail": "No scan yet. Try again shortly."}
        if self._timing.happens(self._failure_rate):
            self._timing.wait(3.0)
            raise CarrierTimeout("The carrier's tracking service did not answer in time.")
        days = 1 + _digest(tracking_number) % 3
        return {"status": "in_transit", "last_scan": self.scans[tracking_number], "days_to_go": days}

    @playhead.trace_tool
    def cancel_order(self, order_id: str, *, tool_call_id: str) -> dict[str, object]:
        self._timing.wait(0.18)
        order = self._order(order_id)
        order.status, order.days_in_status = "cancelled", 0
        return {"cancelled": order_id, "refund_eur": order.total_eur}

    @playhead.trace_tool
    def issue_refund(self, order_id: str, amount_eur: int, *, tool_call_id: str) -> dict[str, object]:
        self._timing.wait(0.7)
        order = self._order(order_id)
        if self._timing.happens(self._failure_rate):
            raise PaymentProviderError("The payment provider answered 502 Bad Gateway.")
        order.status, order.days_in_status = "refunded", 0
        return {"refund_id": f"R-{_digest(tool_call_id)}", "amount_eur": amount_eur}

    @playhead.trace_tool
    def check_stock(self, item: str, *, tool_call_id: str) -> dict[str, object]:
        self._timing.wait(0.08)
        return {"item": item, "in_stock": _digest(item) % 5 * 6, "price_eur": PRICES_EUR[item]}

    @playhead.trace_tool
    def estimate_delivery(self, city: str, *, tool_call_id: str) -> dict[str, object]:
        self._timing.wait(0.15)
        days, price = _DELIVERY.get(city, ("5 to 8", 12))
        return {"city": city, "working_days": days, "shipping_eur": price}

    @playhead.trace_tool
    def open_ticket(self, summary: str, *, tool_call_id: str) -> dict[str, object]:
        self._timing.wait(0.25)
        return {"ticket": f"T-{_digest(tool_call_id)}", "reply_within_hours": 4}

    def _order(self, order_id: str) -> Order:
        if order_id not in self.orders:
            raise OrderNotFound(f"There is no order {order_id}.")
        return self.orders[order_id]


def _digest(text: str) -> int:
    """A five-digit number that is the same in every run."""
    return 10_000 + zlib.crc32(text.encode()) % 90_000
