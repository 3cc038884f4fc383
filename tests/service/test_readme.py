import re
import subprocess
import sys

from tests.support.processes import clean_environment
from tests.support.programs import ROOT


def test_the_readmes_snippet_records_a_conversation(server, project):
    [snippet] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    environment = clean_environment(PLAYHEAD_URL=server.url, PLAYHEAD_API_KEY=project.ingest_key)
    subprocess.run([sys.executable, "-c", snippet], env=environment, check=True)
    project.settle()

    [conversation] = project.conversations(external_id="ticket-81", user_id="customer-7")
    [event] = project.details(conversation)
    assert (event["input"], event["output"]) == ({"question": "Where is my order?"}, "It ships on Friday.")
