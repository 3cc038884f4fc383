"""What cannot be known is inconclusive, and never passes."""

import json
from collections.abc import Callable
from typing import Any

from playhead._render.labels import counted
from playhead_server.analysis.redaction.patterns import compile_pattern
from playhead_server.analysis.validators.describing import call_in_words, dollars
from playhead_server.analysis.validators.evidence import (
    FAIL,
    INCONCLUSIVE,
    PASS,
    Amount,
    Evidence,
    Output,
    ToolCall,
    Unknown,
    Validator,
    Verdict,
)
from playhead_server.analysis.validators.values import (
    MISSING,
    follow,
    is_equal,
    is_redacted,
    is_within,
    matches_unredacted,
    shown,
    texts_in,
    unredacted_parts,
)
from playhead_server.dialects.prices import NANO

_OPPOSITES = {PASS: FAIL, FAIL: PASS}


def decide(predicate: Validator, evidence: Evidence) -> Verdict:
    try:
        return PREDICATES[predicate["type"]](predicate, evidence)
    except Unknown as unknown:
        return Verdict(INCONCLUSIVE, str(unknown))


def _output_contains(predicate: Validator, evidence: Evidence) -> Verdict:
    output, value = evidence.output(), predicate["value"]
    fold = str.casefold if predicate.get("ignore_case") else str
    # The texts within a structure too, which its JSON spells with escapes.
    texts = (*_spellings(output), *texts_in(output.structure))
    if any(fold(value) in fold(part) for text in texts for part in unredacted_parts(text)):
        return Verdict(PASS, f"The output contains {shown(value)}.")
    _require_whole(output)
    return Verdict(FAIL, f"The output does not contain {shown(value)}.", f"It is {shown(output.text)}.")


def _output_matches(predicate: Validator, evidence: Evidence) -> Verdict:
    output, pattern = evidence.output(), predicate["pattern"]
    if output.doubt:
        # Even a match says nothing, since the pattern may be about how the text ends.
        raise Unknown(output.doubt)
    if any(matches_unredacted(compile_pattern(pattern), text) for text in _spellings(output)):
        return Verdict(PASS, f"The output matches /{pattern}/.")
    _require_whole(output)
    return Verdict(FAIL, f"The output does not match /{pattern}/.", f"It is {shown(output.text)}.")


def _spellings(output: Output) -> list[str]:
    separators = [] if output.structure is None else [(", ", ": "), (",", ":")]
    spelled = (json.dumps(output.structure, ensure_ascii=False, separators=one, default=str) for one in separators)
    return [output.text, *spelled]


def _require_whole(output: Output) -> None:
    if output.doubt:
        raise Unknown(output.doubt)
    if is_redacted([output.text, output.structure]):
        raise Unknown("Part of the output was redacted, and may have held what was looked for.")


def _tool_called(predicate: Validator, evidence: Evidence) -> Verdict:
    use, words = evidence.use_of(predicate["name"]), call_in_words(predicate)
    matches = [(_has_arguments(call, predicate.get("arguments") or {}), call.step) for call in use.calls]
    if step := next((step for is_match, step in matches if is_match), None):
        return Verdict(PASS, f"Step {step} calls {words}.")
    if step := next((step for is_match, step in matches if is_match is None), None):
        raise Unknown(f"Step {step} calls {predicate['name']}, but its arguments are not wholly recorded.")
    if use.doubt:
        raise Unknown(use.doubt)
    others = [f"Step {call.step} calls it with {shown(call.arguments)}." for call in use.calls[:1]]
    return Verdict(FAIL, f"No step calls {words}.", *others)


def _has_arguments(call: ToolCall, wanted: dict[str, Any]) -> bool | None:
    if not wanted or is_within(wanted, call.arguments):
        return True
    if not isinstance(call.arguments, dict):
        # A lone argument is often recorded without its name.
        is_it = call.is_whole and call.arguments is not None and is_equal([*wanted.values()], [call.arguments])
        return is_it or None
    return False if call.is_whole and not is_redacted([call.arguments.get(name) for name in wanted]) else None


def _no_error(predicate: Validator, evidence: Evidence) -> Verdict:
    steps, message, doubt = evidence.errors()
    if steps:
        more = f", and {len(steps) - 1:,} more after it" * (len(steps) > 1)
        return Verdict(FAIL, f"There is an error at {steps[0]}{more}.", message and f"It says {shown(message)}.")
    return Verdict(INCONCLUSIVE, doubt) if doubt else Verdict(PASS, "No step failed.")


def _state_equals(predicate: Validator, evidence: Evidence) -> Verdict:
    (state, doubt), path, wanted = evidence.state(), predicate["path"], predicate["value"]
    found, last = follow(state, path)
    if doubt:
        raise Unknown(doubt)
    if found is not MISSING and is_equal(wanted, found):
        return Verdict(PASS, f"The state's {path} is {shown(wanted)}.")
    if is_redacted(last) and (found is not MISSING or isinstance(last, str)):
        raise Unknown(f"The state's {path} was redacted.")
    if found is MISSING:
        return Verdict(FAIL, f"The state has no {path}.")
    return Verdict(FAIL, f"The state's {path} is not {shown(wanted)}.", f"It is {shown(found)}.")


def _max_cost(predicate: Validator, evidence: Evidence) -> Verdict:
    spent = evidence.nanodollars()
    words = f"cost {dollars(spent.at_least / NANO)}"
    return _within(spent, round(predicate["usd"] * NANO), words, dollars(predicate["usd"]))


def _max_steps(predicate: Validator, evidence: Evidence) -> Verdict:
    taken = evidence.step_count()
    words = f"took {counted(taken.at_least, 'step')}"
    return _within(taken, predicate["count"], words, f"{predicate['count']:,}")


def _within(amount: Amount, limit: int, words: str, limit_in_words: str) -> Verdict:
    if amount.at_least > limit:
        return Verdict(FAIL, f"It {words}{' or more' * bool(amount.doubt)}, over the limit of {limit_in_words}.")
    if amount.doubt:
        raise Unknown(amount.doubt)
    return Verdict(PASS, f"It {words}, within the limit of {limit_in_words}.")


def _all(predicate: Validator, evidence: Evidence) -> Verdict:
    verdicts = [decide(one, evidence) for one in predicate["of"]]
    worst = next(outcome for outcome in (FAIL, INCONCLUSIVE, PASS) if any(one.outcome == outcome for one in verdicts))
    deciding = [verdict for verdict in verdicts if verdict.outcome == worst]
    return Verdict(worst, " ".join(dict.fromkeys(verdict.reason for verdict in deciding)), deciding[-1].quote)


_Predicate = Callable[[Validator, Evidence], Verdict]


def _opposite_of(other: _Predicate) -> _Predicate:
    def opposite(predicate: Validator, evidence: Evidence) -> Verdict:
        verdict = other(predicate, evidence)
        return Verdict(_OPPOSITES[verdict.outcome], verdict.reason)

    return opposite


PREDICATES: dict[str, _Predicate] = {
    "output_contains": _output_contains,
    "output_lacks": _opposite_of(_output_contains),
    "output_matches": _output_matches,
    "tool_called": _tool_called,
    "tool_not_called": _opposite_of(_tool_called),
    "no_error": _no_error,
    "state_equals": _state_equals,
    "max_cost": _max_cost,
    "max_steps": _max_steps,
    "all": _all,
}
