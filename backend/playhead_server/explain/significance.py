"""Pure: whether a difference between two shares could be chance."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from playhead_server.explain.samples import Sample
from playhead_server.metrics.likelihood import log_likelihood_ratio


def chance_of(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """Fisher's exact test: how likely the first side is to get this many of the hits or more."""
    all_hits = hits + other_hits
    ways = sum(math.comb(size, k) * math.comb(other_size, all_hits - k) for k in range(hits, min(size, all_hits) + 1))
    return ways / math.comb(size + other_size, all_hits)


def evidence(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """The log-likelihood ratio for the first side having the greater share, and 0 if it has not."""
    if hits * other_size <= other_hits * size:
        return 0
    return log_likelihood_ratio(hits, size, other_hits, other_size)


def weights(sides: Sequence[Sequence[Sample]], held: Sequence[Sequence[bool]]) -> list[list[float]]:
    """What each event is worth as a witness for one value.

    Ten events of a turn count as one if a turn's events always agree on it, and as ten if they agree only by chance.
    The same goes for the turns of a conversation.
    """
    of_turns, of_conversations = [], []
    for side, holds in zip(sides, held, strict=True):
        turns: dict[tuple[Hashable, Hashable], list[bool]] = defaultdict(list)
        for sample, has in zip(side, holds, strict=True):
            turns[sample.conversation, sample.turn].append(has)
        conversations = defaultdict(list)
        for (conversation, _), answers in turns.items():
            conversations[conversation].append(answers[0])
        of_turns.append(list(turns.values()))
        of_conversations.append(list(conversations.values()))
    turn_likeness, conversation_likeness = _likeness(of_turns), _likeness(of_conversations)
    found = []
    for side in sides:
        in_turn, in_conversation = Counter(one.turn for one in side), Counter(one.conversation for one in side)
        sizes = ((in_turn[one.turn], in_conversation[one.conversation]) for one in side)
        found.append([1 / (1 + (n - 1) * turn_likeness + (all_ - n) * conversation_likeness) for n, all_ in sizes])
    return found


def _likeness(sides: Iterable[Sequence[Sequence[bool]]]) -> float:
    """The correlation within groups. Where there is little to tell it by, it errs towards 1."""
    differing, expected = 0, 0.0
    for groups in sides:
        share = sum(map(sum, groups)) / sum(map(len, groups))
        neighbours = [pair for group in groups for pair in pairwise(group)]
        differing += sum(first != second for first, second in neighbours)
        expected += len(neighbours) * 2 * share * (1 - share)
    return max(1 - differing / (expected + 1), 0)
