"""A process that has imported the service, and forks a copy of itself for each program that `warm` asks for.

Importing costs two seconds, which is nearly all that most commands cost. A copy reads its own settings.
"""

import ast
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import django
from django.conf import LazySettings, settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.validators import validate_email
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.utils.functional import empty

import playhead_server

_SETTINGS = "playhead_server.config.settings"
_IMPORTED_LATE = (
    "boto3",
    "celery.worker.consumer",
    "django.db.backends.postgresql.base",
    "genai_prices.data",
    "kombu.transport.redis",
    "playhead._cli",
)


class _DependsOnTheEnvironment(BaseException):
    pass


def _computed_settings():
    """Those that are not written out, and so may differ from one copy to the next."""
    names = set()
    for statement in ast.parse(Path(sys.modules[_SETTINGS].__file__).read_text()).body:
        if isinstance(statement, ast.Assign):
            try:
                ast.literal_eval(statement.value)
            except ValueError:
                names.update(target.id for target in statement.targets)
    return names


def _import_the_service():
    """But for any module that reads a computed setting as it is imported. Each copy imports those for itself."""
    with mock.patch.dict(os.environ, DJANGO_SETTINGS_MODULE=_SETTINGS, PLAYHEAD_DATA_DIR=os.devnull):
        django.setup()
    computed, read = _computed_settings(), LazySettings.__getattr__
    assert computed.intersection(vars(settings)) <= {"DATABASES", "LOGGING"}, vars(settings).keys()

    def read_unless_computed(self, name):
        if name in computed:
            raise _DependsOnTheEnvironment
        return read(self, name)

    ours = Path(playhead_server.__file__).parent
    files = (path.relative_to(ours.parent).with_suffix("") for path in sorted(ours.rglob("[a-z]*.py")))
    with mock.patch.object(LazySettings, "__getattr__", read_unless_computed):
        for name in [*_IMPORTED_LATE, *(".".join(file.parts) for file in files)]:
            with suppress(_DependsOnTheEnvironment):
                importlib.import_module(name)


def _prepare_what_is_lazy():
    MigrationLoader(None)
    validate_email("someone@example.com")
    importlib.import_module("playhead_server.dialects.prices").load_price_list()


def _forget_the_settings():
    settings._wrapped = empty
    del sys.modules[_SETTINGS], connections["default"], connections.settings
    connections._settings = None


def _fork_on_request(requests):
    """Returns only in a copy, with what that is to run. Between the two is a process that reports how it ends."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, 3)[1]:
        if os.fork():
            for descriptor in descriptors:
                os.close(descriptor)
            continue
        requests.close()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        line, output, errors = descriptors
        with socket.socket(fileno=line) as asker, asker.makefile() as asked:
            request = json.loads(asked.readline())
            if child := os.fork():
                with suppress(OSError):
                    asker.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
                os._exit(0)
            os.setsid()
            asker.sendall(b"%d\n" % os.getpid())
        for descriptor, standard in ((output, 1), (errors, 2)):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        return request
    os._exit(0)


if __name__ == "__main__":
    gc.disable()
    _import_the_service()
    _prepare_what_is_lazy()
    _forget_the_settings()
    # The real number takes over half a second for each member and each login.
    PBKDF2PasswordHasher.iterations = 1000
    gc.freeze()
    gc.enable()

    sys.argv, environment, folder = _fork_on_request(socket.socket(fileno=int(sys.argv[1])))
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    runpy.run_path(sys.argv[0], run_name="__main__")
