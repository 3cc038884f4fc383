"""Move the site's recordings to its cold folder, and make trouble for them there."""

from contextlib import contextmanager

from tests.support.warm import try_warm


def maintain(site, *, check=True):
    """Do now what the jobs would do within minutes, sealing included."""
    status, _, errors = try_warm(["admin", "maintain"], site.env | {"PLAYHEAD_SEAL_AFTER_SECONDS": "0"}, site.home)
    assert status == 0 or not check, errors


def objects_of(site, project):
    return list((site.data / "cold" / "segments" / project.tenant / project.id).iterdir())


@contextmanager
def store_away(site):
    """Like a disk that is not mounted. Something must be cold, or the server would just make a new folder."""
    folder, elsewhere = site.data / "cold", site.home / "unmounted"
    folder.rename(elsewhere)
    try:
        yield
    finally:
        elsewhere.rename(folder)


@contextmanager
def damaged(paths):
    whole = {path: path.read_bytes() for path in paths}
    for path, content in whole.items():
        path.write_bytes(content[:-1])
    try:
        yield
    finally:
        for path, content in whole.items():
            path.write_bytes(content)
