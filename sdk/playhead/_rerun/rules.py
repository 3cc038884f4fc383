"""Pure: whether a call is served, goes live, or stops the run.

A call that equals a recorded one is always served: it does not depend on any edit, whenever it is made. That is what
keeps a parallel sibling's side effect from running again.
"""

import shlex
from collections.abc import Collection
from typing import NamedTuple

from playhead._providers.values import as_object, objects_in
from playhead._rerun.calls import Call, Stop
from playhead._rerun.differences import diff_text
from playhead._rerun.fingerprints import looks_made_up, moments_in
from playhead._rerun.matching import Matcher, Pair, has_its_id, ran_side_by_side
from playhead._rerun.options import Options
from playhead._rerun.recorded import Form, RecordedCall
from playhead._rerun.script import Script
from playhead._wire import LOOKUPS, MODEL, SIDE_EFFECTS

MAX_REPEATS = 10
# Of a provider's other routes, those that change nothing.
_HARMLESS_ROUTES = ("embeddings", "moderations", "count_tokens", "input_tokens")


class Ruling(NamedTuple):
    recorded: RecordedCall | None
    """The one to serve, or whose place a live call takes."""
    is_live: bool = False
    match: str | None = None


class Rules:
    def __init__(self, script: Script, hold: str, options: Options, targets: Collection[RecordedCall]) -> None:
        """`targets` are the calls to edit or to pause at."""
        self.matcher = Matcher(script.calls)
        self._script, self._holds_models, self._options, self._targets = script, hold == "all", options, targets
        self._edited: list[RecordedCall] = []
        self._given: set[str] = set()
        """The dates, times and UUIDs that edits and model calls have shown to be data."""

    @property
    def may_leave(self) -> bool:
        """Whether calls are expected to differ from the recording by now."""
        return bool(self._edited) or not self._holds_models

    def note_edit(self, recorded: RecordedCall, edit: object) -> None:
        self._edited.append(recorded)
        self._given |= moments_in(edit)

    def judge(self, call: Call) -> Ruling:
        matcher, pairs = self.matcher, self.matcher.pairs(call)
        if call.kind == MODEL and self.may_leave:
            self._given |= moments_in(call.input)
        if call.kind == MODEL and not self._holds_models:
            return Ruling(matcher.stand_in(pairs), is_live=True)
        recorded, match = matcher.exact(call, pairs), None
        if recorded is None and (call.kind == MODEL or self._options.is_loose(call.name)):
            recorded, match = matcher.masked(call, pairs, self._may_match_loosely), "masked"
        if recorded is not None:
            return self._matched(recorded, match)
        if not self.may_leave or self._is_changed_sibling(call, pairs) or self._is_effect_in_disguise(call, pairs):
            raise self._divergence(call, pairs)
        if call.kind == MODEL:
            return Ruling(matcher.stand_in(pairs), is_live=True)
        if repeated := [pair.recorded for pair in pairs if pair.is_exact]:
            return self._repeated(repeated[-1])
        if call.kind in SIDE_EFFECTS and not (call.is_contained or self._options.allows(call.name)):
            lead = f"The agent called {call.name} in a way that is not in the recording, and it may not run live."
            raise self._with_nearest("not_allowed", f"{lead} {how_to_allow(call.name)}", pairs)
        if call.kind in SIDE_EFFECTS and not (call.is_contained or self._options.force):
            self._refuse_under_fresh_key(call, pairs)
        return Ruling(None, is_live=True)

    def check_live_model(self, call: Call) -> None:
        """A provider that calls an MCP server itself would run that server's tools."""
        body = as_object(call.input) if call.api else {}
        hosted = [tool.get("server_label") for tool in objects_in(body.get("tools")) if tool.get("type") == "mcp"]
        for name in map(str, hosted + [server.get("name") for server in objects_in(body.get("mcp_servers"))]):
            if not self._options.allows(name):
                lead = f"This model call would let the provider run the tools of the MCP server {name}."
                raise Stop("not_allowed", f"{lead} {how_to_allow(name)}")

    def check_block(self, kind: str, name: str) -> None:
        """A `with` block is about to run. Whether it will use `hold` is known only from the recording."""
        forms = {call.form for call in self._script.calls if (call.kind, call.name) == (kind, name)}
        if kind in LOOKUPS or self._options.allows(name) or (Form.HOOKED in forms and Form.BLOCK not in forms):
            return
        if kind in SIDE_EFFECTS or (Form.BLOCK in forms and not self.may_leave):
            what = "a `with` block" if Form.BLOCK in forms else "a step"
            lead = f"{name} is {what} that no recording can stand in for, and it may not run live."
            raise Stop("not_allowed", f"{lead} {how_to_allow(name)}")

    def check_route(self, name: str) -> None:
        """The agent is about to call a provider's route that is never recorded."""
        if not (self._options.allows(name) or (self.may_leave and name in _HARMLESS_ROUTES)):
            lead = f"The agent was about to call a provider's route {name}, which is not recorded."
            remedy = f"Make the call within a tool or `step.hold(...)`. {how_to_allow(name)}"
            raise Stop("not_allowed", f"{lead} {remedy}")

    def _matched(self, recorded: RecordedCall, match: str | None) -> Ruling:
        self.matcher.spend(recorded)
        inner = next((target for target in self._targets if recorded in target.outer_calls()), None)
        if inner is None or recorded in self._targets:
            return Ruling(recorded, match=match)
        if recorded.kind in SIDE_EFFECTS and not self._options.allows(recorded.name):
            lead = f"To reach {inner.title}, {recorded.title} has to run again."
            raise Stop("not_allowed", f"{lead} {how_to_allow(recorded.name)}", recorded.event_id)
        return Ruling(recorded, is_live=True)

    def _repeated(self, recorded: RecordedCall) -> Ruling:
        """A live model may ask again. It gets the same answer, and the side effect still does not run."""
        if self.matcher.times_served[recorded] > MAX_REPEATS:
            message = f"The agent repeated {recorded.title} more than {MAX_REPEATS} times, and seems to be in a loop."
            raise Stop("loop", message, recorded.event_id)
        return Ruling(recorded, match="repeated")

    def _may_match_loosely(self, recorded: RecordedCall) -> bool:
        """In a later call, a changed date or UUID may be the very edit."""
        return recorded.kind != MODEL or self._began_before_edits(recorded)

    def _is_changed_sibling(self, call: Call, pairs: list[Pair]) -> bool:
        """A model call that was under way beside every edit cannot have been changed by one."""
        if call.kind != MODEL or (near := self.matcher.nearest(pairs, among_all=True)) is None:
            return False
        recorded = near.recorded
        best = near.theirs.likeness(near.ours)
        return (
            not self.matcher.is_spent(recorded)
            and all(ran_side_by_side(recorded, edited) for edited in self._edited)
            and all(pair is near or pair.theirs.likeness(pair.ours) < best for pair in pairs)
        )

    def _is_effect_in_disguise(self, call: Call, pairs: list[Pair]) -> bool:
        """It is a recorded side effect that no edit can have changed, with a fresh key or time among its arguments."""
        return call.kind in SIDE_EFFECTS and any(
            has_its_id(call, recorded) or (theirs.masked == ours.masked and self._began_before_edits(recorded))
            for recorded, theirs, ours in pairs
            if not self.matcher.is_spent(recorded)
        )

    def _refuse_under_fresh_key(self, call: Call, pairs: list[Pair]) -> None:
        """A key or timestamp that the agent was never given is its own making, and makes no new side effect."""
        for pair in pairs:
            new = moments_in(pair.ours.value) - moments_in(pair.theirs.value)
            if pair.theirs.masked != pair.ours.masked or not new or not all(map(looks_made_up, new)):
                continue
            if new.isdisjoint(self._given | moments_in([recorded.output for recorded in self._script.calls])):
                lead = f"The agent was about to repeat a recorded call of {call.name} under a fresh key or timestamp."
                remedy = f"To serve it, use --match-loosely {shlex.quote(call.name)}; to run it, --force."
                raise self._with_nearest("not_allowed", f"{lead} {remedy}", [pair])

    def _began_before_edits(self, recorded: RecordedCall) -> bool:
        return self._holds_models and all(recorded.start < edited.end for edited in self._edited)

    def _divergence(self, call: Call, pairs: list[Pair]) -> Stop:
        subject = "a model call" if call.api else f"a call of {call.name}"
        lead = f"The agent made {subject} that is not in the recording."
        if call.kind == MODEL:
            lead += " To try a changed prompt or model, use --hold tools."
        elif any(not pair.is_exact and pair.theirs.masked == pair.ours.masked for pair in pairs):
            lead += f" If dates, times and UUIDs do not matter to it, use --match-loosely {shlex.quote(call.name)}."
        stop = self._with_nearest("diverged", lead, pairs)
        if not pairs and (expected := next(iter(self.matcher.unmade()), None)):
            diff = diff_text({"call": expected.name}, {"call": call.name})
            return Stop(stop.code, f"{lead} The recording goes on with {expected.title}:", expected.event_id, diff)
        return stop

    def _with_nearest(self, code: str, lead: str, pairs: list[Pair]) -> Stop:
        if (near := self.matcher.nearest(pairs)) is None:
            return Stop(code, lead)
        recorded = near.recorded
        if near.is_exact:
            return Stop(code, f"{lead} It repeats {recorded.title}, which has been served.", recorded.event_id)
        diff = diff_text(near.theirs.value, near.ours.value)
        return Stop(code, f"{lead} The nearest recorded call is {recorded.title}:", recorded.event_id, diff)


def how_to_allow(name: str) -> str:
    return f"If it may run for real, use --allow-live {shlex.quote(name)}."
