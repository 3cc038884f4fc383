"""Where the root keys come from. During a rotation there are two, the new one first."""

import base64
import threading
import time
import zlib
from contextlib import suppress
from pathlib import Path

from playhead_server.config import kms
from playhead_server.crypto.envelope import Key, new_secret
from playhead_server.crypto.root import fingerprint, parse_root_key

MAX_KEYS = 3
_MAX_BYTES = 32 * 1024
_REREAD_SECONDS = 1


class RootKeys:
    """Raises ValueError with a whole sentence, which never quotes a key."""

    def __init__(self, name: str, source: str | Path) -> None:
        """`name` is what the operator knows the source by."""
        self.name, self._source = name, source
        self.listed = self.read()
        self._known = {key.id: key for key in self.listed}
        self._rereading, self._reread_at = threading.Lock(), 0.0

    @property
    def file(self) -> Path | None:
        return self._source if isinstance(self._source, Path) else None

    def entries(self) -> list[str]:
        text = _read_file(self.name, self._source) if isinstance(self._source, Path) else self._source
        entries = text.replace(",", " ").split()
        if not 1 <= len(entries) <= MAX_KEYS:
            raise ValueError(f"{self.name} must hold a root key, or up to {MAX_KEYS} of them, but has {len(entries)}.")
        return entries

    def read(self) -> list[Key]:
        entries, keys = self.entries(), []
        for number, entry in enumerate(entries, 1):
            try:
                keys.append(kms.open_entry(entry) if entry.startswith(kms.PREFIX) else parse_root_key(entry))
            except ValueError as error:
                raise ValueError(f"{f'Key {number} in ' if len(entries) > 1 else ''}{self.name} {error}.") from None
        if len({key.id for key in keys}) < len(keys):
            raise ValueError(f"{self.name} has the same key twice.")
        return keys

    def find(self, key_id: int) -> Key | None:
        """A file is read again for a key that it did not have, so a rotation needs no restart."""
        if key_id not in self._known and self.file:
            with self._rereading:
                if key_id not in self._known and time.monotonic() >= self._reread_at:
                    with suppress(ValueError):
                        self._known |= {key.id: key for key in self.read()}
                    if key_id not in self._known:
                        self._reread_at = time.monotonic() + _REREAD_SECONDS
        return self._known.get(key_id)

    @property
    def label(self) -> str:
        """Tells a rotation which keys this process has, and which file it would look in for another."""
        return "-".join([*(fingerprint(key.id) for key in self.listed), *self._file_tags])

    def is_within_reach(self, key: Key, label: str) -> bool:
        """Of the process with that label."""
        return not {fingerprint(key.id), *self._file_tags}.isdisjoint(label.split("-"))

    @property
    def _file_tags(self) -> list[str]:
        return [f"file{zlib.crc32(bytes(self.file)):08x}"] if self.file else []


def choose_root_keys(text: str | None, path: str | None, own_file: Path | None) -> RootKeys | None:
    if text and path:
        raise ValueError("Set only one of PLAYHEAD_ROOT_KEY and PLAYHEAD_ROOT_KEY_FILE.")
    if text:
        return RootKeys("PLAYHEAD_ROOT_KEY", text)
    if path:
        # Not named by its path, which by a slip may be the key itself.
        return RootKeys("PLAYHEAD_ROOT_KEY_FILE", Path(path).expanduser().absolute())
    try:
        return RootKeys(str(own_file), own_file) if own_file and own_file.exists() else None
    except OSError as error:
        raise ValueError(f"{own_file} cannot be read: {error.strerror}.") from None


def new_entry() -> str:
    return base64.b64encode(new_secret()).decode()


def _read_file(name: str, path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{name} cannot be read: {error.strerror}.") from None
    if len(content) > _MAX_BYTES:
        raise ValueError(f"{name} is over {_MAX_BYTES // 1024} KiB, so it is not a file of keys.")
    return content.decode(errors="replace")
