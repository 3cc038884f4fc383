import copy
import json
import pickle
import time

import pytest

import playhead
from tests.replayer.samples import document, event, ticket

STEPS = ["agent", "ask", "lookup", "answer", "again", "track"]


def ids(frames):
    return [frame.event.id for frame in frames]


def test_frames_have_the_original_time_and_a_delay_scaled_by_speed(replayer):
    frames = list(replayer.set_speed(2).play())

    assert ids(frames) == STEPS
    assert [(frame.index, frame.total) for frame in frames] == [(index, 6) for index in range(6)]
    assert [frame.elapsed_ms for frame in frames] == [0, 100, 300, 600, 5000, 5100]
    assert [frame.wall_delay_ms for frame in frames] == [0, 50, 100, 150, 2200, 50]
    assert (frames[2].progress_pct, frames[-1].progress_pct) == (50, 100)


def test_time_never_runs_backwards_where_clocks_disagree(replayer_of):
    replayer = replayer_of(document([event("parent", at=50), event("child", at=0), event("later", at=80)]))

    assert [frame.wall_delay_ms for frame in replayer.play()] == [0, 0, 30]


def test_it_sleeps_only_when_asked(replayer, monkeypatch):
    sleeps = []
    monkeypatch.setattr(time, "sleep", sleeps.append)

    list(replayer.set_speed(4).play())
    list(replayer.play_range(1, 4, realtime=True))

    assert sleeps == [0, 0.05, 0.075]


def test_filters_keep_the_numbering_and_exclude_wins(replayer):
    replayer.exclude("llm.call").add_filter("llm.call", ["tool.call", "agent.run"]).remove_filter("agent.run")

    assert [(frame.index, frame.wall_delay_ms) for frame in replayer.play()] == [(2, 0), (5, 4800)]
    assert (replayer.stats.events_played, replayer.stats.events_filtered) == (2, 4)
    assert ids(replayer.clear_filters().play()) == STEPS


def test_breakpoints_flag_frames_and_play_goes_on_where_it_was_left(replayer):
    replayer.add_breakpoint(lambda event: event.status == "error").add_breakpoint(lambda event: event["id"] == "again")

    stopped = next(frame for frame in replayer.play() if frame.is_breakpoint)
    rest = list(replayer.play())

    assert "BREAKPOINT" in stopped.to_text()
    assert (stopped.index, ids(rest), replayer.stats.breakpoints_hit) == (2, STEPS[3:], 2)
    assert [frame.is_breakpoint for frame in replayer.clear_breakpoints().play()] == [False] * 6


def test_step_seek_and_reset_move_one_position(replayer):
    heard = []
    replayer.on_frame(heard.append)

    assert [replayer.step().index, replayer.seek(4).index, replayer.step().index] == [0, 4, 4]
    assert (replayer.step().index, replayer.step(), replayer.step()) == (5, None, None)
    assert replayer.seek("twin").event.id == "answer"
    assert ids(replayer.play()) == STEPS[3:]
    assert replayer.reset().stats.events_played == 0
    assert [frame.index for frame in heard] == [0, 4, 5, 3, 4, 5]


def test_a_range_leaves_out_its_end_and_the_position_alone(replayer):
    assert ids(replayer.play_range(1, 3)) == ["ask", "lookup"]
    assert (replayer.stats.events_played, replayer.stats.input_tokens) == (2, 100)
    assert (ids(replayer.play_range(4, 99)), ids(replayer.play_range(6))) == (STEPS[4:], [])
    assert ids(replayer.play()) == STEPS


def test_stats_equal_the_conversations_totals_however_often_it_is_played(replayer):
    for _ in range(2):
        list(replayer.set_speed(2).play())
    replayer.seek(1)
    replayer.step()
    stats = replayer.stats

    assert (stats.input_tokens, stats.cached_tokens, stats.output_tokens, stats.tokens) == (300, None, 30, 330)
    assert (stats.cost_usd, stats.events_played, stats.errors, stats.original_duration_ms) == (0.3, 6, 1, 5500)
    assert stats.counts_by_kind == {"agent.run": 2, "llm.call": 2, "tool.call": 2}
    assert (stats.models, stats.tools) == (["gpt-4o-mini"], ["lookup_order", "track"])
    assert "300 in, 30 out" in stats.summary()


def test_notes_reach_frames_and_exports_but_not_the_recording(replayer, replayer_of):
    replayer.annotate(3, "By index.").annotate("answer", "By id.")

    assert replayer.seek(3).annotations == ["Too sure.", "By index.", "By id."]
    for text in (replayer.seek(3).to_text(), replayer.to_text(), replayer.to_markdown()):
        assert "By index." in text
    assert replayer_of(replayer.to_json()).seek(3).annotations == replayer.seek(3).annotations
    assert playhead.Replayer(replayer.recording).seek(3).annotations == ["Too sure."]


def test_exports_hold_the_steps_that_pass_the_filters(replayer):
    assert json.loads(replayer.to_json()) == json.loads(ticket())

    replayer.add_filter("llm.call")

    assert [each["id"] for each in json.loads(replayer.to_json())["events"]] == ["ask", "answer", "twin"]
    assert "[4/6] llm.call" in replayer.to_text()
    assert "lookup_order" not in replayer.to_text() + replayer.to_markdown()


def test_an_event_reads_as_attributes_and_as_keys(replayer):
    lookup = replayer.seek(2).event

    assert lookup.input == lookup["input"] == {"id": 2**70}
    assert copy.deepcopy(lookup) == pickle.loads(pickle.dumps(lookup)) == json.loads(json.dumps(lookup))
    with pytest.raises(AttributeError, match="no field 'typo'"):
        _ = lookup.typo


def test_diff_takes_recordings_or_replayers(replayer, replayer_of):
    other = replayer_of(ticket("It is lost."))

    assert playhead.Replayer.diff(replayer, replayer.recording).identical
    assert playhead.Replayer.diff(replayer.recording, other).first_divergence.a.id == "answer"


def test_an_empty_recording_plays_nothing(replayer_of):
    replayer = replayer_of(document([]))

    assert (list(replayer.play()), list(replayer.play_range(0)), replayer.step()) == ([], [], None)
    assert "0 played" in replayer.stats.summary()


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda it: it.set_speed(0), ValueError, "above 0"),
        (lambda it: it.set_speed(float("nan")), ValueError, "above 0"),
        (lambda it: it.set_speed("2"), TypeError, "a number"),
        (lambda it: playhead.Replayer(it.recording, speed=-1), ValueError, "above 0"),
        (lambda it: playhead.Replayer("ticket-81"), TypeError, "needs a Recording"),
        (lambda it: it.add_filter("tool.call", "llm_call"), ValueError, "no kind 'llm_call'"),
        (lambda it: it.exclude(None), ValueError, "no kind None"),
        (lambda it: it.add_breakpoint("error"), TypeError, "function of an event"),
        (lambda it: it.on_frame(None), TypeError, "function of a frame"),
        (lambda it: it.seek(6), IndexError, "has 6 steps"),
        (lambda it: it.seek(-1), IndexError, "no index -1"),
        (lambda it: it.seek(1.5), TypeError, "whole number"),
        (lambda it: it.play_range(3, 1), ValueError, "before its start"),
        (lambda it: it.annotate("absent", "Text"), ValueError, "id 'absent'"),
        (lambda it: it.annotate(0, " "), ValueError, "empty"),
        (lambda it: it.diff(it, "other"), TypeError, "Recordings or Replayers"),
        (lambda it: it.to_bundle(), playhead.PlayheadError, "no original spans"),
    ],
)
def test_misuse_is_named_and_changes_nothing(replayer, misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(replayer)

    assert ids(replayer.play()) == STEPS
