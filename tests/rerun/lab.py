"""Record an agent, rerun it, and read the branch."""

import json
import subprocess
import sys
import uuid

from opentelemetry.sdk.trace import TracerProvider

import playhead
from playhead._wire import CALL_KINDS
from tests.support.processes import ISOLATED, clean_environment
from tests.support.programs import ROOT
from tests.support.stack import PLAYHEAD


class Lab:
    def __init__(self, service, project, model, folder):
        self.service, self.project, self.model = service, project, model
        self.provider = TracerProvider(shutdown_on_exit=False)
        self.folder, self._effects = folder, folder / "effects"
        self.settings = ISOLATED | {
            "PLAYHEAD_URL": service.url,
            "PLAYHEAD_API_KEY": project.ingest_key,
            "PLAYHEAD_API_TOKEN": project.api_token,
            "OPENAI_BASE_URL": f"{model.url}/v1",
            "OPENAI_API_KEY": "test",
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "test",
            "LANGSMITH_TRACING": "false",
            "EFFECTS": str(self._effects),
            # Or each new client reads every public authority's certificate, which costs more than its calls.
            "SSL_CERT_FILE": "",
            "SSL_CERT_DIR": str(folder),
        }

    def effects(self):
        """The side effects since this was last asked."""
        happened = self._effects.read_text().splitlines() if self._effects.exists() else []
        self._effects.unlink(missing_ok=True)
        return happened

    def record(self, agent, *replies):
        """Returns the conversation's id and the agent's result. The model's requests and the effects start anew."""
        name = f"talk-{uuid.uuid4().hex}"
        self.model.script(*replies)
        with playhead.conversation(name, user_id="customer-7"):
            result = agent()
        assert playhead.force_flush()
        return self._recorded(name), result

    def record_command(self, *command, replies=()):
        name = f"talk-{uuid.uuid4().hex}"
        self.model.script(*replies)
        done = self.run(*command, CONVERSATION=name)
        assert done.returncode == 0, done.stderr
        return self._recorded(name), done.stdout

    def _recorded(self, name):
        self.project.settle()
        assert not self.model.replies
        self.model.requests.clear()
        self.recorded_effects = self.effects()
        [conversation] = self.project.conversations(external_id=name)
        return conversation["id"]

    def environment(self, **settings):
        return clean_environment(**self.settings | settings)

    def run(self, *command, **settings):
        options = {"cwd": ROOT, "env": self.environment(**settings), "timeout": 120}
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)

    def rerun_command(self, *arguments, **settings):
        """The finished `playhead rerun --json`, with its last line as `result`."""
        done = self.run(PLAYHEAD, "rerun", "--json", *arguments, **settings)
        lines = done.stdout.splitlines()
        done.result = json.loads(lines[-1]) if lines else None
        return done

    def steps(self, conversation_id):
        return [event for event in self.project.details({"id": conversation_id}) if not event["folded_into"]]

    def calls(self, conversation_id):
        return [step for step in self.steps(conversation_id) if step["kind"] in CALL_KINDS]

    def provenance(self, conversation_id):
        return [call["provenance"] for call in self.calls(conversation_id)]

    def id_of(self, conversation_id, name, which=0):
        return [step["id"] for step in self.steps(conversation_id) if step["name"].startswith(name)][which]


def python(module, *arguments):
    return (sys.executable, "-m", f"tests.rerun.{module}", *arguments)
