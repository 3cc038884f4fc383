"""The `playhead` command, asking for sealing and tiering every second, so that a fault finds them at work.

It has to start warm.
"""

from playhead._cli import main
from playhead_server.config.jobs import JOBS

if __name__ == "__main__":
    for job in JOBS:
        if job.name in ("seal", "tier"):
            object.__setattr__(job, "every_seconds", 1)
    main()
