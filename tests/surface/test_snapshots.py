import pytest

import playhead
from playhead import _wire
from playhead._cli import main
from playhead_server.config import environment, urls
from playhead_server.monitoring import instruments
from tests.surface.promises import PARTS, complaint, facts_of, promised


@pytest.mark.parametrize("part", PARTS)
def test_the_surface_is_as_promised(part):
    if found := complaint(part, promised(part), facts_of(part)):
        pytest.fail(found, pytrace=False)


def require_a_new_argument(patch):
    def clear_filters(self, which: str) -> None: ...

    patch.setattr(playhead.Replayer, "clear_filters", clear_filters)


def rename_an_attribute(patch):
    patch.setattr(_wire, "INPUT", "playhead.given")


def change_a_default(patch):
    patch.setattr(next(option for option in main.commands["serve"].params if option.name == "port"), "default", 80)


def stop_reading_a_setting(patch):
    patch.setattr(environment, "read_metrics_address", lambda: None)


def drop_a_field(patch):
    from playhead_server.conversations.serializers import ConversationSerializer

    patch.delitem(ConversationSerializer._declared_fields, "llm_calls")
    # The other routes would take seconds to describe again.
    kept = [route for route in urls.api if str(route.pattern) == "conversations/<uuid:conversation_id>"]
    patch.setattr(urls, "urlpatterns", [urls.path("api/v1/", urls.include(kept))])


def drop_a_tool(patch):
    from playhead._mcp.tools import TOOLS

    patch.delitem(TOOLS, "read_step")


def drop_a_label(patch):
    patch.setattr(instruments.REQUESTS, "_labelnames", ("route",))


BREAKS = {
    "sdk": (require_a_new_argument, "Replayer.clear_filters() requires nothing"),
    "spans": (rename_an_attribute, "attribute playhead.input"),
    "cli": (change_a_default, "playhead serve: --port is integer, min 1, max 65535, default 4318"),
    "settings": (stop_reading_a_setting, "PLAYHEAD_METRICS_ADDRESS: service"),
    "http": (drop_a_field, "Conversation.llm_calls: integer"),
    "mcp": (drop_a_tool, "read_step only reads"),
    "prometheus": (drop_a_label, "playhead_requests_total has the label status"),
}


@pytest.mark.parametrize("part", PARTS)
def test_a_break_in_the_code_is_called_one(part, monkeypatch):
    make_break, lost = BREAKS[part]
    make_break(monkeypatch)

    lines = complaint(part, promised(part), facts_of(part)).splitlines()

    assert lines[0].startswith("BROKEN PROMISE")
    assert f"  - {lost}" in lines


def test_an_addition_is_not_called_a_break(monkeypatch):
    monkeypatch.setattr(playhead.Frame, "colour", "red", raising=False)
    monkeypatch.setattr(playhead.Replayer, "colour", "red", raising=False)

    heading, *lines = complaint("sdk", promised("sdk"), facts_of("sdk")).splitlines()

    assert heading.startswith("New in sdk.txt")
    assert lines == ["  + Frame.colour", "  + Replayer.colour"]
