from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import click

_SERVER_MODULES = ("django", "rest_framework", "allauth", "granian", "grpc", "celery", "cryptography", "environ")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn what the operator can mend into one sentence."""
    if not all(map(find_spec, _SERVER_MODULES)):
        raise click.ClickException(
            "This command needs the service, and only the SDK is installed. Install Playhead again from the same "
            "place with the `server` extra, such as: pip install '.[server]'"
        )
    from playhead_server.config.memory import collect_seldom

    collect_seldom()
    from django.core.exceptions import ValidationError
    from django.db import OperationalError

    from playhead_server.config.environment import SetupError

    try:
        yield
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from None
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None


@contextmanager
def started(*, migrate: bool = False) -> Iterator[None]:
    with plain_errors():
        from playhead_server.config.startup import start

        start(migrate=migrate)
        yield
