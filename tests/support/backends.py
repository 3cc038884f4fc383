"""A test that asks for `backend` runs on both databases, unless it has one of these marks."""

import pytest

only_sqlite = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
only_postgres = pytest.mark.parametrize("backend", ["postgres"], indirect=True)
