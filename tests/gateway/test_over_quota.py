from tests.gateway.rig import Caller
from tests.support.operating import RemoteOperator
from tests.support.processes import wait_for
from tests.support.spans import export_request, span


def test_a_call_is_recorded_over_the_rate_and_answered_with_storage_full(gateway, model):
    project = gateway.project()
    model.script("Kept.", "Still here.")

    def refusals():
        return {row["code"]: row["message"] for row in project.get(f"/projects/{project.id}/ingest")["refusals"]}

    with RemoteOperator(gateway) as operator, Caller(gateway, project) as caller:
        operator.set_quotas(project, ingest_spans_per_second=1)
        project.send(*(span(number) for number in range(1, 200)))
        caller.ask("chat")
        assert caller.conversation()["llm_calls"] == 1

        operator.set_quotas(project, storage_bytes=0)
        wait_for(lambda: project.export(export_request([span(1)])) and "storage" in refusals(), "the new quota")
        assert caller.ask("chat").choices[0].message.content == "Still here."
        wait_for(lambda: "gateway call" in refusals()["storage"], "the refusal")
