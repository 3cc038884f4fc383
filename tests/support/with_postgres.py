"""Run the command in the arguments with Playhead's settings pointing at a throwaway PostgreSQL."""

import base64
import os
import subprocess
import sys
from contextlib import closing

from tests.support.processes import clean_environment
from tests.support.services import Postgres

if __name__ == "__main__":
    with closing(Postgres()) as postgres:
        key = base64.b64encode(os.urandom(32)).decode()
        environment = clean_environment(PLAYHEAD_DATABASE_URL=postgres.new_database(), PLAYHEAD_ROOT_KEY=key)
        sys.exit(subprocess.run(sys.argv[1:], env=environment, check=False).returncode)
