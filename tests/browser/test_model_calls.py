import base64
import io
import json
import wave

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from playwright.sync_api import expect

from tests.browser.screens import button, panel, record, section, steps
from tests.support.spans import agent, chat


def silence():
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    return base64.b64encode(file.getvalue()).decode()


def test_inline_audio_plays_and_the_spans_download_as_sent(owner, project):
    parts = [
        {"type": "blob", "modality": "audio", "mime_type": "audio/wav", "content": silence()},
        {"type": "uri", "modality": "audio", "uri": "https://files.example/call.wav"},
    ]
    call = chat(1, more={"gen_ai.input.messages": json.dumps([{"role": "user", "parts": parts}])}, trace=710)
    owner.goto(record(project, call))
    expect(owner.locator("audio")).to_have_js_property("duration", 1)
    expect(section(owner, "Input")).to_contain_text("Remote audio, not fetched")

    button(owner, "Export").click()
    button(owner, "Log records").click()
    expect(owner.get_by_role("alert")).to_contain_text("has none")
    with owner.expect_download() as download:
        button(owner, "Spans").click()
    exported = ExportTraceServiceRequest.FromString(download.value.path().read_bytes())
    assert list(exported.resource_spans[0].scope_spans[0].spans) == [call]


def test_every_model_call_without_messages_says_why(owner, project):
    calls = [chat(number, (number, 1), parent=1, at=number * 100, trace=711) for number in (2, 3)]
    owner.goto(record(project, agent(1, trace=711), *calls))
    for number, step in enumerate([steps(owner, "Model call").first, steps(owner, "Model call").last], 2):
        step.click()
        expect(panel(owner)).to_contain_text(f"Tokens: {number} in")
        expect(panel(owner).get_by_text("Turn on content capture")).to_have_count(1)


def test_a_call_recorded_twice_shows_the_cost_that_counts(owner, project):
    measured = {"gen_ai.usage.cache_creation.input_tokens": 40, "gen_ai.response.time_to_first_chunk": 0.25}
    outer = chat(1, more={"operation.cost": 1.5}, lasts=900, trace=712)
    inner = chat(2, prompt="Hello", more=measured, parent=1, lasts=800, trace=712)
    owner.goto(record(project, outer, inner))

    for fact in ["$1.50 reported", "40 written to cache", "First token after 250 ms"]:
        expect(panel(owner)).to_contain_text(fact)
    expect(panel(owner)).not_to_contain_text("counted at another step")
