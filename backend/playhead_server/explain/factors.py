"""Pure: the attribute values that set some events apart from others, strongest first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from playhead_server.explain.candidates import is_spread_like_an_id
from playhead_server.explain.samples import Pair, Sample
from playhead_server.explain.significance import chance_of, evidence, weights

MAX_FACTORS = 8
# How often an explanation of pure noise may name any factor at all.
_FALSE_ALARMS = 0.01
_FEWEST_HOLDERS = 3
_COMMON_EVERYWHERE = 0.85
_LEAST_GAP = 0.04
_LEAST_ODDS_RATIO = 2
_LEAST_FURTHER_EVIDENCE = 5


class Factor(NamedTuple):
    key: str
    value: str
    label: str | None
    """The label that has this value for exactly the same events."""
    count_selected: int
    count_baseline: int


def find_factors(selected: Sequence[Sample], baseline: Sequence[Sample]) -> list[Factor]:
    if not (selected and baseline):
        return []
    distinct = _without_twins(selected, baseline)
    # Counted before looking at which side their holders are on, or the allowance for many tests would be too small.
    tried = {factor: held for factor, held in distinct.items() if _is_testable(len(held), selected, baseline)}
    found = {
        factor: held
        for factor, held in tried.items()
        if _is_marked(factor.count_selected / len(selected), factor.count_baseline / len(baseline))
        and not is_spread_like_an_id(factor.key, [sample for sample in baseline if factor.key in sample.values])
        and _chance(factor, selected, baseline) < _FALSE_ALARMS / len(tried)
    }
    return list(_causes_first(found, len(selected), len(selected) + len(baseline)))


def _without_twins(selected: Sequence[Sample], baseline: Sequence[Sample]) -> dict[Factor, frozenset[int]]:
    """Each value with the positions of its holders. One that several keys repeat appears once, as the sender's."""
    samples = [*selected, *baseline]
    holders: dict[Pair, set[int]] = defaultdict(set)
    labelled: dict[Pair, set[int]] = defaultdict(set)
    for at, sample in enumerate(samples):
        for key, values in sample.values.items():
            for value in values:
                holders[key, value].add(at)
        for pair in sample.labels.items():
            labelled[pair].add(at)
    keys = {(value, frozenset(held)): key for (key, value), held in sorted(holders.items(), reverse=True)}
    labels = {(value, frozenset(held)): label for (label, value), held in labelled.items()}
    factors = {}
    for (value, held), key in (labels | keys).items():
        inside = sum(at < len(selected) for at in held)
        factors[Factor(key, value, labels.get((value, held)), inside, len(held) - inside)] = held
    # Of values that go together exactly, the event's own is likelier to be the cause than one from its turn.
    return dict(sorted(factors.items(), key=lambda item: (item[0].key in samples[min(item[1])].borrowed, item[0][:2])))


def _is_testable(holders: int, selected: Sequence[Sample], baseline: Sequence[Sample]) -> bool:
    return _FEWEST_HOLDERS <= holders <= len(selected) + _COMMON_EVERYWHERE * len(baseline)


def _is_marked(inside: float, outside: float) -> bool:
    has_better_odds = inside * (1 - outside) >= _LEAST_ODDS_RATIO * outside * (1 - inside)
    return outside <= _COMMON_EVERYWHERE and inside - outside >= _LEAST_GAP and has_better_odds


def _chance(factor: Factor, *sides: Sequence[Sample]) -> float:
    held = [[sample.holds(factor.key, factor.value, factor.label) for sample in side] for side in sides]
    counts = []
    for holds, worth in zip(held, weights(sides, held), strict=True):
        counts += [round(sum(compress(worth, holds))), round(sum(worth))]
    return chance_of(*counts)


def _causes_first(factors: dict[Factor, frozenset[int]], selected: int, everything: int) -> Iterator[Factor]:
    """Each is the one that tells the most beyond those before it, so a second cause outranks an echo of the first."""
    left, strata = dict(factors), [frozenset(range(everything))]
    alone = {factor: _within(strata, held, selected) for factor, held in factors.items()}
    for _ in range(min(len(factors), MAX_FACTORS)):
        further = {factor: _within(strata, held, selected) for factor, held in left.items()}
        telling = {factor: more for factor, more in further.items() if more >= _LEAST_FURTHER_EVIDENCE}
        best = max(telling or left, key=(telling or alone).__getitem__)
        held = left.pop(best)
        strata = [part for stratum in strata for part in (stratum & held, stratum - held) if part]
        yield best


def _within(strata: Sequence[frozenset[int]], held: frozenset[int], selected: int) -> float:
    found = 0.0
    for stratum in strata:
        sizes, hits = Counter(at < selected for at in stratum), Counter(at < selected for at in stratum & held)
        found += evidence(hits[True], sizes[True], hits[False], sizes[False])
    return found
