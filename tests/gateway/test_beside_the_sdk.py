import subprocess
import sys

from tests.support.processes import clean_environment, wait_for
from tests.support.scripted_model import Reply

AGENT = """
import os, openai, playhead

playhead.configure()
headers = {"X-Playhead-Key": os.environ["PLAYHEAD_API_KEY"]}
client = openai.OpenAI(base_url=os.environ["PLAYHEAD_URL"] + "/gateway/openai", api_key="none", default_headers=headers)
client.chat.completions.create(model="gpt-4o-mini", messages=[{"role": "user", "content": "Hello"}])
assert playhead.force_flush()
"""


def test_a_call_through_the_gateway_is_not_recorded_by_the_sdk_as_well(gateway, model):
    project = gateway.project()
    model.replies.append(Reply("Hi."))

    environment = clean_environment(PLAYHEAD_URL=gateway.url, PLAYHEAD_API_KEY=project.ingest_key)
    subprocess.run([sys.executable, "-c", AGENT], env=environment, check=True)

    def services():
        return [event["service"] for found in project.conversations() for event in project.events(found)]

    wait_for(lambda: any("gateway" in service for service in services()), "the gateway's recording")
    project.settle()
    assert len(services()) == 1
