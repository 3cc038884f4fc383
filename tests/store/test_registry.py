"""A new table fails here until removal/registry.py says how retention and erasure reach it."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import BinaryField

from playhead_server.removal.registry import CONTENT, NEITHER, SETTINGS


def own_models():
    found = apps.get_models(include_auto_created=True)
    return {model._meta.label: model for model in found if model._meta.app_config.name.startswith("playhead_server")}


def test_every_table_is_registered_once():
    assert sorted([*(table.label for table in (*CONTENT, *SETTINGS)), *NEITHER]) == sorted(own_models())


def test_no_table_with_encrypted_columns_is_passed_off_as_holding_nothing():
    models = own_models()
    with_blobs = [label for label in NEITHER if any(isinstance(f, BinaryField) for f in models[label]._meta.fields)]
    assert with_blobs == ["tenancy.Installation"]


@pytest.mark.parametrize("table", CONTENT, ids=lambda table: table.label)
def test_content_is_reached_by_both_retention_and_erasure(table):
    if not (table.trace or table.trace_key or table.conversation):
        for module in (table.retained_by, table.erased_by):
            import_module(f"playhead_server.{module}")


@pytest.mark.parametrize("table", CONTENT + SETTINGS, ids=lambda table: table.label)
def test_the_registered_columns_exist(table):
    columns = list(filter(None, [table.trace, table.trace_key, table.conversation, table.project, table.tenant]))
    assert columns or table.erased_by
    for column in columns:
        assert not table.rows(**{f"{column}__isnull": True}).none()
