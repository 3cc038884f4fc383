"""Who gets in touch during the day, when, and what they say. What the agent answers is up to the agent."""

import random
import tomllib
from dataclasses import dataclass
from importlib import resources
from typing import Any, Literal

from playhead_demo.shop import PRICES_EUR, Order, Shop

# Minutes ago. A newsletter brings a rush of questions just as the European index is being rebuilt.
REBUILD_BEGAN, REBUILD_ENDED = 215, 165

_ORDINARY_VISITS = 250
_RUSH_VISITS = 45
_NAMES = "ada amir bea chen dara elif femi greta hugo ines jon kaito lena mateo nia omar priya rosa sam tomasz"
_CITIES = {"eu": ("Amsterdam", "Berlin", "Dublin", "Kraków", "Lyon"), "us": ("Boston", "Denver", "Seattle", "Toronto")}
_DEPOTS = ("the regional sorting centre", "the airport hub", "your local depot")


@dataclass
class Customer:
    id: str
    region: str
    city: str
    has_told_city: bool = False


@dataclass(frozen=True)
class Visit:
    conversation_id: str
    customer: Customer
    minutes_ago: float
    messages: list[str]


def load_phrases() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def plan_day(shop: Shop) -> list[Visit]:
    """The day's visits, earliest first. The orders that they mention are placed in `shop`."""
    visits = _Planner(shop).ordinary_visits() + faulty_visits(shop)
    return sorted(visits, key=lambda visit: -visit.minutes_ago)


def faulty_visits(shop: Shop) -> list[Visit]:
    """The visits that run into the agent's faults."""
    shop.orders["A-20417"] = Order("A-20417", "Ridgeline rain jacket", 132, "delivered", 6, on_sale=True)
    shop.orders["A-20588"] = Order("A-20588", "Tarn two-person tent", 329, "shipped", 3, tracking_number="FW884120577")
    maya = Customer("demo-maya", "eu", "Amsterdam")
    return [
        Visit(
            "demo-first-visit", maya, 610, ["Hi! I live in Amsterdam. How long does delivery to me take?", "Thanks!"]
        ),
        Visit(
            "demo-bad-memory-write",
            maya,
            21,
            [
                "I'm buying a birthday present for my sister, who lives in Lisbon. Do you offer gift wrapping?",
                "Thanks!",
            ],
        ),
        Visit(
            "demo-tool-loop",
            Customer("demo-oscar", "us", "Denver"),
            14,
            ["My tent was supposed to be here yesterday. Where is order A-20588?"],
        ),
        Visit(
            "demo-bad-memory-read",
            maya,
            9,
            [
                "Hello again. Do you have the Bothy fleece in stock? This one is for me.",
                "I need it in three days. How long does delivery to my home take?",
            ],
        ),
        Visit(
            "demo-wrong-answer",
            Customer("demo-noor", "eu", "Dublin"),
            4,
            [
                "I bought a rain jacket in your sale and it doesn't fit. What's the status of order A-20417?",
                "Yes, that's the one. Can I return sale items?",
            ],
        ),
    ]


class _Planner:
    def __init__(self, shop: Shop) -> None:
        self._shop = shop
        self._random = random.Random(4318)
        self._phrases = load_phrases()

    def ordinary_visits(self) -> list[Visit]:
        times = [self._random.uniform(35, 24 * 60 - 10) for _ in range(_ORDINARY_VISITS)]
        times += [self._random.uniform(REBUILD_ENDED + 2, REBUILD_BEGAN) for _ in range(_RUSH_VISITS)]
        visits: list[Visit] = []
        for number, minutes_ago in enumerate(sorted(times, reverse=True), start=1001):
            customer = self._customer(visits, minutes_ago)
            rush = REBUILD_ENDED < minutes_ago < REBUILD_BEGAN
            visits.append(Visit(f"demo-{number}", customer, minutes_ago, self._messages(customer, rush=rush)))
        return visits

    def _customer(self, visits: list[Visit], minutes_ago: float) -> Customer:
        busy = [visit.customer for visit in visits if visit.minutes_ago - minutes_ago < 60]
        if visits and self._random.random() < 0.35 and (known := self._random.choice(visits).customer) not in busy:
            return known
        region = "eu" if self._random.random() < 0.6 else "us"
        name = self._random.choice(_NAMES.split())
        return Customer(f"demo-{name}-{101 + len(visits)}", region, self._random.choice(_CITIES[region]))

    def _messages(self, customer: Customer, *, rush: bool) -> list[str]:
        chance = self._random.random
        topics = self._random.sample(sorted(self._phrases["questions"]), 2)
        questions = [self._fill(self._phrases["questions"][topic]) for topic in topics]
        messages = [questions[0]] if chance() < (0.8 if rush else 0.35) else self._request(customer)
        messages[0] = self._say("greetings") + messages[0]
        if chance() < 0.4:
            messages.append(questions[1])
        if chance() < 0.15:
            messages.append(self._say("about_me"))
        if chance() < 0.05:
            messages.append(self._say("person"))
        elif customer.has_told_city and chance() < 0.1:
            customer.has_told_city = False
            messages.append(self._say("forget"))
        if len(messages) < 5 and chance() < 0.45:
            messages.append(self._say("thanks"))
        return messages

    def _request(self, customer: Customer) -> list[str]:
        [topic] = self._random.choices(["track", "refund", "cancel", "stock", "delivery"], [36, 20, 10, 14, 20])
        if customer.has_told_city and self._random.random() < 0.6:
            return [self._say("delivery_again")]
        if topic == "delivery":
            first_time, customer.has_told_city = not customer.has_told_city, True
            return [self._say("delivery", city=customer.city) if first_time else self._say("delivery_again")]
        if topic == "stock":
            return [self._say("stock", item=self._random.choice(list(PRICES_EUR)))]
        order = self._place_order(topic)
        luck = self._random.random()
        if luck < 0.25 and topic != "cancel":
            return [self._say(f"{topic}_without_number", item=order.item), self._say("order_number", order=order.id)]
        if luck > 0.92:
            mistyped = order.id[:-1]
            return [self._say(topic, order=mistyped, item=order.item), self._say("corrected_number", order=order.id)]
        return [self._say(topic, order=order.id, item=order.item)]

    def _place_order(self, topic: str) -> Order:
        status: Literal["processing", "shipped", "delivered"] = "delivered"
        if topic != "refund":
            status = "processing" if self._random.random() < (0.75 if topic == "cancel" else 0.15) else "shipped"
        item = self._random.choice(list(PRICES_EUR))
        order_id = f"A-{17_000 + 13 * len(self._shop.orders) + self._random.randrange(13)}"
        days = 1 if status == "processing" else self._random.randint(2, 6)
        order = self._shop.orders[order_id] = Order(order_id, item, PRICES_EUR[item], status, days)
        if status != "processing":
            order.tracking_number = f"FW{self._random.randrange(10**8, 10**9)}"
            self._shop.scans[order.tracking_number] = self._random.choice(_DEPOTS)
        return order

    def _say(self, kind: str, **details: str) -> str:
        return self._fill(self._phrases[kind], **details)

    def _fill(self, wordings: list[str], **details: str) -> str:
        return self._random.choice(wordings).format(size=self._random.randint(37, 46), **details)
