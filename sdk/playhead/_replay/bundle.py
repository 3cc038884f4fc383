"""Pure: the bundle, an xz-compressed tar archive (see docs/connecting/files.md). Nothing is ever extracted."""

import json
import lzma
import tarfile
from collections.abc import Callable, Collection, Iterator
from typing import Any

from playhead._errors import UnreadableFile
from playhead._render.outline import Fields
from playhead._replay.document import MAX_BYTES, check_version, compact, encoded, misfit, require_few_values

FORMAT, VERSION = "playhead.bundle", 1
MAGIC = b"\xfd7zXZ\0"
MANIFEST = "playhead-bundle.json"
SPANS, LOGS, ANNOTATIONS, RECORDING = "spans.pb", "logs.pb", "annotations.json", "recording.json"
ANNOTATION_LISTS = ("notes", "tags", "scores")

# The dictionary has to reach back to the previous prompt, which each prompt repeats. Deflate's is 32 KiB.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 16 * 1024**2, "nice_len": 273}]
_DECODER_MEMORY_BYTES = 128 * 1024**2
_MAX_UNPACKED_BYTES = 2 * MAX_BYTES + 256 * 1024**2
_MAX_MEMBERS = 100
_STEP_BYTES = 1024**2
_DAMAGED, _CUT = "the bundle is damaged", "the bundle is cut short"

_Make = Callable[[], bytes | bytearray]


def write_bundle(head: Fields, spans: _Make, logs: _Make, recording: _Make) -> bytes:
    """The large members are asked for one at a time, so that only one is in memory."""
    annotations = {"trace_ids": [turn["trace_id"] for turn in head["turns"]]}
    annotations |= {name: head[name] for name in ANNOTATION_LISTS}
    members: dict[str, _Make] = {
        MANIFEST: lambda: encoded(compact({"format": FORMAT, "version": VERSION})),
        SPANS: spans,
        LOGS: logs,
        ANNOTATIONS: lambda: encoded(compact(annotations)),
        RECORDING: recording,
    }
    compressor = lzma.LZMACompressor(filters=_FILTERS)
    packed = [compressor.compress(piece) for name, make in members.items() for piece in _member(name, make())]
    return b"".join([*packed, compressor.compress(bytes(2 * tarfile.BLOCKSIZE)), compressor.flush()])


def _member(name: str, content: bytes | bytearray) -> Iterator[bytes | bytearray]:
    header = tarfile.TarInfo(name)
    header.size = len(content)
    yield from (header.tobuf(tarfile.USTAR_FORMAT), content, bytes(-len(content) % tarfile.BLOCKSIZE))


def read_bundle(read: Callable[[int], bytes], wanted: Collection[str]) -> dict[str, bytearray]:
    """The wanted members, once the whole file has passed its checksum."""
    stream = _Unpacked(read)
    header = stream.header()
    if header is None or header.name != MANIFEST or header.size > _STEP_BYTES:
        stream.skip(_STEP_BYTES, may_end=True)  # Damage would also explain it.
        raise UnreadableFile("an xz file that is not a Playhead bundle; unpack it first")
    manifest = _parsed(stream.content(header), {"format": str})
    check_version(manifest.get("version"), VERSION, "bundle")
    found = {}
    for _ in range(_MAX_MEMBERS):
        if (header := stream.header()) is None:
            break
        if header.size > MAX_BYTES:
            raise UnreadableFile(f"a part of the bundle is over the limit of {MAX_BYTES // 2**20:,} MiB")
        if header.name in wanted:
            found[header.name] = stream.content(header)
        else:
            stream.skip(header.size + -header.size % tarfile.BLOCKSIZE)
    stream.finish()
    if missing := [name for name in wanted if name not in found]:
        raise UnreadableFile(f"{_DAMAGED}: it has no {missing[0]}")
    return found


def read_annotations(content: bytearray) -> dict[str, Any]:
    return _parsed(content, {"trace_ids": [str], **{name: [{}] for name in ANNOTATION_LISTS}})


def _parsed(content: bytearray, shape: Fields) -> dict[str, Any]:
    require_few_values(content)
    try:
        value: dict[str, Any] = json.loads(content)
    except (ValueError, RecursionError):
        raise UnreadableFile(_DAMAGED) from None
    if misfit(value, shape):
        raise UnreadableFile(_DAMAGED)
    return value


class _Unpacked:
    """Reads headers itself: `tarfile` would hold an extended header of any size, and expand sparse files."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._decompressor = lzma.LZMADecompressor(lzma.FORMAT_XZ, _DECODER_MEMORY_BYTES)
        self._room = _MAX_UNPACKED_BYTES

    def header(self) -> tarfile.TarInfo | None:
        block = b"".join(self._pieces(tarfile.BLOCKSIZE, may_end=True))
        try:
            header = tarfile.TarInfo.frombuf(block, "utf-8", "replace")
        except tarfile.HeaderError:
            return None
        return header if header.size >= 0 else None

    def content(self, header: tarfile.TarInfo) -> bytearray:
        content = bytearray()
        for piece in self._pieces(header.size, may_end=False):
            content += piece
        self.skip(-header.size % tarfile.BLOCKSIZE)
        return content

    def skip(self, size: int, *, may_end: bool = False) -> None:
        for _ in self._pieces(size, may_end):
            pass

    def finish(self) -> None:
        """Reach the checksum. Only padding can come before it."""
        self.skip(_STEP_BYTES, may_end=True)
        if not self._decompressor.eof:
            raise UnreadableFile(_DAMAGED)

    def _pieces(self, size: int, may_end: bool) -> Iterator[bytes]:
        self._room -= size
        if self._room < 0:
            raise UnreadableFile(f"the bundle unpacks to over {_MAX_UNPACKED_BYTES // 2**20:,} MiB, the limit")
        while size and not self._decompressor.eof:
            packed = b""
            if self._decompressor.needs_input and not (packed := self._read(_STEP_BYTES)):
                raise UnreadableFile(_CUT)
            try:
                piece = self._decompressor.decompress(packed, min(size, _STEP_BYTES))
            except lzma.LZMAError:
                raise UnreadableFile(_DAMAGED) from None
            size -= len(piece)
            yield piece
        if size and not may_end:
            raise UnreadableFile(_CUT)
