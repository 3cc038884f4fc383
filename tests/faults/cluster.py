"""Two servers, two workers and a scheduler, on a PostgreSQL, a Redis and a SeaweedFS that nothing else uses."""

import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from unittest import mock

import psutil
import psycopg
from botocore.exceptions import BotoCoreError, ClientError
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import Answer
from tests.support.processes import clean_environment, free_port, kill, wait_for
from tests.support.s3 import CREDENTIALS, S3
from tests.support.services import Postgres
from tests.support.stack import PLAYHEAD, Stack
from tests.support.warm import spawn_warm

HURRIED = Path(__file__).with_name("hurried_playhead.py")
RECOVERY_SECONDS = 120
_AIM_SECONDS = 2
_WRITING = """
    SELECT client_port FROM pg_stat_activity
    WHERE backend_xid IS NOT NULL OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')
"""


def ask(port, method, path, body=None, headers=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


class Member:
    """One `playhead` command, which keeps its ports when it is started again."""

    def __init__(self, stack, name, *command):
        self.name, self._stack, self._command = name, stack, command
        self.log, self._probe_port = stack.home / f"{name.replace(' ', '-')}.log", free_port()

    def start(self):
        environment = self._stack.env | {"PLAYHEAD_METRICS_ADDRESS": f"127.0.0.1:{self._probe_port}"}
        self.process = spawn_warm(self._command, self.log, env=environment, cwd=self._stack.home)

    def start_as_a_supervisor_would(self):
        """Again and again, since a process that finds no database at its start exits."""

        def is_up():
            if self.process.poll() is not None:
                kill(self.process)
                self.start()
            return self.is_ready()

        wait_for(is_up, f"{self.name} to start", RECOVERY_SECONDS)

    def is_ready(self):
        with suppress(OSError, HTTPException):
            return ask(self._probe_port, "GET", "/readyz").status == 200

    def children(self):
        """Those that do its work."""
        found = psutil.Process(self.process.pid).children()
        return [child for child in found if "resource_tracker" not in " ".join(child.cmdline())]

    def jobs_done_since(self, moment):
        text = ask(self._probe_port, "GET", "/metrics").body.decode()
        return {
            sample.labels["task"]
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == "playhead_job_last_success_timestamp_seconds" and sample.value > moment
        }


class Server(Member):
    def __init__(self, stack, name, port, grpc_port):
        super().__init__(stack, name, PLAYHEAD, "serve", f"--port={port}", f"--grpc-port={grpc_port}")
        self.port, self.grpc_port = port, grpc_port

    def request(self, *arguments):
        return ask(self.port, *arguments)


class Cluster:
    def __init__(self, stack, s3, bucket):
        self.stack, self.postgres, self.redis, self.s3, self.bucket = stack, stack.postgres, stack.redis, s3, bucket
        self.servers = [
            Server(stack, "server 1", stack.port, stack.grpc_port),
            Server(stack, "server 2", free_port(), free_port()),
        ]
        self.workers = [Member(stack, f"worker {number}", PLAYHEAD, "worker", "--concurrency=1") for number in (1, 2)]
        self.members = [*self.servers, *self.workers, self.new_scheduler("scheduler")]

    def new_scheduler(self, name):
        return Member(self.stack, name, HURRIED, "scheduler")

    def wait_for_bucket(self):
        def takes_objects():
            with suppress(BotoCoreError, ClientError):
                return self.s3.client.put_object(Bucket=self.bucket, Key="probe", Body=b"probe")

        wait_for(takes_objects, "SeaweedFS", RECOVERY_SECONDS)

    def child_at_work(self, member):
        """Waits a little for one that holds a lock or has written without committing. Between jobs, a kill is easy."""
        deadline = time.monotonic() + _AIM_SECONDS
        url = self.stack.env["PLAYHEAD_DATABASE_URL"]
        with suppress(psycopg.Error, psutil.Error), psycopg.connect(url, autocommit=True) as database:
            owners = {link.laddr.port: child for child in member.children() for link in child.net_connections("tcp")}
            while time.monotonic() < deadline:
                for (port,) in database.execute(_WRITING):
                    if port in owners:
                        return owners[port]
                time.sleep(0.005)
        return None


@contextmanager
def running_cluster(home):
    with ExitStack() as cleanup:
        with mock.patch.dict("os.environ", clean_environment(**CREDENTIALS), clear=True):
            s3 = cleanup.enter_context(closing(S3()))
        postgres = cleanup.enter_context(closing(Postgres()))
        stack = cleanup.enter_context(Stack(home, postgres, PLAYHEAD_SEAL_AFTER_SECONDS="1"))
        cluster = Cluster(stack, s3, "faults")
        stack.env |= s3.settings(cluster.bucket)

        def has_bucket():
            with suppress(BotoCoreError, ClientError):
                return s3.client.create_bucket(Bucket=cluster.bucket)

        wait_for(has_bucket, "SeaweedFS")
        for member in cluster.members:
            member.start()
            cleanup.callback(lambda member=member: kill(member.process))
        for member in cluster.members:
            wait_for(member.is_ready, member.name, RECOVERY_SECONDS)
        yield cluster
