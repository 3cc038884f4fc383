"""A stack whose processes log JSON, and each have a metrics port."""

import json
from contextlib import contextmanager
from pathlib import Path

import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.support.processes import free_port, is_listening, wait_for
from tests.support.spans import span
from tests.support.stack import Stack
from tests.support.warm import spawn_warm

_TROUBLED = Path(__file__).with_name("troubled_playhead.py")
_direct = requests.Session()
_direct.trust_env = False


class WatchedStack(Stack):
    def __init__(self, home, postgres=None, **settings):
        super().__init__(home, postgres, PLAYHEAD_LOG_FORMAT="json", PLAYHEAD_LOG_LEVEL="debug", **settings)
        self.metrics_ports = {}

    def spawn(self, role, *arguments, name=None):
        port = self.metrics_ports[name or role] = free_port()
        env = self.env | {"PLAYHEAD_METRICS_ADDRESS": f"127.0.0.1:{port}"}
        self.processes[name or role] = spawn_warm([_TROUBLED, role, *arguments], self.log, env=env, cwd=self.home)

    def probe(self, name, path):
        wait_for(lambda: is_listening(self.metrics_ports[name]), f"the metrics port of {name}")
        return _direct.get(f"http://127.0.0.1:{self.metrics_ports[name]}{path}", timeout=60)

    def wait_until(self, name, path, status, saying=""):
        def does():
            answer = self.probe(name, path)
            return answer.status_code == status and saying in answer.text

        wait_for(does, f"{path} of {name} to be {status} {saying}")

    def samples(self, name):
        families = text_string_to_metric_families(self.probe(name, "/metrics").text)
        return [sample for family in families for sample in family.samples]

    def metric(self, name, metric, **labels):
        """Summed over the labels that are not given. None if there is no such series."""
        found = [one for one in self.samples(name) if one.name == f"playhead_{metric}"]
        values = [one.value for one in found if labels.items() <= one.labels.items()]
        return sum(values) if values else None

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    @contextmanager
    def indexing_held(self, project, trace):
        """The index job is in the middle of a step, with one span of that trace."""
        (self.home / "held").touch()
        try:
            project.send(span(1, "held", trace=trace))
            wait_for((self.home / "holding").exists, "the index job to be held")
            yield
        finally:
            (self.home / "held").unlink()
        (self.home / "holding").unlink()
