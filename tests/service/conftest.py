import pytest


@pytest.fixture(scope="module")
def project(server):
    """Shared by a module's tests, which keep apart by using traces of their own."""
    return server.project()
