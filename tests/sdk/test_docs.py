import re
from pathlib import Path

import playhead
from playhead import _wire

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "sdk/README.md").read_text(encoding="utf-8")


def test_the_manuals_snippets_run_in_order_and_record_what_they_say(run_script, receiver):
    result = run_script("\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)))

    assert result.stderr == ""
    assert (receiver.span("answer").conversation, receiver.span("answer").user) == ("ticket-81", "customer-7")
    assert receiver.span("lookup_order").parent_id == receiver.span("answer").id
    assert {span.kind for span in receiver.spans} == {
        *("agent.run", "llm.call", "tool.call", "query.execute", "policy.check", "decision", "span"),
        *("memory.read", "memory.write", "memory.delete"),
    }
    lookups = [span for span in receiver.spans if span.kind in ("query.execute", "memory.read")]
    assert [span.attributes[_wire.BLOCK] for span in lookups] == ["held", "held"]
    assert receiver.names.count("score") == 2
    assert receiver.span("sign-up").output == {"note": "Write to [email]", "password": "[hidden]"}


def test_the_manuals_name_everything_public():
    others = ("sdk/replayer.md", "branching/rerun.md", "branching/verification.md")
    manuals = MANUAL + "".join((DOCS / name).read_text(encoding="utf-8") for name in others)

    assert [name for name in playhead.__all__ if name not in manuals] == []
