"""Options for foreign keys that the database does not check, since erasure deletes rows in an order of its own."""

from typing import Any

from django.db import models

UNCHECKED: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}
# Null when joined, once what it points at is gone.
PASSING: dict[str, Any] = UNCHECKED | {"related_name": "+", "null": True, "db_index": False}
