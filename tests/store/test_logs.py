import json

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest, ExportLogsServiceResponse

from tests.support.spans import agent, chat, log, logs_request
from tests.support.stored import stored_spans

# A coarse clock gives them all the same time, and the user says "Yes" twice.
PROMPT = [
    log(2, "gen_ai.system.message", {"content": "Be brief."}),
    log(2, "gen_ai.user.message", {"content": "Yes"}),
    log(2, "gen_ai.assistant.message", {"content": "Sure?"}),
    log(2, "gen_ai.user.message", {"content": "Yes"}, {"user.id": "ann"}),
    log(2, "gen_ai.user.message", {"content": "Yes"}),
]
ANSWER = log(2, "gen_ai.choice", {"message": {"content": "Done."}, "finish_reason": "stop"}, at=9)


def texts(messages):
    return [(message["role"], message["parts"][0]["content"]) for message in messages]


@pytest.mark.parametrize("order", ["spans prompt answer", "answer seal prompt prompt seal spans answer"])
def test_log_records_supply_a_calls_messages_and_identity_whenever_they_come(project, order):
    steps = {
        "spans": lambda: project.send(agent(1, "c"), chat(2, parent=1)),
        "prompt": lambda: project.send_logs(*PROMPT),
        "answer": lambda: project.send_logs(ANSWER),
        "seal": project.seal,
    }
    for step in order.split():
        steps[step]()
        project.settle()

    [conversation] = project.conversations(user_id="ann")
    assert (conversation["title"], conversation["gaps"], conversation["trace_count"]) == ("Yes", [], 1)
    call = project.details(conversation)[1]
    said = [("system", "Be brief."), ("user", "Yes"), ("assistant", "Sure?"), ("user", "Yes"), ("user", "Yes")]
    assert (texts(call["input_messages"]), texts(call["output_messages"])) == (said, [("assistant", "Done.")])
    assert len(stored_spans(project)) == 2 + len(call["log_records"]) == 8


def test_log_records_alone_are_no_conversation_but_the_ingest_page_tells_of_them(project):
    project.send_logs(*PROMPT)
    project.settle()

    assert (project.conversations(), project.stats()["conversations"]) == ([], 0)
    assert project.get(f"/projects/{project.id}/ingest")["logs_only"] == 1


def test_empty_log_records_do_not_hide_that_content_capture_is_off(project):
    project.send_logs(log(1, "gen_ai.user.message", {}), log(1, "gen_ai.choice", {"message": {"role": "assistant"}}))
    project.record(chat(1), chat(2, at=20))

    assert [gap["code"] for gap in project.conversations()[0]["gaps"]] == ["content_not_captured"]


def test_a_record_without_a_trace_is_a_partial_success(project):
    answer = project.export(logs_request([log(0, "started", trace=0), ANSWER]), path="/v1/logs")

    partial = ExportLogsServiceResponse.FromString(answer.body).partial_success
    assert (partial.rejected_log_records, "trace id" in partial.error_message) == (1, True)
    project.settle()
    assert len(stored_spans(project)) == 1


def test_log_records_in_json(project):
    name = {"key": "event.name", "value": {"stringValue": "gen_ai.user.message"}}
    record = {"traceId": f"{1:032X}", "spanId": f"{1:016x}", "attributes": [name], "body": {"stringValue": "Hello"}}
    body = json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}).encode()

    assert project.export(body, "application/json", "/v1/logs").json() == {}
    project.record(chat(1))
    assert texts(project.details(project.conversations()[0])[0]["input_messages"]) == [("user", "Hello")]


def test_log_records_export_as_they_were_sent(project):
    project.send_logs(*PROMPT, ANSWER)
    project.record(chat(2))
    project.seal()

    exported = project.call("GET", f"/conversations/{project.conversations()[0]['id']}/export", format="otlp-logs").body

    assert ExportLogsServiceRequest.FromString(exported) == ExportLogsServiceRequest.FromString(
        logs_request([*PROMPT, ANSWER])
    )
