"""Someone who types a page's blocks, in order, into one terminal."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.manual.pages import PAGES
from tests.support.processes import clean_environment, kill, spawn

DEFAULT_URL = "http://127.0.0.1:4318"
API_FUNCTION = PAGES["docs/api.md"].blocks[0].code


def follows(name):
    """The test's `reader` is at this page."""
    return pytest.mark.parametrize("page", [PAGES[name]], ids=[name])


class Reader:
    def __init__(self, page, folder, url):
        self.left, self.folder, self._url = page.blocks_to_run, folder, url
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.env = clean_environment(HOME=str(folder), PATH=path, PLAYHEAD_URL=url)

    def uses(self, project):
        self.env |= {
            "PLAYHEAD_API_KEY": project.ingest_key,
            "PLAYHEAD_API_TOKEN": project.api_token,
            "PROJECT": project.id,
        }

    def take(self, language):
        """The next block's code, with the test's server in place of the default one."""
        block = self.left.pop(0)
        assert block.language == language, block.place
        return block.code.replace(DEFAULT_URL, self._url)

    def save_as(self, name):
        (self.folder / name).write_text(self.take("python"))

    def shell(self, *, typed=""):
        """Runs the next block, and returns what it printed. Its exports last. `typed` answers its questions."""
        exports = self.folder / ".exports"
        keyboard, terminal = os.openpty()
        try:
            os.write(keyboard, typed.encode())
            printed = self.run("bash", "-euc", f"{API_FUNCTION}{self.take('sh')}env -0 > {exports}", stdin=terminal)
        finally:
            os.close(keyboard)
            os.close(terminal)
        self.env = dict(entry.split("=", 1) for entry in exports.read_text().split("\0") if entry)
        return printed

    def api(self):
        """The next block's one answer."""
        return json.loads(self.shell())

    @contextmanager
    def in_another_terminal(self):
        """Starts the next block, and gives its process and the file that it prints to."""
        log = self.folder / "terminal.log"
        process = spawn(["bash", "-euc", self.take("sh")], log, cwd=self.folder, env=self.env)
        try:
            yield process, log
        finally:
            kill(process)

    def python(self, code):
        return self.run(sys.executable, "-c", code)

    def run(self, *command, stdin=subprocess.DEVNULL):
        options = {"cwd": self.folder, "env": self.env, "timeout": 120}
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, **options)
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout}{done.stderr}"
        return done.stdout
