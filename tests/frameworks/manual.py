"""The frameworks in docs/connecting/frameworks.md, and an environment for each."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.programs import ROOT

UV = Path(sys.executable).with_name("uv")
ENVIRONMENTS = ROOT / ".venv" / "frameworks"


class Framework(NamedTuple):
    name: str
    requirements: list[str]
    program: str


def documented():
    frameworks = []
    for section in (ROOT / "docs/connecting/frameworks.md").read_text().split("\n## ")[1:]:
        if "```python" in section:
            [install] = re.findall(r"```sh\npip install (.*?)```", section, re.DOTALL)
            [program] = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
            name = section.partition("\n")[0].lower().replace(" ", "-")
            frameworks.append(Framework(name, shlex.split(install.replace("\\\n", " ")), program))
    return frameworks


def python_for(framework):
    """The frameworks' dependencies conflict, so they cannot share an environment."""
    folder = ENVIRONMENTS / framework.name
    python, stamp = folder / "bin" / "python", folder / "installed"
    wanted = "\n".join([sys.version, *framework.requirements])
    if not (python.exists() and stamp.exists() and stamp.read_text() == wanted):
        subprocess.run([UV, "venv", "--quiet", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([UV, "pip", "install", "--quiet", "--python", python, *framework.requirements], check=True)
        stamp.write_text(wanted)
    return python
