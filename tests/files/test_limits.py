import pytest

from playhead_server.conversations.exports import limits


def test_an_export_stops_being_written_at_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPORT_BYTES", 10)
    pieces = iter(["éé", "1234567", "never asked for"])

    with pytest.raises(limits.TooLargeToExport, match="otlp and otlp-logs hold its originals"):
        limits.gathered(pieces)

    assert list(pieces) == ["never asked for"]
