"""What the scripted model says. Like a real model it knows only its prompt, so another prompt gives another answer."""

import json
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playhead_demo.intents import ORDER_ID, Topic, read_intent
from playhead_demo.shop import PRICES_EUR

Message = dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, object]


Move = str | ToolCall


class Prompt:
    def __init__(self, messages: Sequence[Message]) -> None:
        self.system: str = messages[0]["content"]
        self.said: list[str] = [message["content"] for message in messages if message["role"] == "user"]
        self._results: dict[str, list[dict[str, Any]]] = {}
        tool = ""
        for message in messages:
            if message["role"] == "user":
                self._results = {}
            elif message["role"] == "tool":
                self._results.setdefault(tool, []).append(json.loads(message["content"]))
            elif message.get("tool_calls"):
                tool = message["tool_calls"][0]["function"]["name"]

    def result(self, tool: str) -> dict[str, Any] | None:
        """What a tool last returned in this turn."""
        return self._results[tool][-1] if tool in self._results else None

    def calls(self, tool: str) -> int:
        return len(self._results.get(tool, ()))

    def pick(self, *wordings: str) -> str:
        return wordings[zlib.crc32(" ".join(self.said).encode()) % len(wordings)]


def next_move(messages: Sequence[Message]) -> Move:
    prompt = Prompt(messages)
    return _MOVES[read_intent(prompt.said).topic](prompt)


def _answer_from_articles(prompt: Prompt) -> Move:
    # It trusts the first article, and does not notice when another one disagrees.
    article = re.search(r"^\[1\] .*\n(.+)$", prompt.system, re.MULTILINE)
    if article is None:
        return _hand_over(prompt, f"Unanswered: {prompt.said[-1]}", "I couldn't find that in our help centre.")
    return article[1] + prompt.pick("", "", " Is there anything else I can help with?", " I hope that helps.")


def _about_an_order(respond: Callable[[Prompt, dict[str, Any]], Move]) -> Callable[[Prompt], Move]:
    def move(prompt: Prompt) -> Move:
        order_ids = ORDER_ID.findall(" ".join(prompt.said))
        if not order_ids:
            return prompt.pick(
                "Of course. What's the order number? It starts with A and is in your confirmation email.",
                "I can look into that. Could you give me the order number?",
            )
        order = prompt.result("lookup_order")
        if order is None:
            return ToolCall("lookup_order", {"order_id": order_ids[-1]})
        if "error" in order:
            return f"I can't find an order {order_ids[-1]}. Could you check the number in your confirmation email?"
        if order["status"] in ("cancelled", "refunded"):
            return f"Order {order['id']} has already been {order['status']}, and the money is on its way back to you."
        return respond(prompt, order)

    return move


@_about_an_order
def _track(prompt: Prompt, order: dict[str, Any]) -> Move:
    if order["status"] == "processing":
        return f"We're still packing your {order['item']}. You'll get a tracking link by tomorrow evening."
    if order["status"] == "delivered":
        return f"Order {order['id']}, the {order['item']}, was delivered {order['days_in_status']} days ago."
    parcel = prompt.result("track_parcel")
    # It takes the carrier's "try again shortly" literally, however often it hears it.
    if parcel is None or parcel.get("status") == "pending" or ("error" in parcel and prompt.calls("track_parcel") < 2):
        return ToolCall("track_parcel", {"tracking_number": order["tracking_number"]})
    if "error" in parcel:
        return f"Your order has shipped, but I can't reach the carrier. Its number is {order['tracking_number']}."
    arrival = "tomorrow" if parcel["days_to_go"] == 1 else f"in {parcel['days_to_go']} days"
    return prompt.pick(
        f"The parcel with your {order['item']} was last scanned at {parcel['last_scan']} and should arrive {arrival}.",
        f"Order {order['id']} is on its way. It has reached {parcel['last_scan']}, so expect it {arrival}.",
    )


@_about_an_order
def _cancel(prompt: Prompt, order: dict[str, Any]) -> Move:
    if order["status"] != "processing":
        return f"Order {order['id']} has already left us, so I can't cancel it. You can send it back for free, though."
    if prompt.result("cancel_order") is None:
        return ToolCall("cancel_order", {"order_id": order["id"]})
    return f"Done. I've cancelled the {order['item']}, and €{order['total_eur']} will go back to your card."


@_about_an_order
def _refund(prompt: Prompt, order: dict[str, Any]) -> Move:
    refund, amount = prompt.result("issue_refund"), order["total_eur"]
    if refund is None:
        return ToolCall("issue_refund", {"order_id": order["id"], "amount_eur": amount})
    summary = f"Refund €{amount} for order {order['id']} ({order['item']})"
    if "refused" in refund:
        return _hand_over(prompt, summary, f"I'm sorry about that. A refund of €{amount} needs a colleague's approval.")
    if "error" in refund:
        return _hand_over(prompt, summary, "I'm sorry, the refund didn't go through on our side.")
    return (
        f"I'm sorry about the {order['item']}. I've refunded €{amount} (reference {refund['refund_id']}), "
        "and it should reach your card within five working days."
    )


def _estimate_delivery(prompt: Prompt) -> Move:
    mentioned = re.findall(r"\bI (?:live in|moved to) ([A-Z]\w+)", " ".join(prompt.said))
    cities = re.findall(r"Customer lives in (.+)\.", prompt.system) + mentioned
    if not cities:
        return "That depends on where you are. Most of Europe takes 2 to 4 working days, and North America 3 to 6."
    estimate = prompt.result("estimate_delivery")
    if estimate is None:
        return ToolCall("estimate_delivery", {"city": cities[-1]})
    return (
        f"Delivery to your home in {estimate['city']} takes {estimate['working_days']} working days. "
        f"It costs €{estimate['shipping_eur']}, or nothing if you spend €75."
    )


def _check_stock(prompt: Prompt) -> Move:
    item = next((item for item in PRICES_EUR if item.split()[0] in prompt.said[-1]), None)
    if item is None:
        return "Which product do you mean? Its name is at the top of its page."
    stock = prompt.result("check_stock")
    if stock is None:
        return ToolCall("check_stock", {"item": item})
    if not stock["in_stock"]:
        return f"I'm afraid we've sold out of the {item}. Choose “Notify me” on its page to hear when we have more."
    return f"Yes, we have the {item} at €{stock['price_eur']}, with {stock['in_stock']} left."


def _hand_over(prompt: Prompt, summary: str, opening: str) -> Move:
    ticket = prompt.result("open_ticket")
    if ticket is None:
        return ToolCall("open_ticket", {"summary": summary})
    hours = ticket["reply_within_hours"]
    return f"{opening} I've opened ticket {ticket['ticket']}, and someone will get back to you within {hours} hours."


_MOVES: dict[Topic, Callable[[Prompt], Move]] = {
    "question": _answer_from_articles,
    "track": _track,
    "cancel": _cancel,
    "refund": _refund,
    "delivery": _estimate_delivery,
    "stock": _check_stock,
    "person": lambda prompt: _hand_over(prompt, f"Wants a person. First asked: {prompt.said[0]}", "Of course."),
    "forget": lambda prompt: "Done. I've deleted my notes about you. Your orders are not affected.",
    "thanks": lambda prompt: prompt.pick("You're welcome!", "Glad I could help.", "Any time. Enjoy the outdoors!"),
    "remark": lambda prompt: prompt.pick("Thanks, I've made a note of that.", "Noted, thank you for letting me know."),
}
