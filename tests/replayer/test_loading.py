import io
import json
import lzma
import tarfile

import pytest

import playhead
from playhead._replay import bundle
from tests.replayer.samples import document, event, ticket
from tests.support.programs import ROOT

VERSION_1 = (ROOT / "tests/files/version-1.playhead").read_bytes()
MANIFEST = {bundle.MANIFEST: '{"format": "playhead.bundle", "version": 1}'}


def packed(members):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:xz", preset=0) as tar:
        for name, text in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(text.encode())
            tar.addfile(header, io.BytesIO(text.encode()))
    return archive.getvalue()


def flipped(content, position):
    return content[:position] + bytes([content[position] ^ 0xFF]) + content[position + 1 :]


def test_a_version_1_bundle_opens(replayer_of):
    replayer = replayer_of(VERSION_1)

    assert [frame.event.kind for frame in replayer.play()] == ["agent.run", "llm.call", "tool.call", "llm.call"]
    assert replayer.seek(2).annotations == ["It should retry."]
    assert [tag.name for tag in replayer.recording.tags] == ["regression"]
    assert replayer.stats.input_tokens == replayer.recording.conversation.input_tokens == 300
    assert replayer.to_bundle() == VERSION_1


def test_a_replayers_notes_go_into_its_bundle_which_is_an_ordinary_archive(replayer_of):
    content = replayer_of(VERSION_1).annotate(2, "And wait.").to_bundle()

    assert replayer_of(content).seek(2).annotations == ["It should retry.", "And wait."]
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        assert len(json.load(tar.extractfile("annotations.json"))["notes"]) == 2


def test_unknown_members_are_skipped_and_nothing_is_extracted(replayer_of, tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")

    replayer = replayer_of(packed(MANIFEST | {"../stray": "x", "recording.json": ticket()}))

    assert len(replayer.recording.steps) == 6
    assert {path.name for path in tmp_path.rglob("*")} == {"inner", "recording"}


FAULTS = [
    (b"", "the file is empty"),
    (b"\n\x02\x12\0", "OTLP files need `playhead import`"),
    ("[" * 100_000, "not a Playhead bundle or JSON export"),
    (ticket()[:-20], "the JSON export is cut short"),
    (document([], version=2), "version 2, .* upgrade Playhead"),
    (document([event("a", name=None)]), r"events\[0\].name is missing"),
    (document([event("a", start_time="noon")]), r"events\[0\].start_time"),
    (document([event("a", cost_usd=float("nan"))]), r"events\[0\].cost_usd"),
    (document([event("a", input_messages=[{"role": "user", "parts": [1]}])]), r"input_messages\[0\].parts\[0\]"),
    (lzma.compress(b"other", preset=0), "not a Playhead bundle"),
    (packed({bundle.MANIFEST: '{"format": "playhead.bundle", "version": 2}'}), "version 2, .* upgrade Playhead"),
    (packed({bundle.MANIFEST: "[]"}), "damaged"),
    (packed(MANIFEST), "it has no recording.json"),
    (VERSION_1[:40], "the bundle is cut short"),
    (VERSION_1[:-1], "the bundle is cut short"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_bad_file_is_named_with_its_fault(replayer_of, content, message):
    with pytest.raises(playhead.UnreadableFile, match=f"recording: .*{message}"):
        replayer_of(content)


def test_damage_anywhere_in_a_bundle_is_noticed(replayer_of):
    for position in range(len(bundle.MAGIC), len(VERSION_1), 29):
        with pytest.raises(playhead.UnreadableFile, match=r"damaged|cut short"):
            replayer_of(flipped(VERSION_1, position))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(playhead.UnreadableFile, match="absent: No such file"):
        playhead.Recording.load(tmp_path / "absent")


def test_a_huge_member_is_refused_by_its_header(replayer_of):
    huge = tarfile.TarInfo("recording.json")
    huge.size = 2**32
    start = lzma.decompress(VERSION_1)[: 2 * tarfile.BLOCKSIZE]

    with pytest.raises(playhead.UnreadableFile, match="over the limit of 1,024 MiB"):
        replayer_of(lzma.compress(start + huge.tobuf(), preset=0))


def test_unpacking_stops_at_its_limit(replayer_of, monkeypatch):
    monkeypatch.setattr(bundle, "_MAX_UNPACKED_BYTES", 2 * 2**20)

    with pytest.raises(playhead.UnreadableFile, match="unpacks to over 2 MiB"):
        replayer_of(packed(MANIFEST | {f"filler{number}": "0" * 2**20 for number in range(3)}))
