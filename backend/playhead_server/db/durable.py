"""Files that survive a power cut."""

import os
from pathlib import Path


def draft_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.new")


def write_durably(path: Path, content: bytes) -> None:
    """Whole or not at all, and for its owner's eyes alone."""
    draft = draft_of(path)
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
