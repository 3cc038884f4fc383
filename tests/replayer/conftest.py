import pytest

import playhead
from tests.replayer.samples import ticket


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "recording"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def replayer_of(saved):
    return lambda content: playhead.Replayer(playhead.Recording.load(saved(content)))


@pytest.fixture
def replayer(replayer_of):
    return replayer_of(ticket())
