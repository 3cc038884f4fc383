"""Builds the web app into the package. Without Node the package is built anyway, with a note that `serve` shows."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_LEAST_NODE = 20


class WebAppHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # a checkout's Makefile builds it
        frontend, built = Path(self.root, "frontend"), Path(self.root, "backend/playhead_server/web/built")
        # An sdist carries the app with this stamp, so that a wheel is made from it without Node.
        stamp, sources = built / "sources.sha256", _digest(frontend)
        if stamp.exists() and stamp.read_text() == sources:
            return
        shutil.rmtree(built, ignore_errors=True)
        if (obstacle := _build(frontend)) is None:
            stamp.write_text(sources)
            return
        shutil.rmtree(built, ignore_errors=True)
        built.mkdir()
        (built / "missing.txt").write_text(obstacle)
        self.app.display_warning(f"Building Playhead without its web app: {obstacle}.")


def _digest(frontend: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*frontend.glob("*.*"), *frontend.glob("src/**/*")]):
        if path.is_file() and not path.name.startswith("."):
            digest.update(path.relative_to(frontend).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _build(frontend: Path) -> str | None:
    """What stood in the way, if anything."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if node is None or npm is None:
        return "Node.js was not found when Playhead was installed"
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout.strip()
    if not (major := re.match(r"v(\d+)", version)) or int(major[1]) < _LEAST_NODE:
        return f"Node.js was {version or 'not working'} when Playhead was installed"
    for step in (["ci", "--include=dev", "--no-audit", "--no-fund"], ["run", "build"]):
        done = subprocess.run([npm, *step], cwd=frontend, capture_output=True, text=True, check=False)
        if done.returncode:
            return f"`npm {' '.join(step)}` failed when Playhead was installed:\n{done.stderr[-1500:].strip()}"
    return None
