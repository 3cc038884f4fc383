import pytest

import playhead
from tests.sdk.receiver import Receiver


def send_one():
    playhead.record_snapshot(None)
    return playhead.force_flush()


def test_the_key_and_labels_are_sent(configure, receiver):
    configure(service_name="support", environment="staging", release="1.2", api_key=" given-key\n")

    assert send_one()
    [request], resource = receiver.requests, receiver.span("state").resource
    assert (request.path, request.headers["authorization"]) == ("/v1/traces", "Bearer given-key")
    labels = [resource[name] for name in ("service.name", "deployment.environment.name", "service.version")]
    assert labels == ["support", "staging", "1.2"]


@pytest.mark.parametrize(
    ("suffix", "path"), [("/", "/v1/traces"), ("/v1/traces", "/v1/traces"), ("/playhead", "/playhead/v1/traces")]
)
def test_the_url_may_have_a_path(configure, receiver, suffix, path):
    configure(url=receiver.url + suffix)

    assert send_one()
    assert receiver.requests[0].path == path


def test_configuring_twice_doubles_nothing(configure, receiver, provider):
    configure(service_name="first")
    configure(service_name="second")
    provider.get_tracer("library").start_span("theirs").end()

    assert send_one()
    assert [(span.name, span.resource["service.name"]) for span in receiver.spans] == [
        ("theirs", "second"),
        ("state", "second"),
    ]


@pytest.mark.parametrize(
    ("settings", "environment", "hint"),
    [
        ({}, {"PLAYHEAD_API_KEY": ""}, "Set PLAYHEAD_API_KEY"),
        ({"api_key": "secret\nkey"}, {}, "one line of ASCII"),
        ({"api_key": b"secret"}, {}, "one line of ASCII"),
        ({"url": "no scheme"}, {}, "must look like"),
        ({"url": "http://127.0.0.1:port"}, {}, "must look like"),
        ({"mask": "secret"}, {}, "mask must be a function"),
        ({}, {"OTEL_SDK_DISABLED": "true"}, "OTEL_SDK_DISABLED"),
    ],
)
def test_unusable_settings_are_a_warning(receiver, provider, monkeypatch, caplog, settings, environment, hint):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)

    playhead.configure(tracer_provider=provider, **settings)

    assert not send_one()
    assert receiver.requests == []
    assert caplog.messages[0].startswith("Playhead is not recording")
    assert hint in caplog.messages[0]
    assert "secret" not in caplog.text


def test_unusable_settings_leave_working_ones_in_place(configure, caplog):
    configure()
    configure(url="no scheme")

    assert send_one()
    assert "keeps its earlier settings" in caplog.text


def test_settings_meant_for_others_are_neither_used_nor_leaked(configure, receiver, monkeypatch, tmp_path):
    netrc = tmp_path / "netrc"
    netrc.write_text("default login someone password vendor-secret")
    with Receiver() as other:
        for prefix in ("OTEL_EXPORTER_OTLP", "OTEL_EXPORTER_OTLP_TRACES"):
            monkeypatch.setenv(f"{prefix}_ENDPOINT", other.url)
            monkeypatch.setenv(f"{prefix}_HEADERS", "authorization=vendor-secret,x-vendor-key=vendor-secret")
            monkeypatch.setenv(f"{prefix}_COMPRESSION", "deflate")
            monkeypatch.setenv(f"{prefix}_CLIENT_CERTIFICATE", str(tmp_path / "vendor.pem"))
        monkeypatch.setenv("NETRC", str(netrc))
        monkeypatch.setenv("HTTP_PROXY", other.url)
        configure(api_key="our-key")

        assert send_one()

    [request] = receiver.requests
    assert request.headers["authorization"] == "Bearer our-key"
    assert "vendor" not in str(request.headers)
    assert other.requests == []


def test_after_a_configure_that_failed_other_exporters_get_no_payloads(run_script):
    script = """
        from opentelemetry import trace
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
        import playhead

        provider = TracerProvider()
        provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter()))
        trace.set_tracer_provider(provider)
        playhead.configure(mask=lambda path, text: "masked")
        with provider.get_tracer("app").start_as_current_span("request"), playhead.conversation("c", user_id="private"):
            playhead.record_snapshot("private")
    """
    printed = run_script(script, PLAYHEAD_API_KEY="").stdout
    assert ("request" in printed, "private" in printed) == (True, False)
