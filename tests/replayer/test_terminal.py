"""`playhead replay` as a real process, on a real terminal or a pipe."""

import os
import pty
import signal
import subprocess
import termios
from functools import partial

import pytest
from click.testing import CliRunner

from playhead._cli import main
from tests.replayer.samples import HOSTILE, SHOWN, document, event, everywhere, ticket
from tests.support.processes import clean_environment
from tests.support.stack import PLAYHEAD

pytestmark = pytest.mark.timeout(60)


class Terminal:
    def __init__(self, *arguments, **settings):
        self.screen, self.device = pty.openpty()
        self.settings = termios.tcgetattr(self.device)
        self.unread = b""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.device)
        self.process = subprocess.Popen(
            [PLAYHEAD, "replay", *arguments],
            env=clean_environment(**settings),
            # A shell starts background jobs, and so perhaps these tests, with Ctrl-C ignored.
            preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
            **streams,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)
        os.close(self.device)

    def press(self, keys, until):
        """What was shown meanwhile."""
        os.write(self.screen, keys.encode())
        while until.encode() not in self.unread:
            self.unread += os.read(self.screen, 65536)
        shown, _, self.unread = self.unread.partition(until.encode())
        return shown.decode()

    def ending(self):
        return self.process.wait(), termios.tcgetattr(self.device) == self.settings


def replay(*arguments, stdin=None):
    settings = {"PLAYHEAD_API_TOKEN": None, "PLAYHEAD_URL": None}
    return CliRunner().invoke(main, ["replay", *map(str, arguments)], stdin, env=settings, catch_exceptions=False)


def test_keys_step_find_and_show_the_whole_payload(saved):
    with Terminal(saved(ticket())) as terminal:
        assert "[1/6] agent.run" in terminal.press("", "step 1/6, paused")
        terminal.press("b", "This is the first step.")
        assert "Be brief." in terminal.press("n", "step 2/6")
        assert "TimeoutError: slow" in terminal.press("e", "step 3/6")
        assert "Too sure." in terminal.press("\x1b[C", "step 4/6")
        terminal.press("\x1b[D", "step 3/6")
        terminal.press("/ÇA VX\x7fA\r", "step 5/6")
        terminal.press("/be brief\r", "step 2/6, paused, 1x -- Went round")
        terminal.press("/absent\r", "No step has 'absent'.")
        terminal.press("g99\r", "There is no step '99'.")
        assert "the end" not in terminal.press("g6\r", "press w")
        terminal.press("w", "the end")
        terminal.press("?", "whole payload")
        os.write(terminal.screen, b"q")

        assert terminal.ending() == (0, True)


def test_playing_pauses_at_a_breakpoint_and_at_the_end_and_ctrl_c_restores_the_terminal(saved):
    options = ["--speed", "8", "--break", "tokens=220", "--exclude", "agent.run", "--start", "2"]
    with Terminal(saved(ticket()), *options) as terminal:
        terminal.press("", "step 2/6, paused, 8x")
        assert "BREAKPOINT" in terminal.press("++ ", "step 4/6, paused, 16x")
        assert "[5/6]" not in terminal.press(" ", "step 6/6, paused")
        terminal.press("-c", "step 4/6, paused, 8x")
        terminal.process.send_signal(signal.SIGINT)

        assert terminal.ending() == (130, True)


def test_escapes_stay_text_on_a_terminal_that_knows_only_ascii(saved):
    with Terminal(saved(everywhere(HOSTILE + "日")), PYTHONIOENCODING="ascii", NO_COLOR="1") as terminal:
        shown = terminal.press("", "step 1/3") + terminal.press("wnwnw?", "whole payload")

    assert SHOWN + r"\u65e5" in shown
    assert shown.replace("\r\x1b[K", "").replace("\r\n", "").isprintable()


def test_a_reader_may_close_the_pipe(saved):
    path = saved(document([event(f"step{number}", output="x" * 1000) for number in range(500)]))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([PLAYHEAD, "replay", path], env=clean_environment(), **pipes) as process:
        process.stdout.readline()
        process.stdout.close()

        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_without_a_terminal_every_step_is_printed(saved):
    done = replay(saved(ticket()))

    assert done.exit_code == 0
    assert [line[:5] for line in done.stdout.splitlines() if line[:1] == "["] == [f"[{n}/6]" for n in range(1, 7)]
    assert "the end" in done.stdout
    assert "6 played" in done.stdout
    assert replay("-", stdin=ticket()).stdout == done.stdout


@pytest.mark.parametrize(
    ("rule", "steps"),
    [
        ("error", "3"),
        ("kind=llm.call", "24"),
        ("tool=track", "6"),
        ("text=TIMED OUT", "4"),
        ("tokens=111", "4"),
        ("cost=0.1", "24"),
        ("duration=500", "15"),
    ],
)
def test_each_rule_flags_its_steps(saved, rule, steps):
    lines = replay(saved(ticket()), "--break", rule).stdout.splitlines()

    assert "".join(line[1] for line in lines if "BREAKPOINT" in line) == steps


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--speed", "0"], "above 0"),
        (["--kind", "tool.call,tools"], "no kind 'tools'"),
        (["--break", "tokens=many"], "no breakpoint 'tokens=many'"),
        (["--start", "7"], "from 1 to 6"),
    ],
)
def test_a_bad_option_is_named(saved, options, message):
    done = replay(saved(ticket()), *options)

    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_bad_or_missing_file_is_named(saved, tmp_path):
    bad, missing = replay(saved("Notes")), replay(tmp_path / "absent")

    assert (bad.exit_code, missing.exit_code) == (1, 1)
    assert "not a Playhead bundle or JSON export" in bad.stderr
    assert "There is no file" in missing.stderr
