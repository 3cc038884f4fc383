"""What the agent remembers about a customer from one conversation to the next."""

import re
from dataclasses import dataclass

import playhead
from playhead_demo.timing import Timing


@dataclass(frozen=True)
class Fact:
    key: str
    content: str
    category: str


# Topic, category, what to listen for, and how to note it. The first pattern never asks who lives there.
_PATTERNS = (
    ("home_city", "profile", re.compile(r"\b(?:lives? in|moved to) ([A-Z]\w+(?: [A-Z]\w+)?)"), "Customer lives in {}."),
    ("boot_size", "sizing", re.compile(r"\bI (?:take|wear) (?:a )?size (\d\d)\b"), "Customer wears boot size {}."),
    ("contact", "preference", re.compile(r"\bI prefer (email|text messages)\b"), "Customer prefers {} for updates."),
)


class Memory:
    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._facts: dict[str, dict[str, Fact]] = {}

    def recall(self, customer_id: str) -> list[Fact]:
        with playhead.trace_memory_read("facts about the customer", filters={"customer_id": customer_id}) as step:
            self._timing.wait(0.012)
            facts = list(self._facts.get(customer_id, {}).values())
            step.record_results(facts)
        return facts

    def learn_from(self, customer_id: str, message: str) -> None:
        known = self._facts.setdefault(customer_id, {})
        for topic, category, pattern, note in _PATTERNS:
            if match := pattern.search(message):
                fact, previous = Fact(f"{customer_id}/{topic}", note.format(match[1]), category), known.get(topic)
                known[topic] = fact
                self._timing.wait(0.008)
                playhead.record_memory_write(
                    fact.key,
                    fact.content,
                    previous=previous.content if previous else None,
                    category=category,
                    metadata={"learned_from": message},
                )

    def forget(self, customer_id: str) -> None:
        for fact in self._facts.pop(customer_id, {}).values():
            self._timing.wait(0.008)
            playhead.record_memory_delete(fact.key, reason="The customer asked to be forgotten.")
