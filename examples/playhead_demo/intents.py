"""Work out what a customer wants from the words that they use."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

Topic = Literal["person", "forget", "cancel", "refund", "delivery", "track", "stock", "question", "thanks", "remark"]

ORDER_ID = re.compile(r"\bA-\d{4,6}\b")

# The first match wins.
_CUES: tuple[tuple[Topic, str], ...] = (
    ("person", r"real person|a human|speak to someone"),
    ("forget", r"forget (?:what|everything)|delete what you know"),
    ("cancel", r"\bcancel\b"),
    ("refund", r"(?:like|want|have) a refund|refund (?:it|me|order)"),
    ("delivery", r"(?:delivery|shipping) (?:to|take to) (?:me|my \w+)|to reach me"),
    ("track", r"where(?:'s| is) (?:my|order)|\btrack\b|any news on|(?:hasn't|has not) (?:arrived|turned up)|status of"),
    ("stock", r"in stock|still available"),
    ("question", r"\?"),
    ("thanks", r"\b(?:thanks|thank you|cheers)\b"),
)


class Intent(NamedTuple):
    topic: Topic
    cue: str


def read_intent(customer_messages: Sequence[str]) -> Intent:
    """The intent of the latest message. A bare order number continues the request before it."""
    *earlier, latest = customer_messages
    for topic, pattern in _CUES:
        if match := re.search(pattern, latest, re.IGNORECASE):
            return Intent(topic, f"The customer wrote “{match[0]}”.")
    if earlier and ORDER_ID.search(latest):
        return Intent(read_intent(earlier).topic, "The customer gave an order number for the earlier request.")
    return Intent("remark", "The message asks for nothing.")
