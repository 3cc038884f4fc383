"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from tests.support.processes import free_port, is_listening, kill, spawn, wait_for
from tests.support.programs import need_postgres, need_redis


class Postgres:
    SETTINGS = ()

    def __init__(self):
        self.programs = need_postgres()
        self.folder = Path(tempfile.mkdtemp(prefix="playhead-postgres-"))
        self.log = self.folder / "log"
        self.port = free_port()
        # PostgreSQL refuses to run as root.
        self._options = {"cwd": self.folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
        initdb = [self.programs / "initdb", "data", "--username=playhead", "--auth=trust", "--no-sync"]
        subprocess.run([*initdb, "--encoding=UTF8", "--locale=C"], check=True, capture_output=True, **self._options)
        self.start()

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = spawn([*command, *self.SETTINGS], self.log, **self._options)
        ready = [self.programs / "pg_isready", "-q", "-d", self.url("postgres")]
        wait_for(lambda: subprocess.run(ready, check=False).returncode == 0, "PostgreSQL")

    def crash(self):
        """Stop at once, with no checkpoint: the next start has to recover from the write-ahead log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://playhead@127.0.0.1:{self.port}/{database}"

    def new_database(self, like="template1"):
        name = f"playhead_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return self.url(name)

    def dump(self, url):
        return subprocess.run([self.programs / "pg_dump", url], check=True, capture_output=True).stdout

    def restore(self, dump):
        """Into a new database, whose URL it returns."""
        command = [self.programs / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url := self.new_database()]
        subprocess.run(command, input=dump, check=True, capture_output=True)
        return url


class UnsyncedPostgres(Postgres):
    """Each commit still writes its log, so it outlasts `crash`. Only a power cut, which no test makes, would differ."""

    # Autovacuum would visit every database that any test has made, once a minute.
    SETTINGS = ("--fsync=off", "--full_page_writes=off", "--autovacuum=off")


class Redis:
    def __init__(self, folder):
        self.program, self.folder, self.port = need_redis(), folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", self.folder]
        self.process = spawn(command, self.folder / "redis.log")
        wait_for(lambda: is_listening(self.port), "Redis")

    def stop(self):
        kill(self.process)
