"""The `playhead` command, asking for sealing and tiering every second, so that a fault finds them at work."""

from playhead._cli import main
from playhead_server.config import startup

_start = startup.start


def start(**options):
    environment = _start(**options)
    from playhead_server.config.jobs import JOBS

    for job in JOBS:
        if job.name in ("seal", "tier"):
            object.__setattr__(job, "every_seconds", 1)
    return environment


if __name__ == "__main__":
    startup.start = start
    main()
