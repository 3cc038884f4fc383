"""Which tests one of xdist's workers takes together, and in what order."""

from collections import defaultdict

import pytest

# The longest first, so that no worker is left with one of them at the end.
_FIRST = ("browser", "s3", "packaging", "rerun", "faults", "manual", "service", "deploy", "limits", "store")
_WITH_ONE_SITE = ("browser", "manual")
# These ask for SeaweedFS only once they run.
_WITH_S3 = ("service/test_erasure.py", "store/test_object_stores.py")


def share_out(items):
    """A file's tests stay together, as do all that share the demo or SeaweedFS, which are slow to start."""
    files, groups = defaultdict(list), defaultdict(list)
    for item in items:
        files[item.nodeid.partition("::")[0].removeprefix("tests/")].append(item)
    for file, tests in files.items():
        groups[_group_of(file, tests)] += tests
    for name, tests in groups.items():
        for test in tests:
            test.add_marker(pytest.mark.xdist_group(name))
    items[:] = [test for name in sorted(groups, key=_rank) for test in groups[name]]


def _group_of(file, tests):
    if (folder := file.partition("/")[0]) in _WITH_ONE_SITE:
        return folder
    return "s3" if file in _WITH_S3 or any("s3" in test.fixturenames for test in tests) else file


def _rank(group):
    folder = group.partition("/")[0]
    return _FIRST.index(folder) if folder in _FIRST else len(_FIRST)
