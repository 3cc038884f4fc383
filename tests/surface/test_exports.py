import subprocess
import sys
import textwrap

import pytest

import playhead
from tests.support.processes import clean_environment


def printed_by(source):
    command = [sys.executable, "-c", textwrap.dedent(source)]
    return subprocess.run(command, env=clean_environment(), capture_output=True, text=True, check=True).stdout


def test_completion_offers_the_public_names_and_no_others():
    assert [name for name in dir(playhead) if not name.startswith("_")] == playhead.__all__


def test_each_public_name_loads_and_is_documented():
    loaded = [getattr(playhead, name) for name in playhead.__all__]

    assert [value.__name__ for value in loaded if value.__doc__] == playhead.__all__


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="trace_everything"):
        _ = playhead.trace_everything


def test_heavy_modules_load_only_when_they_are_needed():
    printed = printed_by("""
        import sys

        def show_loaded():
            heavy = ("opentelemetry", "opentelemetry.sdk", "requests", "django")
            print([name for name in heavy if name in sys.modules])

        import playhead
        show_loaded()
        playhead.trace_tool(len)("abc")
        show_loaded()
        playhead.configure(api_key="never-used")
        show_loaded()
    """)

    assert printed.splitlines() == [
        "[]",
        "['opentelemetry']",
        "['opentelemetry', 'opentelemetry.sdk', 'requests']",
    ]


def test_replaying_needs_no_opentelemetry_and_a_file_no_http_client():
    printed = printed_by("""
        import sys
        import playhead

        for name in ("Replayer", "Client"):
            getattr(playhead, name)
            print([name for name in ("opentelemetry", "requests", "click", "django") if name in sys.modules])
    """)

    assert printed.splitlines() == ["[]", "['requests']"]


def test_help_loads_nothing_heavy():
    printed = printed_by("""
        import contextlib, io, sys
        from playhead._cli import main

        for words in (["--help"], ["serve", "--help"], ["admin", "--help"]):
            with contextlib.redirect_stdout(io.StringIO()):
                main(words, standalone_mode=False)
        heavy = ("opentelemetry", "requests", "django", "google.protobuf", "mcp")
        print([name for name in heavy if name in sys.modules])
    """)

    assert printed == "[]\n"
