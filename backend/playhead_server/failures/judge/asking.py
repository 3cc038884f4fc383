"""Ask through the gateway's way out, with a key that is only passed on."""

import secrets
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.conf import settings
from rest_framework.exceptions import Throttled

from playhead_server.analysis.chat import question_in
from playhead_server.analysis.validators.evidence import INCONCLUSIVE, Unknown, Validator, Verdict
from playhead_server.api.problems import Unprocessable
from playhead_server.dialects.interpret import read_failure
from playhead_server.dialects.types import Kind
from playhead_server.experiments.again.actions import outgoing_of
from playhead_server.experiments.again.room import taking_places
from playhead_server.experiments.again.shapes import written
from playhead_server.experiments.again.tries import Tries
from playhead_server.failures import limits
from playhead_server.failures.evidence.output import last_output
from playhead_server.failures.evidence.steps import Steps, name_of
from playhead_server.failures.judge.prompts import messages_for, verdict_in

_waiting: Counter[UUID] = Counter()
_lock = threading.Lock()


def ask_judge(steps: Steps, judge: Validator, criteria: str, key: str, before_sending: Callable[[], None]) -> Verdict:
    if (upstream := settings.GATEWAY_UPSTREAMS.get(judge["upstream"])) is None:
        raise Unprocessable(f"The judge's upstream, {judge['upstream']}, is no longer one that the operator lists.")
    if not any(step.event.has_content and not steps.is_lost(step) for step in steps.own):
        return Verdict(INCONCLUSIVE, "The recording has no inputs or outputs for the judge to read.")
    messages = messages_for(criteria, _latest_first(steps), _output(steps), secrets.token_hex(16))
    outgoing = outgoing_of(written(judge.get("api", "chat"), messages, [], {"model": judge["model"]}), upstream, key)
    tenant_id = steps.keyring.tenant_id
    with _a_request_thread(tenant_id):
        with taking_places(tenant_id, 1):
            before_sending()
        outcomes = Tries(outgoing, 1, tenant_id, None, ()).outcomes(limits.JUDGE_SECONDS)
    if outcomes is None:
        raise Unprocessable(f"The judge had not answered after {limits.JUDGE_SECONDS} s.")
    if error := outcomes[0]["error"]:
        raise Unprocessable(f"The judge's upstream failed: {error['message']}")
    return verdict_in(outcomes[0]["answer"]["text"])


@contextmanager
def _a_request_thread(tenant_id: UUID) -> Iterator[None]:
    """The result is stored by the request that waits for it, and few of a process's threads may wait."""
    with _lock:
        if _waiting.total() >= limits.MAX_JUDGES or _waiting[tenant_id] >= limits.MAX_JUDGES_OF_A_TENANT:
            raise Throttled(2, "Too many runs are with a judge at this moment.")
        _waiting[tenant_id] += 1
    try:
        yield
    finally:
        with _lock:
            _waiting[tenant_id] -= 1


def _output(steps: Steps) -> Any:
    try:
        output = last_output(steps)
    except Unknown:
        return None
    return output.text if output.structure is None else {"text": output.text, "returned": output.structure}


def _latest_first(steps: Steps) -> Iterator[dict[str, Any]]:
    if steps.gap:
        yield {"note": "Steps may be missing from this recording."}
    for step in reversed(steps.own):
        view = steps.replay.originals.view(step)
        content, failure = steps.replay.originals.content(view), read_failure(view)
        # A prompt repeats all that came before it.
        given = question_in(content) if step.event.kind == Kind.LLM_CALL else content.input_messages or content.input
        entry = {
            "step": steps.numbers[step.id],
            "kind": step.event.kind,
            "name": name_of(step),
            "input": given or None,
            "output": content.output_messages or content.documents or content.output,
            "error": failure and (failure.message or failure.type or "failed"),
        }
        yield {name: value for name, value in entry.items() if value is not None}
