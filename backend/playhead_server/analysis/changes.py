"""What a prompt has gained, lost and changed since the one before it."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from playhead_server.analysis.pieces import Pieces
from playhead_server.analysis.skeletons import shingles, skeleton
from playhead_server.analysis.sources import Section

Change = Literal["added", "changed", "kept"]
# Past this many comparisons, a stretch that differs at both ends is taken for wholly replaced.
_MOST_COMPARISONS = 4_000_000
_MOST_PAIRINGS = 2_500
_LEAST_LIKENESS = 0.4


class Marked(NamedTuple):
    section: Section
    change: Change
    previous_text: str | None = None


def continues(prompt: Sequence[Pieces], earlier: Sequence[Pieces]) -> bool:
    """Whether they share a message, as two calls for one purpose do."""
    return not set(prompt).isdisjoint(earlier)


def mark_changes(before: Sequence[Section], after: Sequence[Section]) -> tuple[list[Marked], list[Section]]:
    """The sections of `after`, and those of `before` that are gone."""
    old_messages, new_messages = _by_message(before), _by_message(after)
    marks: dict[int, Marked] = {}
    removed: list[Section] = []
    # Whole messages first, since later events can change how an unchanged message divides.
    for old_range, new_range in differences(*([_text(one) for one in side] for side in (old_messages, new_messages))):
        old = [section for at in old_range for section in old_messages[at]]
        new = [section for at in new_range for section in new_messages[at]]
        for lost, gained in differences(*([(one.role, one.text.strip()) for one in side] for side in (old, new))):
            unpaired = [old[at] for at in lost]
            for section in (new[at] for at in gained):
                twin = _likest(section, unpaired) if len(lost) * len(gained) <= _MOST_PAIRINGS else None
                marks[id(section)] = Marked(section, "changed", twin.text) if twin else Marked(section, "added")
                if twin:
                    unpaired.remove(twin)
            removed += unpaired
    return [marks.get(id(section)) or Marked(section, "kept") for section in after], removed


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """The stretches of each that stand between what they share."""
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - head) if old[-1 - at] != new[-1 - at]), shortest - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_COMPARISONS:
        yield range(head, head + len(old)), range(head, head + len(new))
        return
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield range(head + old_start, head + old_end), range(head + new_start, head + new_end)


def _by_message(sections: Sequence[Section]) -> list[list[Section]]:
    messages: dict[int, list[Section]] = {}
    for section in sections:
        messages.setdefault(section.message, []).append(section)
    return list(messages.values())


def _text(message: list[Section]) -> tuple[str, str]:
    return message[0].role, "".join(section.text for section in message)


def _likest(section: Section, candidates: list[Section]) -> Section | None:
    """The section that this one is an edit of. Two documents that are merely alike are not one."""
    own = shingles(skeleton(section.text))

    def likeness(other: Section) -> float:
        if (other.role, other.source) != (section.role, section.source):
            return 0
        if section.label is not None and section.source != "tool":
            return other.label == section.label
        if section.event_id != other.event_id and None not in (section.event_id, other.event_id):
            return 0
        theirs = shingles(skeleton(other.text))
        return len(own & theirs) / max(min(len(own), len(theirs)), 1)

    best = max(candidates, key=likeness, default=None)
    return best if best is not None and likeness(best) >= _LEAST_LIKENESS else None
