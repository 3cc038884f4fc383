"""What `admin backup` says of what it copied."""

import re
from unittest import mock

from click.testing import CliRunner
from django.conf import settings

from playhead_server.config import environment, startup
from playhead_server.config.commands.data import backup
from playhead_server.storage.models import Segment
from tests.support.erasing import turn


def back_up(folder):
    """In this process, which has been started already."""
    with mock.patch.object(startup, "start"), mock.patch.object(environment, "read_environment") as read:
        read.return_value.lacks_embedded_database = False
        return CliRunner().invoke(backup, [str(folder)])


def test_a_backup_gives_its_size_and_owns_up_to_a_damaged_object(project, tmp_path):
    project.record(*turn(1, "anns", "ann", "hers"), *turn(2, "bobs", "bob", "his"))
    project.tier()

    whole = back_up(tmp_path / "whole")
    assert whole.exit_code == 0
    assert re.search(r"in [1-9][\d.]*\s[KM]B\.", whole.output)

    key = Segment.objects.first().object_key
    *rest, last = (settings.COLD_STORE / key).read_bytes()
    (settings.COLD_STORE / key).write_bytes(damaged := bytes([*rest, last ^ 1]))

    flawed = back_up(tmp_path / "flawed")
    assert flawed.exit_code == 1
    assert "Error: Objects that are damaged, in the backup too: 1. It is whole otherwise." in flawed.output
    assert (tmp_path / "flawed" / "objects" / key).read_bytes() == damaged
