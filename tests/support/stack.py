"""Playhead as real processes: embedded, or on PostgreSQL with a Celery worker and scheduler."""

import http.client
import json
import sqlite3
import subprocess
import uuid
from contextlib import closing, suppress
from pathlib import Path

import psycopg

from tests.support.client import Answer, Project
from tests.support.databases import new_postgres_database, new_root_key, new_sqlite_database
from tests.support.processes import clean_environment, free_port, kill, spawn, wait_for
from tests.support.services import Redis
from tests.support.warm import PLAYHEAD, run_warm, spawn_warm

POISONED = (Path(__file__).with_name("poisoned_playhead.py"),)
PASSWORD = "correct horse battery"


class Stack:
    starts_warm = False
    """Tests set it. Benchmarks do not, since they measure starts and memory."""

    def __init__(self, home, postgres=None, *, program=(PLAYHEAD,), from_nothing=False, **settings):
        """Unless it is `from_nothing`, its database is already migrated, and its processes may start warm."""
        self.starts_warm &= not from_nothing
        self.home, self.postgres, self.program = home, postgres, program
        self.data, self.log = home / "data", home / "playhead.log"
        self.port, self.grpc_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.redis = Redis(home) if postgres else None
        self.env = clean_environment(PLAYHEAD_DATA_DIR=str(self.data))
        if postgres:
            self.env |= {
                "PLAYHEAD_DATABASE_URL": postgres.new_database() if from_nothing else new_postgres_database(postgres),
                "PLAYHEAD_REDIS_URL": self.redis.url,
                "PLAYHEAD_ROOT_KEY": new_root_key(),
            }
        elif not (from_nothing or self.data.exists()):
            self.data.mkdir(mode=0o700)
            new_sqlite_database(self.data / "playhead.sqlite3")
            (self.data / "root.key").write_text(new_root_key())
        self.env |= settings
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        if self.redis:
            self.redis.stop()

    @property
    def ports(self):
        return ["--port", str(self.port), "--grpc-port", str(self.grpc_port)]

    def start(self, *serve_arguments):
        self.serve(*serve_arguments)
        if self.redis:
            self.spawn("worker", "--concurrency=2")
            self.spawn("scheduler")
        return self

    def spawn(self, role, *arguments):
        launch = spawn_warm if self.starts_warm else spawn
        self.processes[role] = launch([*self.program, role, *arguments], self.log, env=self.env, cwd=self.home)

    def serve(self, *arguments):
        self.spawn("serve", *self.ports, *arguments)
        wait_for(self._is_ready, "the server")

    def _is_ready(self):
        assert self.processes["serve"].poll() is None, self.log.read_text()
        with suppress(OSError, http.client.HTTPException):
            return self.request("GET", "/readyz").status == 200

    def kill(self):
        while self.processes:
            kill(self.processes.popitem()[1])

    def run(self, *arguments, check=True, timeout=120, **settings):
        """In a fresh interpreter."""
        done = subprocess.run(
            [*self._fresh_program, *arguments],
            env=self.env | settings,
            cwd=self.home,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def admin(self, *arguments, **settings):
        """Sets a test up, more quickly than `run`. Returns what the command printed."""
        if self.program != (PLAYHEAD,) and not self.starts_warm:
            return self.run("admin", *arguments, **settings).stdout
        return run_warm(["admin", *arguments], self.env | settings, self.home, self.program)

    @property
    def _fresh_program(self):
        """Scripts that wrap `playhead` work only when warm."""
        return (PLAYHEAD,) if self.starts_warm else self.program

    def query(self, statement):
        url = self.env.get("PLAYHEAD_DATABASE_URL")
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.data / "playhead.sqlite3")) as database:
            return database.execute(statement).fetchall()

    def request(self, method, path, body=None, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def project(self, tenant=None):
        """A project in a tenant of its own, whose owner logs in as `project.email` with PASSWORD."""
        tenant = tenant or f"tenant-{uuid.uuid4().hex[:8]}"
        email = f"owner@{tenant}.example"
        arguments = ["--tenant", tenant, "--project", "main", "--email", email, "--password", PASSWORD]
        return Project(self.request, json.loads(self.admin("bootstrap", *arguments)), tenant, email)
