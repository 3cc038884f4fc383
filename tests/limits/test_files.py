"""`playhead import` and `playhead replay` name the limit that a small file would unpack past, under a cap."""

import gzip
import subprocess

import pytest

from playhead._files.wire import nested
from tests.limits.bombs import bomb, bundle_with, empties, empty_objects
from tests.limits.capped import MIB, capped_program
from tests.support.processes import clean_environment

pytestmark = pytest.mark.usefixtures("plain_python")

LINE = b'{"resourceSpans":[{"schemaUrl":"'
FOUR_GIB = b"\x80\x80\x80\x80\x10"


def twice(content):
    return gzip.compress(gzip.compress(content, 1), 1)


def many_values():
    content = b"[" * (50 * MIB)
    return bundle_with("recording.json", len(content), content)


@pytest.mark.parametrize(
    ("command", "make", "cause"),
    [
        ("import", lambda: twice(bomb("gzip", unit=b"a", head=LINE)), "over the limit of 256 MiB"),
        ("import", lambda: gzip.compress(empty_objects("resourceSpans", 60), 1), "10,000,000 JSON values"),
        ("import", lambda: bomb("gzip", head=b"\n" + FOUR_GIB + b"\x12"), "over the limit of 1,024 MiB"),
        ("import", lambda: gzip.compress(nested(1, empties(2, 60)), 1), "1,000,000 scopes or records"),
        ("import", lambda: twice(twice(b"{}")), "gzip more than 3 times"),
        ("import", lambda: bundle_with("spans.pb", 4096 * MIB), "over the limit of 1,024 MiB"),
        ("replay", many_values, "50,000,000 JSON values"),
    ],
    ids=["long line", "objects", "long resource", "scopes", "layers", "long member", "bundle of objects"],
)
def test_a_bomb_in_a_file(capped, tmp_path, command, make, cause):
    (file := tmp_path / "bomb.playhead").write_bytes(make())
    settings = clean_environment(PLAYHEAD_URL=capped.stack.url, PLAYHEAD_API_KEY=capped.project.ingest_key)

    done = subprocess.run(
        [*capped_program(memory_mib=768, cpu_seconds=20), command, file], env=settings, capture_output=True, text=True
    )

    assert done.returncode == 1
    assert cause in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
